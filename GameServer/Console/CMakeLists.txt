file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/Tools/WebClient/console/*.*)
list(FILTER page_files INCLUDE REGEX "\\.(html|css|js|svg)$")
add_custom_command(OUTPUT PageFiles.cpp DEPENDS ${page_files} EmbedPage.cmake
    COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=PageFiles.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedPage.cmake
    COMMENT "Embedding the console's page" VERBATIM)

tickroom_add_library(Console
    SOURCES Console.cpp ConsoleRequest.cpp GameMessages.cpp LobbyJson.cpp PictureWriter.cpp Playground.cpp
            PlaygroundPlayer.cpp ProfileJson.cpp ReplayCommand.cpp ReplayStage.cpp ReplayViewer.cpp RoomPicture.cpp
            SavedJson.cpp SceneJson.cpp ${CMAKE_CURRENT_BINARY_DIR}/PageFiles.cpp
    PUBLIC tickroom::Admin
    PRIVATE tickroom::Client tickroom::Http tickroom::Lobby $<BUILD_INTERFACE:tickroom_dependency::Json>)
target_compile_definitions(TickroomConsole PRIVATE TICKROOM_VERSION="${PROJECT_VERSION}")
# Alone, so that an edit to the page compiles nothing else.
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/PageFiles.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
