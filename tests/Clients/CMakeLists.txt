set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generator ${PROJECT_SOURCE_DIR}/Tools/PacketGenerator)
add_custom_command(OUTPUT ${generated}/State.h
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${generator} ${TICKROOM_PYTHON} -B -m packet_generator
            --schema ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/schema-1.json --output State --out-dir ${generated}
    DEPENDS fixtures/schema-1.json ${generator}/packet_generator/state.py ${generator}/packet_generator/templates/state.h.j2
    VERBATIM)
add_custom_target(CppDriverState DEPENDS ${generated}/State.h)
set_property(GLOBAL APPEND PROPERTY TICKROOM_GENERATION_STEPS CppDriverState)

tickroom_add_program(CppDriver SOURCES CppDriver.cpp LIBRARIES tickroom::Client)
tickroom_generate_packets(CppDriver PROTO ${PROJECT_SOURCE_DIR}/GameServer/Game/Sample.proto OUTPUT SampleClientHandler
                          RECV S_ SEND C_)
target_include_directories(CppDriver SYSTEM PRIVATE ${generated})
add_dependencies(CppDriver CppDriverState)

# As C99, which shows that the header is C.
enable_language(C)
tickroom_add_program(CDriver SOURCES CDriver.c LIBRARIES tickroom::C tickroom_dependency::Threads)
set_target_properties(CDriver PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF LINKER_LANGUAGE CXX)

# All of the Unreal plug-in that does not need the engine, compiled as Unreal compiles it. test_native.py runs its tests.
set(plugin ${PROJECT_SOURCE_DIR}/Tools/UnrealPlugin/Source/Tickroom/Private)
add_library(UnrealCore OBJECT ${plugin}/Core/ActorTable.cpp ${plugin}/Core/Session.cpp ${plugin}/Core/Steering.cpp
            ${plugin}/Core/VelocityMeter.cpp)
target_include_directories(UnrealCore PUBLIC ${plugin} ${PROJECT_SOURCE_DIR})
target_link_libraries(UnrealCore PUBLIC tickroom::C)
target_compile_features(UnrealCore PUBLIC cxx_std_20)
# UBSan's check of virtual calls needs the type information.
if(NOT MSVC AND NOT TICKROOM_SANITIZE)
    target_compile_options(UnrealCore PRIVATE -fno-exceptions -fno-rtti)
endif()
tickroom_apply_settings(UnrealCore)
set(tests ../Tools/UnrealPlugin)
tickroom_add_program(UnrealCoreTests SOURCES ${tests}/ActorTests.cpp ${tests}/MotionTests.cpp ${tests}/SessionTests.cpp
                     LIBRARIES UnrealCore GTest::gmock GTest::gtest_main)
tickroom_compile_quickly(UnrealCoreTests)

tickroom_add_pytest(Clients.Cpp LABEL clients PATH test_native.py::TestCpp)
tickroom_add_pytest(Clients.C LABEL clients PATH test_native.py::TestC)
# Another compiler or a sanitizer would show nothing new in these.
if(NOT CMAKE_CROSSCOMPILING AND NOT TICKROOM_SANITIZE)
    tickroom_add_pytest(Clients.TypeScript LABEL web PATH test_typescript.py)
    tickroom_add_pytest(Clients.CSharp LABEL csharp PATH test_csharp.py SECONDS 100)
endif()
