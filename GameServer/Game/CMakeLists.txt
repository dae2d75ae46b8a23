tickroom_add_program(GameServer SOURCES main.cpp LIBRARIES tickroom::Classic)
