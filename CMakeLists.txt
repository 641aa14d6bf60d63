cmake_minimum_required(VERSION 3.22)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/include/dstl/version.hpp dstl_version REGEX "^#define DSTL_VERSION_")
string(REGEX MATCHALL "[0-9]+" dstl_version "${dstl_version}")
list(JOIN dstl_version . dstl_version)
project(dstl VERSION ${dstl_version} LANGUAGES CXX
  DESCRIPTION "The standard library's containers and algorithms for CUDA device memory")

if(PROJECT_IS_TOP_LEVEL)
  option(MPI_CXX_SKIP_MPICXX "Leave out MPI's C++ bindings, which dstl does not use" ON)
endif()
set(dstl_include_dir ${PROJECT_SOURCE_DIR}/include)
include(include/cmake/dstl-targets.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The package is headers alone, and picks its back end in each project that uses it.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(dstl-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY include/dstl include/dstl_simulator include/ecuda DESTINATION include)
install(FILES include/cmake/dstl-config.cmake include/cmake/dstl-simulate.cmake include/cmake/dstl-targets.cmake
  ${PROJECT_BINARY_DIR}/dstl-config-version.cmake DESTINATION share/cmake/dstl)
install(FILES doc/gdb/dstl_gdb.py DESTINATION share/dstl)
install(FILES LICENSE README.md DESTINATION share/doc/dstl)
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME dstl-${PROJECT_VERSION})
include(CPack)

find_package(Doxygen QUIET)
if(DOXYGEN_FOUND)
  add_custom_target(reference
    COMMAND ${CMAKE_COMMAND} -E env DOXYGEN=${DOXYGEN_EXECUTABLE}
      python3 -B doc/reference/build.py ${PROJECT_BINARY_DIR}/reference
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

if(dstl_backend STREQUAL cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
  enable_language(CUDA)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(DSTL_WARNINGS_AS_ERRORS "Fail the project's own programs on any warning" OFF)

set(DSTL_SANITIZE "" CACHE STRING "Sanitizers for the project's own C++ code, as -fsanitize takes them")
if(DSTL_SANITIZE)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${DSTL_SANITIZE}> $<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize-recover=all>)
  add_link_options(-fsanitize=${DSTL_SANITIZE})
  set(dstl_checks_option NO_CHECKS)  # The simulator's checks take the place of a sanitizer.
  # These save a third of the compile time. A null pointer still faults, and dstl has no virtual functions.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=null,vptr>
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  # Clang alone objects to an offset from an empty range's null pointer, where nothing is then read.
  # g++ 12 leaves the other two checks off as well.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function,pointer-overflow;-fsanitize-address-use-after-return=never>")
endif()

option(DSTL_COVERAGE "Count the lines of primitive/ and simt/ that the project's own programs run, for gcov" OFF)
if(DSTL_COVERAGE)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--coverage>
    "$<$<COMPILE_LANGUAGE:CXX>:-fprofile-filter-files=dstl/(primitive|simt)/>")
  add_link_options(--coverage)
endif()

option(DSTL_CHECK_ALL "Build all the project's own programs with the simulator's checks" OFF)

# One of the project's own programs. Without CUDA its .cu files are plain C++.
function(dstl_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE dstl::strict)
  target_compile_options(${name} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>)
  if(DSTL_WARNINGS_AS_ERRORS)
    target_compile_options(${name} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
  if(NOT dstl_backend STREQUAL cuda)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  endif()
  if(DSTL_CHECK_ALL)
    dstl_simulate(${name})
  endif()
endfunction()

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(example)
else()
  add_subdirectory(example EXCLUDE_FROM_ALL)
endif()
