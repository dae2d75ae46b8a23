tickroom_add_tests(EcsTests LABEL ecs
    SOURCES ScheduleTest.cpp
    LIBRARIES tickroom::Ecs)
