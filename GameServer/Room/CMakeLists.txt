tickroom_add_library(Room SOURCES JobWorkers.cpp Room.cpp RoomPool.cpp PUBLIC tickroom::Scene tickroom::Job)

tickroom_add_library(ClassicRoom
    SOURCES PlazaMovement.cpp PlazaRoom.cpp
    PUBLIC tickroom::Room tickroom::ClassicReplication)
