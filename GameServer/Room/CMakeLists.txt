tickroom_add_library(Room
    SOURCES Checkpoint.cpp GameDefinition.cpp JobWorkers.cpp MapDigests.cpp OptionLimits.cpp PendingReply.cpp
            PlayerLink.cpp PlayRoom.cpp Replay.cpp ReplayPlayer.cpp Room.cpp RoomProfile.cpp
            Detail/ParcelReader.cpp Detail/ReplayFormat.cpp Detail/RoomAudience.cpp Detail/RoomSaver.cpp
            Detail/RoomWrites.cpp Detail/SceneDigest.cpp Detail/Simulation.cpp
    PUBLIC tickroom::Replication tickroom::Job
    PRIVATE $<BUILD_INTERFACE:tickroom_dependency::Json>)
