tickroom_add_tests(CoreTests LABEL core
    SOURCES BaseTest.cpp
    LIBRARIES TestSupport tickroom::Net)
