# What a program needs to link Tickroom and to generate packets. The installed package includes this file too.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(OpenSSL 3 REQUIRED)
if(WIN32)
    # A static libcrypto needs them behind it on the link line.
    target_link_libraries(OpenSSL::Crypto INTERFACE ws2_32 crypt32)
endif()
find_package(SQLite3 REQUIRED)

# tickroom_find_plain_library(name header) defines name::name, for a library that has no CMake package everywhere.
function(tickroom_find_plain_library name header)
    find_path(TICKROOM_${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(TICKROOM_${name}_LIBRARY NAMES ${name} lib${name} REQUIRED)
    if(NOT TARGET ${name}::${name})
        add_library(${name}::${name} UNKNOWN IMPORTED)
        set_target_properties(${name}::${name} PROPERTIES IMPORTED_LOCATION ${TICKROOM_${name}_LIBRARY}
                              INTERFACE_INCLUDE_DIRECTORIES ${TICKROOM_${name}_INCLUDE_DIR})
    endif()
endfunction()
tickroom_find_plain_library(sodium sodium.h)
if(TICKROOM_CLUSTER)
    find_package(PostgreSQL REQUIRED)
    tickroom_find_plain_library(hiredis hiredis/hiredis.h)
endif()

# Newer Protobuf releases describe their own dependencies in a config package; Debian's has only CMake's module.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf REQUIRED)
endif()

# Cached, because a project that adds Tickroom as a subdirectory cannot see these imported targets. A cross-compiled
# Protobuf has no protoc that the build machine could run.
if(TARGET protobuf::protoc)
    get_target_property(protoc protobuf::protoc LOCATION)
    set(TICKROOM_PROTOC ${protoc} CACHE FILEPATH "The protoc that matches the Protobuf library")
endif()
find_program(TICKROOM_PROTOC protoc REQUIRED)
# For the well-known types, which vcpkg's protoc does not find by itself.
get_target_property(protobuf_includes protobuf::libprotobuf INTERFACE_INCLUDE_DIRECTORIES)
find_path(TICKROOM_PROTOBUF_INCLUDE_DIR google/protobuf/timestamp.proto HINTS ${protobuf_includes} REQUIRED)

# The first Python on PATH may belong to pyenv or a virtual environment, and miss the system's modules.
function(tickroom_check_python is_usable python)
    execute_process(COMMAND ${python} -c "import google.protobuf, jinja2" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
        set(${is_usable} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(TICKROOM_PYTHON NAMES python3 python NAMES_PER_DIR VALIDATOR tickroom_check_python
             DOC "A Python with protobuf and Jinja2, for the packet generator")
if(NOT TICKROOM_PYTHON)
    message(FATAL_ERROR "No Python on PATH can import protobuf and jinja2. Install both, or set TICKROOM_PYTHON.")
endif()

if(NOT WIN32)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(Uring REQUIRED IMPORTED_TARGET liburing>=2.3)
endif()
