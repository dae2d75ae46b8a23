tickroom_add_library(Replication
    SOURCES ComponentMeter.cpp FrameRecorder.cpp ReplicatedNames.cpp ReplicationSchema.cpp Rewind.cpp SnapshotEncoder.cpp
            Detail/EncodeWalls.cpp Detail/FieldReader.cpp Detail/InterestGrid.cpp Detail/PackedEncoder.cpp
            Detail/PlainEncoder.cpp Detail/RowEncoder.cpp Detail/RowRecorder.cpp Detail/SharedChanges.cpp
            Detail/ViewFilter.cpp
    PUBLIC tickroom::Scene tickroom::EngineProtocol)
