tickroom_add_tests(CoreTests LABEL core
    SOURCES BaseTest.cpp BudgetTest.cpp BufferTest.cpp DatagramTest.cpp JobTest.cpp NetFixture.cpp NetworkTest.cpp
            ProxyTest.cpp ServiceTest.cpp SessionTest.cpp SystemTest.cpp
    LIBRARIES TestSupport tickroom::Net)

if(TICKROOM_URING)
    target_sources(CoreTests PRIVATE LinuxTest.cpp)
endif()
if(WIN32)
    tickroom_add_tests(WindowsTests LABEL core
        SOURCES WindowsTest.cpp
        LIBRARIES tickroom::Net tickroom::Store tickroom_dependency::OpenSSL advapi32 crypt32 user32 ws2_32)
endif()
