tickroom_add_library(Ecs
    SOURCES
        Commands.cpp Entity.cpp Events.cpp HeldValues.cpp SaveReader.cpp SaveWriter.cpp Schedule.cpp
        SchedulePrinting.cpp SystemAccess.cpp TypeRegistry.cpp Uuid.cpp WillDespawn.cpp WorkerTasks.cpp World.cpp
        Detail/Archetype.cpp Detail/ChunkPool.cpp Detail/Column.cpp Detail/CommandBuffer.cpp Detail/CommandFlusher.cpp
        Detail/EntityTable.cpp Detail/PartRunner.cpp Detail/QueryState.cpp Detail/SingletonTable.cpp
        Detail/StagePlanner.cpp Detail/StageRunner.cpp Detail/Storage.cpp Detail/SystemOrder.cpp Detail/TaskPool.cpp
        Detail/ValueArena.cpp Detail/WorldLoading.cpp Detail/WorldSaving.cpp
    PUBLIC tickroom::Base)
