tickroom_add_library(Base
    SOURCES Error.cpp
    PUBLIC fmt::fmt Threads::Threads)
