tickroom_add_library(Resources
    SOURCES ClipFile.cpp GltfLevel.cpp Json.cpp LevelFile.cpp MapBuilder.cpp MapGeometry.cpp MapRoles.cpp ObjLevel.cpp
            Properties.cpp ResourceFolder.cpp ResourceManager.cpp Table.cpp TableFile.cpp TableVersions.cpp
            TableWatcher.cpp TileMerge.cpp TiledCells.cpp TiledGrid.cpp TiledMap.cpp TiledObject.cpp TiledProperties.cpp
            TiledTileLayer.cpp TiledTileset.cpp TiledXml.cpp
    PUBLIC tickroom::Physics
    PRIVATE tickroom_dependency::Pugixml tickroom_dependency::Sodium tickroom_dependency::Zlib tickroom_dependency::Zstd
            $<BUILD_INTERFACE:tickroom_dependency::Json> $<BUILD_INTERFACE:tickroom_dependency::TinyGltf>
            $<BUILD_INTERFACE:tickroom_dependency::TinyObj>)
# Each of these two compiles a whole library from its header.
set_property(SOURCE GltfLevel.cpp ObjLevel.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
    # Optimising it takes longer than the rest of this target, and gains little: a level's bulk is binary.
    set_property(SOURCE GltfLevel.cpp PROPERTY COMPILE_OPTIONS -Og)
endif()
