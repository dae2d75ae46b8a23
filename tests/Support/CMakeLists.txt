add_library(TestSupport STATIC WaitUntil.cpp)
target_link_libraries(TestSupport PUBLIC tickroom::Net)
tickroom_apply_settings(TestSupport)
