tickroom_add_library(Base
    SOURCES BlockPool.cpp ConsoleLogger.cpp Counters.cpp Error.cpp Files.cpp Logger.cpp NetAddress.cpp Process.cpp
            Semaphore.cpp Text.cpp
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE spdlog::spdlog $<$<BOOL:${WIN32}>:ws2_32>)
