find_package(GTest REQUIRED)
include(GoogleTest)

if(NOT TICKROOM_TEST_ORACLES)
    message(STATUS "Leaving out the tests that need Box2D or RapidCheck, since TICKROOM_TEST_ORACLES is off")
endif()

# Optimising code that reads GoogleTest's headers costs more build time than it saves in running the tests. -Og leaves
# far fewer functions than -O0, so it compiles sooner, and MinGW links it in a quarter of the time. With a sanitizer,
# -O0 compiles sooner.
function(tickroom_compile_quickly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<IF:$<CONFIG:Debug>,-O0,-Og>)
    endif()
endfunction()

# tickroom_add_tests(Name LABEL label SOURCES ... LIBRARIES ...) builds bin/Name and gives CTest each of its tests.
function(tickroom_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "LABEL" "SOURCES;LIBRARIES")
    tickroom_add_program(${name} SOURCES ${ARG_SOURCES} LIBRARIES ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
    tickroom_compile_quickly(${name})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS ${ARG_LABEL} TIMEOUT 120)
endfunction()

set(TICKROOM_TEST_PYTHON "" CACHE FILEPATH "For a cross build, a Python of the target system to run the end-to-end tests")

if(WIN32)
    set(backends iocp)
elseif(TICKROOM_URING)
    set(backends "uring asio")
else()
    set(backends asio)
endif()

# tickroom_add_pytest(Name LABEL label PATH file-or-folder [SECONDS roughly]) gives CTest one test that runs them all.
# The longest tests start first, so that the short ones can fill the time beside them.
function(tickroom_add_pytest name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "LABEL;PATH;SECONDS" "")
    if(NOT ARG_SECONDS)
        set(ARG_SECONDS 10)
    endif()
    set(python ${TICKROOM_PYTHON})
    if(TICKROOM_TEST_PYTHON AND name MATCHES "^(EndToEnd|Layers|Release|Porting)")
        set(python ${TICKROOM_TEST_PYTHON})
    endif()
    add_test(NAME ${name} COMMAND ${python} -B -m pytest -q -ra -p no:cacheprovider ${ARG_PATH}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
    set(environment TICKROOM_BIN=$<TARGET_FILE_DIR:GameServer> TICKROOM_PROTOC=${TICKROOM_PROTOC}
                    TICKROOM_EMULATOR=${emulator} TICKROOM_BUILD=${PROJECT_BINARY_DIR} TICKROOM_SANITIZE=${TICKROOM_SANITIZE}
                    TICKROOM_BACKENDS=${backends} TICKROOM_CLUSTER=${TICKROOM_CLUSTER} PYTHONUTF8=1)
    set_tests_properties(${name} PROPERTIES LABELS ${ARG_LABEL} TIMEOUT 900 COST ${ARG_SECONDS}
                         ENVIRONMENT "${environment}")
endfunction()

# tickroom_add_manual_examples(Name page [BATCHED]) adds the C++ blocks of docs/<page>.md to those tests.
function(tickroom_add_manual_examples name page)
    set(inputs ${PROJECT_SOURCE_DIR}/tests/extract_examples.py ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    add_custom_command(OUTPUT ${page}.md.cpp DEPENDS ${inputs} COMMAND ${TICKROOM_PYTHON} ${inputs} ${page}.md.cpp VERBATIM)
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${page}.md.cpp)
    # Alone, so that an example shows all the includes that it needs. Pages with the same heavy includes are batched.
    if(NOT ARGN STREQUAL BATCHED)
        set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/${page}.md.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
endfunction()

# Tests that run on one thread can show ThreadSanitizer nothing, and take minutes to build.
set(builds_threadless_tests ON)
if(TICKROOM_SANITIZE STREQUAL thread)
    set(builds_threadless_tests OFF)
endif()

add_subdirectory(Support)
add_subdirectory(ServerCore)
add_subdirectory(GameServer)
if(builds_threadless_tests)
    add_subdirectory(Simulation)
    add_subdirectory(Fuzz)
endif()
add_subdirectory(Protocol)
add_subdirectory(Tools)
add_subdirectory(Porting)
add_subdirectory(Rpg)
add_subdirectory(Console)

tickroom_add_pytest(Layers LABEL core PATH test_layers.py)
tickroom_add_pytest(EndToEnd.Server LABEL core PATH EndToEnd/test_server.py)
tickroom_add_pytest(EndToEnd.Play LABEL play PATH EndToEnd/test_play.py)
tickroom_add_pytest(EndToEnd.Maps LABEL navigation PATH EndToEnd/test_maps.py)
tickroom_add_pytest(EndToEnd.Operations LABEL durability PATH EndToEnd/test_operations.py)
tickroom_add_pytest(EndToEnd.Durability LABEL durability PATH EndToEnd/test_durability.py)
tickroom_add_pytest(EndToEnd.DummyClient LABEL core PATH EndToEnd/test_dummy_client.py SECONDS 40)
tickroom_add_pytest(Docs LABEL core PATH test_docs.py)
tickroom_add_pytest(Manifests LABEL core PATH test_manifests.py)
tickroom_add_pytest(Service LABEL core PATH EndToEnd/test_service.py)
tickroom_add_pytest(Release.Data LABEL release PATH Release/test_data.py)

if(CMAKE_HOST_SYSTEM_NAME STREQUAL Linux)
    # These need nginx, PyJWT or Linux's own calls. For a Windows build they run on the host's Python.
    tickroom_add_pytest(Internet.Proxies LABEL core PATH EndToEnd/test_proxies.py)
    tickroom_add_pytest(Internet.Keys LABEL core PATH EndToEnd/test_keys.py)
    if(NOT WIN32)
        tickroom_add_pytest(Internet.Hardships LABEL durability PATH EndToEnd/test_hardships.py)
    endif()
endif()
if(WIN32)
    # A game may include windows.h first, and gets only the public settings of the targets that it links.
    get_property(headers GLOBAL PROPERTY TICKROOM_PUBLIC_HEADERS)
    list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
    string(JOIN "" headers ${headers})
    file(CONFIGURE OUTPUT AfterWindowsHeader.cpp CONTENT "#include <windows.h>\n${headers}")
    add_library(AfterWindowsHeader OBJECT ${CMAKE_CURRENT_BINARY_DIR}/AfterWindowsHeader.cpp)
    target_link_libraries(AfterWindowsHeader PRIVATE tickroom::GameServer tickroom::Bots)
endif()
add_subdirectory(Clients)
if(TICKROOM_CLUSTER)
    add_subdirectory(Cluster)
    # The manual shows a cluster's settings too.
    tickroom_add_pytest(Docs.Commands LABEL core PATH EndToEnd/test_manual_commands.py)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    tickroom_add_pytest(Release.Build LABEL package PATH Release/test_build.py)
    tickroom_add_pytest(Package.CompilerErrors LABEL package PATH Package/test_compiler_errors.py)
    tickroom_add_pytest(Package.Dependencies LABEL package PATH Package/test_dependencies.py SECONDS 30)
    tickroom_add_pytest(Package.Installed LABEL package PATH Package/test_installed.py SECONDS 170)
    tickroom_add_pytest(Package.New LABEL package PATH Package/test_new.py)
    tickroom_add_pytest(Package.Watch LABEL package PATH Package/test_watch.py)
    tickroom_add_pytest(Package.Fetched LABEL package PATH Package/test_fetched.py SECONDS 250)
    # It builds Tickroom again.
    set_tests_properties(Package.Fetched PROPERTIES TIMEOUT 1800 PROCESSORS 2)
endif()
