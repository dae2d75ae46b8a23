# What `cmake --install` and CPack give. The folders are fixed, since the server finds its files relative to itself.

set(shared share/tickroom)
set(package lib/cmake/Tickroom)

install(TARGETS GameServer DummyClient DESTINATION bin)
install(DIRECTORY GameServer/Game/assets DESTINATION ${shared})
# scripts/build bundles the page, where there is Node.js.
install(DIRECTORY ${PROJECT_BINARY_DIR}/${shared}/web DESTINATION ${shared} OPTIONAL)
install(DIRECTORY Tools/PacketGenerator/packet_generator DESTINATION ${shared}/generator PATTERN __pycache__ EXCLUDE)
install(PROGRAMS packaging/tickroom packaging/tickroom-packets DESTINATION bin)
if(WIN32)
    install(PROGRAMS packaging/tickroom.cmd DESTINATION bin)
endif()
install(DIRECTORY Tools/ProjectTool/project_tool DESTINATION ${shared}/tool PATTERN __pycache__ EXCLUDE)
# `tickroom new` has a copy of its own, since a slim system leaves share/doc out.
install(DIRECTORY examples/starter DESTINATION ${shared} PATTERN build EXCLUDE PATTERN data EXCLUDE)
install(DIRECTORY Protocol/ DESTINATION ${shared}/protocol FILES_MATCHING PATTERN *.proto PATTERN *.lock)
install(DIRECTORY Tools/WebClient/dist/ DESTINATION ${shared}/client OPTIONAL)
install(DIRECTORY docs examples DESTINATION share/doc/tickroom PATTERN build EXCLUDE PATTERN data EXCLUDE)
install(FILES README.md LICENSE packaging/tickroom.service DESTINATION share/doc/tickroom)
install(FILES LICENSE DESTINATION share/doc/tickroom RENAME copyright)

include(cmake/PublicHeaders.cmake)
# For a game's .proto that imports the classic ones.
target_include_directories(TickroomClassicProtocol SYSTEM INTERFACE $<INSTALL_INTERFACE:include/tickroom/classic>)
install(DIRECTORY ${PROJECT_BINARY_DIR}/Protocol/TickroomClassicProtocol.generated/ DESTINATION include/tickroom/classic
        FILES_MATCHING PATTERN *.pb.h)

set(installed_libraries ${libraries})
list(REMOVE_ITEM installed_libraries TickroomSampleGame)
install(TARGETS ${installed_libraries} EXPORT TickroomTargets DESTINATION lib)
install(EXPORT TickroomTargets NAMESPACE tickroom:: DESTINATION ${package})
# The targets name the .proto files that they have compiled, and CMake does not relocate a property of ours.
install(CODE "set(targets \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${package}/TickroomTargets.cmake\")
              file(READ \"\${targets}\" text)
              string(REPLACE [[${PROJECT_SOURCE_DIR}/Protocol]] [[\${_IMPORT_PREFIX}/${shared}/protocol]] text \"\${text}\")
              file(WRITE \"\${targets}\" \"\${text}\")")

set(generated ${PROJECT_BINARY_DIR}/installed)
tickroom_write_package(${generated} [[${CMAKE_CURRENT_LIST_DIR}]] "\${CMAKE_CURRENT_LIST_DIR}/../../../${shared}/generator"
                       ${installed_libraries})
install(FILES ${generated}/TickroomConfig.cmake ${generated}/TickroomConfigVersion.cmake cmake/Components.cmake
              cmake/Dependencies.cmake cmake/GeneratorTools.cmake cmake/Packets.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tickroom)
set(CPACK_PACKAGE_CONTACT "The Tickroom project")
set(CPACK_PACKAGE_DESCRIPTION "The sample server, the load tester, the packet generator, and the libraries for your own game.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
# dpkg-shlibdeps finds what the programs need. These are for the generator, and for Dependencies.cmake.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(debian_packages python3 python3-protobuf python3-jinja2 protobuf-compiler pkg-config libprotobuf-dev libfmt-dev
    libspdlog-dev libtomlplusplus-dev libssl-dev libsqlite3-dev libsodium-dev libutf8proc-dev libpugixml-dev zlib1g-dev
    libzstd-dev librecast-dev "libboost-url1.81-dev | libboost-url-dev")
if(TICKROOM_URING)
    list(APPEND debian_packages liburing-dev)
endif()
if(TICKROOM_CLUSTER)
    list(APPEND debian_packages libpq-dev libhiredis-dev)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "postgresql, redis-server")
endif()
list(JOIN debian_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, cmake, ninja-build")
include(CPack)
