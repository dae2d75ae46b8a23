tickroom_add_tests(SceneTests LABEL scene
    SOURCES AnimatorTests.cpp BusySceneTests.cpp ContactTests.cpp ObjectTests.cpp SaveTests.cpp ScriptTests.cpp
            SearchTests.cpp
    LIBRARIES tickroom::Scene TestSupport)
tickroom_add_manual_examples(SceneTests scenes)
