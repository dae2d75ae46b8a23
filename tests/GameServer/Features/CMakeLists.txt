add_library(FeatureProtocol STATIC FeatureHandlers.cpp)
target_link_libraries(FeatureProtocol PUBLIC tickroom::Host)
tickroom_generate_packets(FeatureProtocol PROTO Features.proto LOCK Features.lock START_ID 2000
    OUTPUT FeatureHandler NAMESPACE features RECV C_ SEND S_)
tickroom_compile_quickly(FeatureProtocol)

tickroom_add_tests(FeatureTests LABEL features
    SOURCES CharacterTests.cpp ClientRequestTests.cpp OperatorTests.cpp RoomServerTests.cpp RoomTests.cpp RowTests.cpp
            ServerTests.cpp SocialTests.cpp
    LIBRARIES FeatureProtocol tickroom::Social tickroom::Testing TestSupport)
