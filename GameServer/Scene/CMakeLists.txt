add_subdirectory(Resources)

tickroom_add_library(Scene
    SOURCES
        Animator.cpp AnimatorController.cpp GameObject.cpp MapPlacement.cpp MapWalls.cpp Scene.cpp SceneAccess.cpp
        SceneRegistry.cpp Script.cpp TickProfiler.cpp
        Detail/AnimatorRunner.cpp Detail/Attachments.cpp Detail/Invoker.cpp Detail/Navigator.cpp Detail/ObjectTree.cpp
        Detail/PhysicsBridge.cpp Detail/SceneHash.cpp Detail/SceneRestoring.cpp Detail/SceneSaving.cpp
        Detail/Searcher.cpp
    PUBLIC tickroom::Ecs tickroom::Navigation tickroom::Physics tickroom::Resources)
