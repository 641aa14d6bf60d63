# A plain CUDA project, built for the simulator from the installed package. Its kernel has a race.
cmake_minimum_required(VERSION 3.22)
project(simulated LANGUAGES CXX)
find_package(dstl REQUIRED)

add_library(sum STATIC sum.cu)
dstl_simulate(sum)
add_executable(simulated main.cpp)
target_link_libraries(simulated PRIVATE sum)
