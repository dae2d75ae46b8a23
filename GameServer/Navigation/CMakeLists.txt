tickroom_add_library(Navigation
    SOURCES Avoidance.cpp NavCache.cpp NavMesh.cpp NavQuery.cpp NavSource.cpp RouteKeeper.cpp
            Detail/GroundOfMesh.cpp Detail/TileBaker.cpp
    PUBLIC tickroom::Physics
    PRIVATE tickroom_dependency::Detour tickroom_dependency::Recast tickroom_dependency::Sodium)
