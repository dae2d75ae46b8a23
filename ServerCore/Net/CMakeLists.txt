tickroom_add_library(Net
    SOURCES ClientService.cpp Connection.cpp IoLoop.cpp Listener.cpp Network.cpp PacketSession.cpp RecvBuffer.cpp
            SendQueue.cpp ServerService.cpp Service.cpp Session.cpp
    PUBLIC tickroom::Base tickroom::Io tickroom::Job)
