add_subdirectory(Ecs)
