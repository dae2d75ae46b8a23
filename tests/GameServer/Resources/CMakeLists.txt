tickroom_add_tests(ResourceTests LABEL scene
    SOURCES LevelFileTests.cpp ResourceManagerTests.cpp TiledFormTests.cpp TiledMapTests.cpp
    LIBRARIES tickroom::Resources TestSupport)
