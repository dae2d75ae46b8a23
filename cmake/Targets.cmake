# The one place that says how Tickroom's libraries and programs are compiled.

include(CMakePackageConfigHelpers)

set(CMAKE_CXX_EXTENSIONS OFF)
# We use no modules, and looking for them would read each source twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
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
        target_compile_options(${target} PRIVATE /W4 /permissive- /bigobj)
    else()
        # File names in assertions are relative to the checkout, so that two checkouts compile to the same bytes.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                                                 -Wno-missing-field-initializers -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${TICKROOM_WARNINGS_AS_ERRORS})

    # Most of a source's time goes to the headers that its neighbours read too. Compiling a batch as one file means
    # that names in anonymous namespaces must differ within a target. GCC then takes those sources for headers.
    if(NOT TICKROOM_UNITY_BATCH EQUAL 1)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${TICKROOM_UNITY_BATCH})
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
        # A batch needs about 1 GB. By default GCC collects its garbage several times on the way there, and frees little.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
    endif()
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
    # So that it can be linked into a shared object. Without the option, GCC would stop inlining across functions.
    set_target_properties(Tickroom${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    target_compile_options(Tickroom${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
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

# Writes the files that find_package(Tickroom) reads into the folder, for the libraries that follow.
function(tickroom_write_package folder scripts_folder generator_folder)
    list(TRANSFORM ARGN REPLACE "^Tickroom" "" OUTPUT_VARIABLE components)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/TickroomConfig.cmake.in ${folder}/TickroomConfig.cmake @ONLY)
    write_basic_package_version_file(${folder}/TickroomConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
endfunction()
