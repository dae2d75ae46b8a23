# Finds the libraries that Tickroom links. The installed package includes this file too.
#
# Debian, conda-forge, Homebrew and vcpkg name the same library's target differently. So our targets link a stand-in,
# tickroom_dependency::Name, and the macro _tickroom_look_for_Name says what stands behind it on this machine.
# These are macros so that a game sees the variables of each package, as after a find_package of its own.

include_guard()

# tickroom_find_dependencies(Name...) defines the stand-ins, and adds those that it cannot find to TICKROOM_MISSING.
# Each directory looks for itself, since it cannot see the targets that a package has defined in another.
macro(tickroom_find_dependencies)
    foreach(_tickroom_name ${ARGN})
        if(NOT _tickroom_has_${_tickroom_name})
            cmake_language(CALL _tickroom_look_for_${_tickroom_name})
        endif()
    endforeach()
endmacro()

# The same, but one that is missing stops CMake.
macro(tickroom_require_dependencies)
    set(TICKROOM_MISSING "")
    tickroom_find_dependencies(${ARGN})
    if(TICKROOM_MISSING)
        list(JOIN TICKROOM_MISSING ", " TICKROOM_MISSING)
        message(FATAL_ERROR "Tickroom cannot find ${TICKROOM_MISSING}. See docs/building.md.")
    endif()
endmacro()

# Defines the stand-in for the first of the targets that exists. It is global, because the Tickroom targets that link it
# may have been imported in another directory.
function(_tickroom_stand_in name description)
    foreach(target IN LISTS ARGN)
        if(TARGET ${target})
            if(NOT TARGET tickroom_dependency::${name})
                add_library(tickroom_dependency::${name} INTERFACE IMPORTED GLOBAL)
                target_link_libraries(tickroom_dependency::${name} INTERFACE ${target})
            endif()
            set(_tickroom_has_${name} TRUE PARENT_SCOPE)
            return()
        endif()
    endforeach()
    set(TICKROOM_MISSING ${TICKROOM_MISSING} "${description}" PARENT_SCOPE)
endfunction()

# Defines name::name, for a library that comes without a CMake package. Further arguments go to find_path.
function(tickroom_find_plain_library name header)
    find_path(TICKROOM_${name}_INCLUDE_DIR ${header} ${ARGN})
    find_library(TICKROOM_${name}_LIBRARY NAMES ${name} lib${name})
    if(TICKROOM_${name}_INCLUDE_DIR AND TICKROOM_${name}_LIBRARY AND NOT TARGET ${name}::${name})
        add_library(${name}::${name} UNKNOWN IMPORTED)
        set_target_properties(${name}::${name} PROPERTIES IMPORTED_LOCATION ${TICKROOM_${name}_LIBRARY}
                              INTERFACE_INCLUDE_DIRECTORIES ${TICKROOM_${name}_INCLUDE_DIR})
    endif()
endfunction()

# Defines name::name, for a library that one of our sources compiles from its header.
function(tickroom_find_header_library name header)
    find_path(TICKROOM_${name}_INCLUDE_DIR ${header})
    if(TICKROOM_${name}_INCLUDE_DIR AND NOT TARGET ${name}::${name})
        add_library(${name}::${name} INTERFACE IMPORTED)
        target_include_directories(${name}::${name} INTERFACE ${TICKROOM_${name}_INCLUDE_DIR})
    endif()
endfunction()

macro(_tickroom_look_for_Threads)
    find_package(Threads QUIET)
    _tickroom_stand_in(Threads "a thread library" Threads::Threads)
endmacro()

macro(_tickroom_look_for_Fmt)
    find_package(fmt 9 QUIET)
    _tickroom_stand_in(Fmt "fmt 9 or later" fmt::fmt)
endmacro()

macro(_tickroom_look_for_Spdlog)
    find_package(spdlog 1.10 QUIET)
    _tickroom_stand_in(Spdlog "spdlog 1.10 or later" spdlog::spdlog)
endmacro()

macro(_tickroom_look_for_Toml)
    find_package(tomlplusplus 3.3 QUIET)
    _tickroom_stand_in(Toml "toml++ 3.3 or later" tomlplusplus::tomlplusplus)
