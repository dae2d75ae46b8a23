# Copies the assets and the page to share/tickroom in the build folder, where the server in bin/ looks for them.

set(files ${CMAKE_CURRENT_BINARY_DIR}/share/tickroom)
add_custom_target(HillFiles COMMAND ${CMAKE_COMMAND} -E copy_directory assets ${files}/assets
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Copying the assets" VERBATIM)
add_dependencies(HillServer HillFiles)

find_path(TICKROOM_WEB_CLIENT index.js HINTS ${Tickroom_DIR}/../../../share/tickroom/client NO_DEFAULT_PATH
    NO_CMAKE_FIND_ROOT_PATH DOC "The folder of Tickroom's web client")
if(NOT TICKROOM_WEB_CLIENT)
    message(STATUS "The server will have no page, since this Tickroom has no web client; see TICKROOM_WEB_CLIENT")
    return()
endif()

# The page learns the game's packets from protoc's description of them, and their ids from the lock. The library's
# build brings the lock up to date, so it comes first.
add_custom_target(HillPage
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${files}/web
    COMMAND ${CMAKE_COMMAND} -E copy_directory web ${files}/web
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${TICKROOM_WEB_CLIENT}/node_modules/@bufbuild/protobuf/dist/esm
            ${files}/web/lib/protobuf
    COMMAND ${CMAKE_COMMAND} -E copy ${TICKROOM_WEB_CLIENT}/index.js ${files}/web/lib/tickroom.js
    COMMAND ${CMAKE_COMMAND} -E copy Hill.lock ${files}/web/lib/packets.lock
    COMMAND ${TICKROOM_PROTOC} -I. -I${TICKROOM_PROTOBUF_INCLUDE_DIR} --include_imports
            --descriptor_set_out=${files}/web/lib/packets.binpb Hill.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Copying the page" VERBATIM)
add_dependencies(HillPage HillGame)
add_dependencies(HillServer HillPage)
