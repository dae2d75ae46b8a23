tickroom_add_library(Host
    SOURCES ChatLog.cpp CommandLine.cpp ConfigFile.cpp EngineHandlers.cpp GameSession.cpp GameSessionManager.cpp
            PacketRouter.cpp Player.cpp RunServer.cpp Server.cpp Settings.cpp
            Detail/Lobby.cpp Detail/LobbyChat.cpp Detail/LobbyMoves.cpp Detail/ReplayFiles.cpp
    PUBLIC tickroom::Net tickroom::Protocol tickroom::Room
    PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)
set_property(SOURCE CommandLine.cpp RunServer.cpp PROPERTY COMPILE_DEFINITIONS TICKROOM_VERSION="${PROJECT_VERSION}")

tickroom_add_library(Classic
    SOURCES ClassicHandlers.cpp ClassicModule.cpp ClassicPlayer.cpp
    PUBLIC tickroom::Host
    PRIVATE tickroom::ClassicProtocol tickroom::ClassicRoom)
