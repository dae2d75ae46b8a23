add_library(TickroomCObjects OBJECT Events.cpp Requests.cpp Steps.cpp Things.cpp)
target_link_libraries(TickroomCObjects PRIVATE tickroom::Client)
target_compile_definitions(TickroomCObjects PRIVATE TICKROOM_BUILDING_LIBRARY TICKROOM_VERSION="${PROJECT_VERSION}")
tickroom_apply_settings(TickroomCObjects)
set_target_properties(TickroomCObjects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Only the functions of tickroom.h are exported, so that nothing in it can meet an engine's own Protobuf or OpenSSL.
function(tickroom_add_c_library target)
    add_library(${target} SHARED $<TARGET_OBJECTS:TickroomCObjects>)
    target_link_libraries(${target} PRIVATE ${ARGN} tickroom::Client)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME tickroom LINKER_LANGUAGE CXX)
    if(WIN32)
        set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
    elseif(APPLE)
        target_link_options(${target} PRIVATE LINKER:-exported_symbol,_tickroom_*)
    else()
        target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    endif()
endfunction()

# On Windows every dependency is static, so this one has them inside. Elsewhere it uses the system's.
tickroom_add_c_library(TickroomC)
add_library(tickroom::C ALIAS TickroomC)

# The one that a game ships on Linux. scripts/pack builds the static libraries for it, as Debian's do not fit into a
# shared one. They come first on the link line, so that the system's shared libraries are not needed.
set(TICKROOM_STATIC_LIBRARIES "" CACHE STRING "Static builds of all that the client links, for a C library that has them inside")
if(TICKROOM_STATIC_LIBRARIES)
    set(archives Client EngineProtocol Protocol Result Physics Net Io Job Base)
    list(TRANSFORM archives REPLACE "(.+)" "$<TARGET_FILE:Tickroom\\1>")
    tickroom_add_c_library(TickroomCWhole -Wl,--as-needed -Wl,--start-group ${archives} ${TICKROOM_STATIC_LIBRARIES} -Wl,--end-group)
    target_link_options(TickroomCWhole PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined LINKER:--strip-all)
    set_target_properties(TickroomCWhole PROPERTIES LIBRARY_OUTPUT_DIRECTORY whole EXCLUDE_FROM_ALL ON)
endif()
