# The one place that says how Tickroom's libraries and programs are compiled.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    find_program(TICKROOM_CCACHE ccache)
    if(TICKROOM_CCACHE AND NOT MSVC AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        # Relative paths let two checkouts share their cached objects.
        set(CMAKE_CXX_COMPILER_LAUNCHER
            ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${TICKROOM_CCACHE})
    endif()
endif()

if(TICKROOM_SANITIZE)
    add_compile_options(-fsanitize=${TICKROOM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${TICKROOM_SANITIZE})
endif()
if(TICKROOM_SANITIZE STREQUAL thread)
    # Protobuf's headers lay a map field out unlike its library when they see this macro. libstdc++ must still know.
    add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1)
endif()

function(tickroom_apply_settings target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /permissive- /utf-8 /bigobj)
    else()
        # Fused multiply-adds round differently from one processor to the next, which would change state hashes.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                                                 -Wno-missing-field-initializers -ffp-contract=off)
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${TICKROOM_WARNINGS_AS_ERRORS})
endfunction()

# tickroom_add_library(Name SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...]) defines tickroom::Name.
function(tickroom_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;PUBLIC;PRIVATE")
    add_library(Tickroom${name} STATIC ${ARG_SOURCES})
    add_library(tickroom::${name} ALIAS Tickroom${name})
    target_include_directories(Tickroom${name} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/tickroom>)
    target_link_libraries(Tickroom${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    tickroom_apply_settings(Tickroom${name})
    set_target_properties(Tickroom${name} PROPERTIES EXPORT_NAME ${name})
    set_property(GLOBAL APPEND PROPERTY TICKROOM_LIBRARIES Tickroom${name})
endfunction()

# tickroom_add_bundle(Name libraries...) defines tickroom::Name, which stands for all of them.
function(tickroom_add_bundle name)
    add_library(Tickroom${name} INTERFACE)
    add_library(tickroom::${name} ALIAS Tickroom${name})
    target_link_libraries(Tickroom${name} INTERFACE ${ARGN})
    set_target_properties(Tickroom${name} PROPERTIES EXPORT_NAME ${name})
    set_property(GLOBAL APPEND PROPERTY TICKROOM_LIBRARIES Tickroom${name})
endfunction()

# tickroom_add_program(Name SOURCES ... LIBRARIES ...) builds bin/Name.
function(tickroom_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${ARG_SOURCES})
    target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
    tickroom_apply_settings(${name})
endfunction()