endmacro()

macro(_tickroom_look_for_OpenSSL)
    find_package(OpenSSL 3 QUIET)
    if(WIN32 AND TARGET OpenSSL::Crypto)
        # A static libcrypto needs them behind it on the link line.
        set_property(TARGET OpenSSL::Crypto APPEND PROPERTY INTERFACE_LINK_LIBRARIES ws2_32 crypt32)
    endif()
    _tickroom_stand_in(OpenSSL "OpenSSL 3 or later" OpenSSL::SSL)
endmacro()

# vcpkg's "unofficial" packages know their debug and release libraries apart. A plain search takes whichever it meets
# first, which under Visual Studio is the debug one.
macro(_tickroom_look_for_SQLite)
    find_package(unofficial-sqlite3 CONFIG QUIET)
    if(NOT TARGET unofficial::sqlite3::sqlite3)
        find_package(SQLite3 3.35 QUIET)
    endif()
    _tickroom_stand_in(SQLite "SQLite 3.35 or later" unofficial::sqlite3::sqlite3 SQLite3::SQLite3 SQLite::SQLite3)
endmacro()

macro(_tickroom_look_for_Sodium)
    find_package(unofficial-sodium CONFIG QUIET)
    if(NOT TARGET unofficial-sodium::sodium)
        tickroom_find_plain_library(sodium sodium.h)
        if(WIN32 AND TICKROOM_sodium_LIBRARY MATCHES "libsodium\\.a$")
            set_property(TARGET sodium::sodium APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SODIUM_STATIC)
        endif()
    endif()
    _tickroom_stand_in(Sodium libsodium unofficial-sodium::sodium sodium::sodium)
endmacro()

# Only its newest releases come with a CMake package. On Windows its header must be told of a static library.
macro(_tickroom_look_for_Utf8proc)
    find_package(utf8proc CONFIG QUIET)
    if(NOT TARGET utf8proc::utf8proc)
        tickroom_find_plain_library(utf8proc utf8proc.h)
        if(WIN32 AND TICKROOM_utf8proc_LIBRARY MATCHES "libutf8proc\\.a$")
            set_property(TARGET utf8proc::utf8proc APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS UTF8PROC_STATIC)
        endif()
    endif()
    _tickroom_stand_in(Utf8proc utf8proc utf8proc::utf8proc)
endmacro()

macro(_tickroom_look_for_Pugixml)
    find_package(pugixml 1.11 QUIET)
    _tickroom_stand_in(Pugixml "pugixml 1.11 or later" pugixml::pugixml)
endmacro()

macro(_tickroom_look_for_Zlib)
    find_package(ZLIB QUIET)
    _tickroom_stand_in(Zlib zlib ZLIB::ZLIB)
endmacro()

macro(_tickroom_look_for_Zstd)
    find_package(zstd CONFIG QUIET)
    if(NOT TARGET zstd::libzstd_shared AND NOT TARGET zstd::libzstd_static)
        tickroom_find_plain_library(zstd zstd.h)
    endif()
    _tickroom_stand_in(Zstd zstd zstd::libzstd_shared zstd::libzstd_static zstd::zstd)
endmacro()

# One project has both libraries, and only from its version 1.6 a CMake package.
macro(_tickroom_look_for_part_of_recast part header)
    find_package(recastnavigation CONFIG QUIET)
    if(NOT TARGET RecastNavigation::${part})
        tickroom_find_plain_library(${part} ${header} PATH_SUFFIXES recastnavigation)
    endif()
    _tickroom_stand_in(${part} "${part}, of recastnavigation 1.5.1 or later" RecastNavigation::${part} ${part}::${part})
endmacro()

macro(_tickroom_look_for_Recast)
    _tickroom_look_for_part_of_recast(Recast Recast.h)
endmacro()

macro(_tickroom_look_for_Detour)
    _tickroom_look_for_part_of_recast(Detour DetourNavMesh.h)
endmacro()

macro(_tickroom_look_for_TinyGltf)
    tickroom_find_header_library(tiny_gltf tiny_gltf.h)
    _tickroom_stand_in(TinyGltf "tinygltf 2.7 or later" tiny_gltf::tiny_gltf)
