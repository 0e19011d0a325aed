cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES C)

find_package(relurate 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE relurate::relurate)
