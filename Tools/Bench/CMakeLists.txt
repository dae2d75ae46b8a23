tickroom_add_program(bench_threads SOURCES threads/main.cpp LIBRARIES tickroom::Classic)
