# A small project of the usual IOCP shape, before and after a port. Every program compiles the files of this folder
# unchanged, the handler file among them, and takes the rest from the folders that it names.

# The client's header is not used. This is for the messages, which are compiled once.
add_library(TavernMessages STATIC)
tickroom_apply_settings(TavernMessages)
tickroom_generate_packets(TavernMessages PROTO Protocol.proto OUTPUT ServerPacketHandler RECV S_ SEND C_
    STYLE classic IDS_FROM_ENUM MsgId)

# add_tavern(Name MAIN file FOLDERS folders... [LIBRARIES libraries...] [TEMPLATES path])
function(add_tavern name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "MAIN;TEMPLATES" "FOLDERS;LIBRARIES")
    tickroom_add_program(${name} SOURCES ClientPacketHandler.cpp ${ARG_MAIN} LIBRARIES ${ARG_LIBRARIES})
    target_include_directories(${name} PRIVATE . ${ARG_FOLDERS})
    tickroom_compile_quickly(${name})
    tickroom_generate_packets(${name} PROTO Protocol.proto OUTPUT ClientPacketHandler RECV C_ SEND S_
        STYLE classic IDS_FROM_ENUM MsgId MESSAGES_FROM TavernMessages TEMPLATES ${ARG_TEMPLATES})
endfunction()

add_tavern(TavernOriginal MAIN original/main.cpp FOLDERS original TEMPLATES Templates/PacketHandler.h)

set(ported MAIN ported/main.cpp LIBRARIES tickroom::ServerCore)
add_tavern(TavernPorted ${ported} FOLDERS ported/usual)
add_tavern(TavernOwnTemplate ${ported} FOLDERS ported/usual TEMPLATES Templates/PacketHandler.h)
add_tavern(TavernSequenced ${ported} FOLDERS ported/sequenced)
add_tavern(TavernWide ${ported} FOLDERS ported/wide ported/usual)
