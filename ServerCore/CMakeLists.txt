add_subdirectory(Base)
add_subdirectory(Job)
add_subdirectory(Io)
add_subdirectory(Net)

tickroom_add_bundle(ServerCore tickroom::Net)
