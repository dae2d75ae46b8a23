tickroom_add_tests(NavigationTests LABEL navigation
    SOURCES AgentTests.cpp BakingTests.cpp PlazaLevelTests.cpp StepTests.cpp
    LIBRARIES PlaySupport tickroom::ClassicRoom)
tickroom_add_manual_examples(NavigationTests navigation BATCHED)
tickroom_add_manual_examples(NavigationTests movement BATCHED)
tickroom_add_manual_examples(NavigationTests resources BATCHED)
