tickroom_add_library(Base
    SOURCES BlockPool.cpp Budget.cpp BudgetBook.cpp ConsoleLogger.cpp Counters.cpp Error.cpp Files.cpp Logger.cpp
            MemoryReserve.cpp NetAddress.cpp StopSignal.cpp StreamWriter.cpp Text.cpp Unicode.cpp
    PUBLIC tickroom_dependency::Fmt tickroom_dependency::Threads
    PRIVATE tickroom_dependency::Spdlog tickroom_dependency::Utf8proc)

# What differs between systems. Linux.cpp and PlainPosix.cpp define the same functions.
if(WIN32)
    target_sources(TickroomBase PRIVATE
        Windows/ChildProcess.cpp Windows/Files.cpp Windows/Process.cpp Windows/Semaphore.cpp Windows/Service.cpp
        Windows/StartWinsock.cpp Windows/StopSignal.cpp)
    target_link_libraries(TickroomBase PRIVATE advapi32 shell32 user32 ws2_32)
    # The order of Windows' headers matters, so each source keeps its own.
    set_target_properties(TickroomBase PROPERTIES UNITY_BUILD OFF)
else()
    target_sources(TickroomBase PRIVATE
        Posix/ChildProcess.cpp Posix/Files.cpp Posix/Process.cpp Posix/StopSignal.cpp Posix/${TICKROOM_SYSTEM}.cpp)
    target_link_libraries(TickroomBase PRIVATE ${CMAKE_DL_LIBS})
endif()

# Every library links this one, so these reach all code that includes our headers.
if(MSVC)
    target_compile_options(TickroomBase PUBLIC $<$<COMPILE_LANGUAGE:CXX>:/utf-8>)
else()
    # Fused multiply-adds round differently from one processor to the next, which would change hashes and predictions.
    target_compile_options(TickroomBase PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
endif()
if(WIN32)
    # windows.h would make macros of min and max.
    target_compile_definitions(TickroomBase PUBLIC NOMINMAX)
endif()
