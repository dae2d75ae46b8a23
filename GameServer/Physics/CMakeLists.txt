tickroom_add_library(Physics SOURCES Vec2.cpp PUBLIC tickroom::Base)
