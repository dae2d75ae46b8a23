# test_programs.py runs it, with the databases that it needs.
tickroom_add_program(ClusterTests SOURCES ClusterFixture.cpp PostgresTests.cpp TravelTests.cpp
    LIBRARIES tickroom::Client tickroom::Host TestSupport GTest::gmock GTest::gtest_main)
tickroom_compile_quickly(ClusterTests)

tickroom_add_pytest(Cluster.Programs LABEL cluster PATH test_programs.py SECONDS 70)
tickroom_add_pytest(Cluster.Failures LABEL cluster PATH test_failures.py)
# A server that gets no processor for the length of its lease is taken for dead.
set_tests_properties(Cluster.Failures PROPERTIES RUN_SERIAL ON)
