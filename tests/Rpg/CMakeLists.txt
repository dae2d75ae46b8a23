add_subdirectory(${PROJECT_SOURCE_DIR}/examples/rpg example)
foreach(target RpgGame RpgServer RpgTests)
    tickroom_apply_settings(${target})
    tickroom_compile_quickly(${target})
endforeach()

if(builds_threadless_tests)
    tickroom_add_tests(GameManualTests LABEL features LIBRARIES RpgGame tickroom::Testing)
    foreach(page calls client game-admin limits logins parties recipes replication saves testing)
        tickroom_add_manual_examples(GameManualTests ${page} BATCHED)
    endforeach()
endif()

tickroom_add_pytest(Rpg.Program LABEL rpg PATH test_program.py)
if(TICKROOM_CLUSTER)
    # test_cluster.py runs it, with the databases that it needs.
    tickroom_add_program(RpgClusterTests SOURCES RpgClusterTests.cpp ../Cluster/ClusterFixture.cpp
        LIBRARIES RpgGame tickroom::Client TestSupport GTest::gmock GTest::gtest_main)
    tickroom_compile_quickly(RpgClusterTests)
    tickroom_add_pytest(Rpg.Cluster LABEL rpg PATH test_cluster.py)
endif()
