# Passing an over-aligned component by value draws a note about an ABI change in GCC 4.6.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)

tickroom_add_tests(EcsTests LABEL ecs
    SOURCES
        ChangeDetectionTest.cpp CommandsTest.cpp LimitsTest.cpp ModelTest.cpp QueryTest.cpp ScheduleTest.cpp
        WorldTest.cpp
    LIBRARIES tickroom::Ecs)

# A program of its own, because it replaces operator new. Sanitizers bring their own.
if(NOT TICKROOM_SANITIZE)
    tickroom_add_tests(EcsMemoryTests LABEL ecs SOURCES MemoryTest.cpp LIBRARIES tickroom::Ecs)
endif()
