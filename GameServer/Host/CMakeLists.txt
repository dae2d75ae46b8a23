tickroom_add_library(Host
    SOURCES AccountHandlers.cpp BackendClient.cpp Charges.cpp ChatLog.cpp CommandLine.cpp ConfigFile.cpp
            EngineHandlers.cpp GameHandlers.cpp GameSession.cpp GameSessionManager.cpp HttpClient.cpp PacketRouter.cpp
            Player.cpp RunServer.cpp Server.cpp Settings.cpp
            Detail/Calls.cpp Detail/CheckMap.cpp Detail/CheckStore.cpp Detail/GameHooks.cpp Detail/KeyFiles.cpp
            Detail/LanePacer.cpp Detail/Lanes.cpp Detail/Listeners.cpp Detail/LoginSetup.cpp Detail/MapPicture.cpp
            Detail/OldFiles.cpp Detail/ReplayFiles.cpp Detail/SchemaFile.cpp Detail/ServerLane.cpp Detail/ServerParts.cpp
            Detail/SessionLink.cpp Detail/Shutdown.cpp Detail/Startup.cpp Detail/WebSite.cpp
    PUBLIC tickroom::Net tickroom::Protocol tickroom::Room tickroom::Store
    PRIVATE tickroom::Admin tickroom::Cluster tickroom::Console tickroom::Http tickroom::Social
            tickroom_dependency::Toml ${TICKROOM_CLI11})
set_property(SOURCE CommandLine.cpp RunServer.cpp PROPERTY COMPILE_DEFINITIONS TICKROOM_VERSION="${PROJECT_VERSION}")
