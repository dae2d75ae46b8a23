tickroom_add_library(Job
    SOURCES GlobalQueue.cpp JobQueue.cpp JobSystem.cpp JobTimer.cpp ThreadManager.cpp TimerWheel.cpp Watchdog.cpp
    PUBLIC tickroom::Base)
