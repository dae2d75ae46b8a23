add_subdirectory(Client)
add_subdirectory(CClient)
add_subdirectory(DummyClient)

if(TICKROOM_BUILD_BENCHMARKS)
    add_subdirectory(Bench)
endif()
