tickroom_add_library(Net
    SOURCES ClientService.cpp Connection.cpp DatagramPort.cpp IoLoop.cpp Listener.cpp Network.cpp PacketSession.cpp
            Porting.cpp Proxies.cpp RecvBuffer.cpp SendQueue.cpp ServerService.cpp Service.cpp Session.cpp
            StreamFilter.cpp Tls.cpp
    PUBLIC tickroom::Base tickroom::Io tickroom::Job
    PRIVATE tickroom_dependency::OpenSSL)
if(WIN32)
    target_sources(TickroomNet PRIVATE WindowsTrust.cpp)
    # Its headers define macros that the other sources must not see.
    set_property(SOURCE WindowsTrust.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(TickroomNet PRIVATE crypt32)
endif()

tickroom_add_library(Http
    SOURCES Http.cpp HttpFetcher.cpp Url.cpp WebSocket.cpp
    PUBLIC tickroom::Net
    PRIVATE tickroom_dependency::BoostUrl $<BUILD_INTERFACE:tickroom_dependency::Boost>)
# Asio's sockets bring the system's macros.
set_property(SOURCE HttpFetcher.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
    target_link_libraries(TickroomHttp PRIVATE ws2_32 mswsock)
endif()
