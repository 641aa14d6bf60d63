# A C++ project, in which only a subdirectory knows of CUDA and dstl.
cmake_minimum_required(VERSION 3.22)
project(nested LANGUAGES CXX)

add_subdirectory(kernels)
add_executable(nested main.cpp)
target_link_libraries(nested PRIVATE dstl)
