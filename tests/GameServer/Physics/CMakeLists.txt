tickroom_add_tests(PhysicsTests LABEL physics
    SOURCES BroadPhaseTests.cpp OutlineTests.cpp QueryTests.cpp StepTests.cpp
    LIBRARIES tickroom::Physics)
tickroom_add_manual_examples(PhysicsTests physics)

if(TICKROOM_TEST_ORACLES)
    find_package(box2d REQUIRED)
    target_sources(PhysicsTests PRIVATE Box2dOracleTests.cpp)
    target_link_libraries(PhysicsTests PRIVATE box2d::box2d)
endif()
