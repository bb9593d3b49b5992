cmake_minimum_required(VERSION 3.25)
project(Front LANGUAGES CXX)

find_package(Spillway 0.1 REQUIRED)
add_executable(front main.cpp)
target_link_libraries(front PRIVATE Spillway::sim)
