tickroom_add_library(Io SOURCES Backend.cpp IoCore.cpp PUBLIC tickroom::Base)

if(WIN32)
    target_sources(TickroomIo PRIVATE IocpCore.cpp)
    target_link_libraries(TickroomIo PRIVATE ws2_32)
else()
    target_sources(TickroomIo PRIVATE AsioCore.cpp PosixCore.cpp UringCore.cpp)
    target_link_libraries(TickroomIo PRIVATE Boost::headers PkgConfig::Uring)
endif()
