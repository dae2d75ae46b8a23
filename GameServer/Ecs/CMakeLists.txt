tickroom_add_library(Ecs
    SOURCES
        Commands.cpp Entity.cpp Schedule.cpp SystemAccess.cpp World.cpp
        Detail/Archetype.cpp Detail/ChunkPool.cpp Detail/Column.cpp Detail/CommandBuffer.cpp Detail/CommandFlusher.cpp
        Detail/EntityTable.cpp Detail/QueryState.cpp Detail/SingletonTable.cpp Detail/Storage.cpp Detail/ValueArena.cpp
    PUBLIC tickroom::Base)
