tickroom_add_tests(CoreTests LABEL core
    SOURCES BaseTest.cpp BufferTest.cpp JobTest.cpp NetFixture.cpp NetworkTest.cpp ServiceTest.cpp SessionTest.cpp
    LIBRARIES TestSupport tickroom::Net)

if(NOT WIN32)
    target_sources(CoreTests PRIVATE LinuxTest.cpp)
endif()
