# The first release had these three targets, so games may link any of them.
tickroom_add_library(ClassicReplication
    SOURCES ClassicPackets.cpp ClassicView.cpp
    PUBLIC tickroom::Base
    PRIVATE tickroom::ClassicProtocol)

tickroom_add_library(ClassicRoom
    SOURCES PlazaLevel.cpp PlazaMovement.cpp PlazaRoom.cpp RoomPool.cpp
    PUBLIC tickroom::Room tickroom::ClassicReplication)

tickroom_add_library(Classic
    SOURCES ClassicHandlers.cpp ClassicModule.cpp ClassicPlayer.cpp
    PUBLIC tickroom::Host
    PRIVATE tickroom::ClassicProtocol tickroom::ClassicRoom)
