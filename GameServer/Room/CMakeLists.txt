tickroom_add_library(Room
    SOURCES GameDefinition.cpp JobWorkers.cpp Replay.cpp Room.cpp RoomPool.cpp
            Detail/Checkpoint.cpp Detail/Matchmaker.cpp Detail/PlayerLink.cpp Detail/PlayRoom.cpp
            Detail/PlayRoomSaving.cpp Detail/ReplayFormat.cpp Detail/Simulation.cpp
    PUBLIC tickroom::Replication tickroom::Job)

tickroom_add_library(ClassicRoom
    SOURCES PlazaMovement.cpp PlazaRoom.cpp
    PUBLIC tickroom::Room tickroom::ClassicReplication)
