add_subdirectory(Base)
