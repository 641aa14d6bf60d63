# A user's library that links dstl in public, and installs itself as a package.
cmake_minimum_required(VERSION 3.22)
project(library LANGUAGES CXX)

if(DSTL_SOURCE)
  add_subdirectory(${DSTL_SOURCE} dstl)
else()
  find_package(dstl 0.2 REQUIRED)
endif()

add_library(library STATIC library.cpp)
target_link_libraries(library PUBLIC dstl::dstl dstl::strict $<TARGET_NAME_IF_EXISTS:dstl::mpi>)
install(TARGETS library EXPORT library-targets)
install(EXPORT library-targets NAMESPACE library:: DESTINATION share/cmake/library)
install(FILES library-config.cmake DESTINATION share/cmake/library)
