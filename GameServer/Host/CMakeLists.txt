tickroom_add_library(Host
    SOURCES ChatLog.cpp CommandLine.cpp ConfigFile.cpp EngineHandlers.cpp GameSession.cpp GameSessionManager.cpp
            PacketRouter.cpp Player.cpp RunServer.cpp Server.cpp Settings.cpp
            Detail/Admin.cpp Detail/AdminRoutes.cpp Detail/GuestAuthenticator.cpp Detail/Lobby.cpp Detail/LobbyChat.cpp
            Detail/LobbyMoves.cpp Detail/LobbyPlayers.cpp Detail/LobbyRestart.cpp Detail/Logins.cpp Detail/Metrics.cpp
            Detail/PasswordAuthenticator.cpp Detail/Records.cpp Detail/ReplayFiles.cpp Detail/Secrets.cpp
            Detail/TokenAuthenticator.cpp Detail/Traffic.cpp Detail/WebSite.cpp
    PUBLIC tickroom::Net tickroom::Protocol tickroom::Room tickroom::Store
    PRIVATE tickroom::Http sodium::sodium CLI11::CLI11 nlohmann_json::nlohmann_json
            tomlplusplus::tomlplusplus)
set_property(SOURCE CommandLine.cpp RunServer.cpp PROPERTY COMPILE_DEFINITIONS TICKROOM_VERSION="${PROJECT_VERSION}")

tickroom_add_library(Classic
    SOURCES ClassicHandlers.cpp ClassicModule.cpp ClassicPlayer.cpp
    PUBLIC tickroom::Host
    PRIVATE tickroom::ClassicProtocol tickroom::ClassicRoom)
set_property(SOURCE Detail/Secrets.cpp PROPERTY COMPILE_DEFINITIONS $<$<BOOL:${WIN32}>:SODIUM_STATIC>)
