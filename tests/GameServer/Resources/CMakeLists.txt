tickroom_add_tests(ResourceTests LABEL scene
    SOURCES ResourceManagerTests.cpp TiledMapTests.cpp
    LIBRARIES tickroom::Resources)
target_compile_definitions(ResourceTests PRIVATE TICKROOM_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
