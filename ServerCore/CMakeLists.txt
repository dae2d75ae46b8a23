add_subdirectory(Base)
add_subdirectory(Job)
add_subdirectory(Io)
add_subdirectory(Net)
