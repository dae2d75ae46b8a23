tickroom_add_library(Physics
    SOURCES
        Body.cpp BoundsTree.cpp Cast.cpp Collide.cpp Ground.cpp Outline.cpp PhysicsQueries.cpp
        PhysicsWorld.cpp Shape.cpp StepFunction.cpp TriangleSet.cpp Vec2.cpp WalkMap.cpp
        Detail/BodyStore.cpp Detail/ContactSolver.cpp Detail/PlacedOutline.cpp Detail/SpatialIndex.cpp
        Detail/Stepper.cpp Detail/SweepAndPrune.cpp
    PUBLIC tickroom::Base)
