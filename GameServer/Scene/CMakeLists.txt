add_subdirectory(Resources)
