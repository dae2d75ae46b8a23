tickroom_add_library(Io SOURCES Backend.cpp IoCore.cpp PUBLIC tickroom::Base)

if(WIN32)
    target_sources(TickroomIo PRIVATE IocpCore.cpp)
    target_link_libraries(TickroomIo PRIVATE ws2_32)
else()
    target_sources(TickroomIo PRIVATE AsioCore.cpp PosixCore.cpp UringCore.cpp)
    target_link_libraries(TickroomIo PRIVATE $<BUILD_INTERFACE:Boost::headers> PkgConfig::Uring)
    # Handlers run on the thread that started their operation and need no fences, which ThreadSanitizer refuses.
    set_source_files_properties(AsioCore.cpp PROPERTIES COMPILE_DEFINITIONS BOOST_ASIO_DISABLE_FENCED_BLOCK)
endif()