endmacro()

macro(_tickroom_look_for_TinyObj)
    tickroom_find_header_library(tiny_obj_loader tiny_obj_loader.h)
    _tickroom_stand_in(TinyObj "tinyobjloader 2" tiny_obj_loader::tiny_obj_loader)
endmacro()

macro(_tickroom_look_for_PostgreSQL)
    find_package(PostgreSQL 14 QUIET)
    _tickroom_stand_in(PostgreSQL "libpq 14 or later (or set TICKROOM_CLUSTER=OFF)" PostgreSQL::PostgreSQL)
endmacro()

macro(_tickroom_look_for_Hiredis)
    tickroom_find_plain_library(hiredis hiredis/hiredis.h)
    _tickroom_stand_in(Hiredis "hiredis (or set TICKROOM_CLUSTER=OFF)" hiredis::hiredis)
endmacro()

macro(_tickroom_look_for_Uring)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(Uring QUIET IMPORTED_TARGET liburing>=2.3)
    endif()
    _tickroom_stand_in(Uring "liburing 2.3 or later, through pkg-config" PkgConfig::Uring)
endmacro()

# Newer Protobuf releases describe their own dependencies in a config package; Debian's has only CMake's module.
macro(_tickroom_look_for_Protobuf)
    find_package(Protobuf CONFIG QUIET)
    if(NOT Protobuf_FOUND)
        find_package(Protobuf MODULE QUIET)
    endif()
    if(Protobuf_VERSION AND Protobuf_VERSION VERSION_LESS 3.21)
        list(APPEND TICKROOM_MISSING "Protobuf 3.21 or later, but only ${Protobuf_VERSION}")
    else()
        _tickroom_stand_in(Protobuf "Protobuf 3.21 or later" protobuf::libprotobuf)
    endif()
endmacro()

macro(_tickroom_look_for_CLI11)
    find_package(CLI11 2.1 QUIET)
    _tickroom_stand_in(CLI11 "CLI11 2.1 or later" CLI11::CLI11)
endmacro()

macro(_tickroom_look_for_Json)
    find_package(nlohmann_json 3.11 QUIET)
    _tickroom_stand_in(Json "nlohmann/json 3.11 or later" nlohmann_json::nlohmann_json)
endmacro()

macro(_tickroom_look_for_BoostUrl)
    find_package(boost_url CONFIG QUIET)
    if(NOT TARGET Boost::url)
        tickroom_find_plain_library(boost_url boost/url.hpp)
    endif()
    _tickroom_stand_in(BoostUrl "Boost.URL, of Boost 1.81 or later" Boost::url boost_url::boost_url)
endmacro()

# Asio and Beast need only their headers, and not every system packs those with a CMake package.
macro(_tickroom_look_for_Boost)
    find_path(TICKROOM_BOOST_INCLUDE_DIR boost/beast/http.hpp HINTS ${Boost_ROOT} ${BOOST_ROOT} PATH_SUFFIXES include)
    set(_tickroom_boost "")
    if(TICKROOM_BOOST_INCLUDE_DIR)
        file(STRINGS ${TICKROOM_BOOST_INCLUDE_DIR}/boost/version.hpp _tickroom_boost REGEX "define BOOST_VERSION [0-9]")
        string(REGEX MATCH "[0-9]+" _tickroom_boost "${_tickroom_boost}")
    endif()
    if(_tickroom_boost GREATER_EQUAL 108100 AND NOT TARGET tickroom_boost_headers)
        add_library(tickroom_boost_headers INTERFACE IMPORTED)
        target_include_directories(tickroom_boost_headers INTERFACE ${TICKROOM_BOOST_INCLUDE_DIR})
        # Our handlers stay on the thread that started their operation and need no fences, which ThreadSanitizer refuses.
        target_compile_definitions(tickroom_boost_headers INTERFACE BOOST_ASIO_DISABLE_FENCED_BLOCK)
    endif()
    _tickroom_stand_in(Boost "Boost 1.81 or later, with Asio and Beast" tickroom_boost_headers)
endmacro()
