find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

# Newer Protobuf releases describe their own dependencies in a config package; Debian's has only CMake's module.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf REQUIRED)
endif()

if(NOT WIN32)
    find_package(Boost 1.74 REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(Uring REQUIRED IMPORTED_TARGET liburing>=2.3)
endif()
