tickroom_add_library(Physics
    SOURCES
        Body.cpp Cast.cpp Collide.cpp PhysicsQueries.cpp PhysicsWorld.cpp Shape.cpp Vec2.cpp WalkMap.cpp
        Detail/BodyStore.cpp Detail/BoundsTree.cpp Detail/ContactSolver.cpp Detail/SpatialIndex.cpp Detail/Stepper.cpp
        Detail/SweepAndPrune.cpp
    PUBLIC tickroom::Base)
