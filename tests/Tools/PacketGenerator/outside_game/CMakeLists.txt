cmake_minimum_required(VERSION 3.25)
project(Shop CXX)
find_package(Tickroom REQUIRED)

add_executable(ShopServer main.cpp ShopHandlers.cpp)
target_link_libraries(ShopServer PRIVATE tickroom::Classic)
tickroom_generate_packets(ShopServer PROTO Shop.proto LOCK Shop.lock START_ID 2000
    OUTPUT ShopHandler RECV C_ SEND S_ STUBS ShopHandlers.cpp)
