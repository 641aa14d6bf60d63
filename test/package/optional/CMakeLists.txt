# A project that can do without dstl. `check` takes away what it asks for.
cmake_minimum_required(VERSION 3.22)
project(optional LANGUAGES CXX)

find_package(dstl QUIET COMPONENTS ${COMPONENTS})
if(NOT dstl_DIR OR dstl_FOUND)
  message(FATAL_ERROR "dstl's package should have been read, and should have declined")
endif()
