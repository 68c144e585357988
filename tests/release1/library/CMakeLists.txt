cmake_minimum_required(VERSION 3.18)
project(example CXX)

find_package(carom 1 REQUIRED)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE carom::carom)
