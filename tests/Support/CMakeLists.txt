add_library(TestSupport STATIC FakeCore.cpp FakeNetwork.cpp FakeWire.cpp RawPeer.cpp WaitUntil.cpp)
target_link_libraries(TestSupport PUBLIC tickroom::Net)
tickroom_apply_settings(TestSupport)
