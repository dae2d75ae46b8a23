tickroom_add_tests(PhysicsTests LABEL physics
    SOURCES BroadPhaseTests.cpp QueryTests.cpp StepTests.cpp
    LIBRARIES tickroom::Physics)
tickroom_add_manual_examples(PhysicsTests physics)

# The Windows build has no Box2D.
if(NOT WIN32)
    find_package(box2d REQUIRED)
    target_sources(PhysicsTests PRIVATE Box2dOracleTests.cpp)
    target_link_libraries(PhysicsTests PRIVATE box2d::box2d)
endif()
