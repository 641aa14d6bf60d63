# Defines the targets dstl::dstl and dstl::strict, and dstl::mpi if MPI is found. The including file
# must set dstl_include_dir to the directory that holds the headers.

include("${CMAKE_CURRENT_LIST_DIR}/dstl-simulate.cmake")

set(DSTL_BACKEND auto CACHE STRING "Where device memory lives: cuda, simulator, host, or auto")
set_property(CACHE DSTL_BACKEND PROPERTY STRINGS auto cuda simulator host)
if(NOT DSTL_BACKEND MATCHES "^(auto|cuda|simulator|host)$")
  message(FATAL_ERROR "DSTL_BACKEND is '${DSTL_BACKEND}'; it must be cuda, simulator, host or auto")
endif()

set(dstl_backend ${DSTL_BACKEND})
if(dstl_backend STREQUAL "auto")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(dstl_backend cuda)
  else()
    set(dstl_backend host)
  endif()
endif()
if(NOT dstl_FIND_QUIETLY)
  message(STATUS "dstl back end: ${dstl_backend}")
endif()

# Find every required dependency first, so that no target is defined if one is missing.
set(dstl_missing "")
find_package(Threads QUIET)
if(NOT TARGET Threads::Threads)
  set(dstl_missing "dstl needs a threads library")
elseif(dstl_backend STREQUAL "cuda")
  find_package(CUDAToolkit QUIET)
  if(NOT TARGET CUDA::toolkit)
    set(dstl_missing "dstl's cuda back end needs the CUDA Toolkit; set CUDAToolkit_ROOT, or DSTL_BACKEND")
  endif()
elseif(dstl_backend STREQUAL "simulator")
  find_package(Boost 1.69 CONFIG QUIET COMPONENTS context)
  if(NOT TARGET Boost::context)
    set(dstl_missing "dstl's simulator needs Boost.Context (on Debian, libboost-context-dev)")
  endif()
endif()
if(dstl_missing AND CMAKE_FIND_PACKAGE_NAME STREQUAL "dstl")
  set(dstl_FOUND FALSE)
  set(dstl_NOT_FOUND_MESSAGE "${dstl_missing}")
  return()
elseif(dstl_missing)
  message(FATAL_ERROR "${dstl_missing}")
endif()

# Adds an interface target. It is an imported target, so that a library that links to it can still
# export itself.
function(dstl_add_target name)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES
    INTERFACE_LINK_LIBRARIES "${ARGN}" IMPORTED_NO_SYSTEM TRUE SYSTEM FALSE)
endfunction()

dstl_add_target(dstl::dstl Threads::Threads)
# If dstl's headers were system headers, nvcc would not report host code that a kernel calls. CMake
# treats any include directory that comes through another package's target as a system directory, so
# CUDA sources get the path as a plain -I option.
target_include_directories(dstl::dstl INTERFACE "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:${dstl_include_dir}>")
target_compile_options(dstl::dstl INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-I${dstl_include_dir}>" $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda>)
target_compile_features(dstl::dstl INTERFACE cxx_std_20)
# CMake before 3.25.2 does not know that nvcc supports C++20.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  target_compile_options(dstl::dstl INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
else()
  # Requesting a CUDA feature is an error in a directory that has not enabled CUDA.
  target_compile_features(dstl::dstl INTERFACE $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>)
endif()

if(dstl_backend STREQUAL "cuda")
  # Link the CUDA runtime that the consuming target asks for, because a program must have only one.
  set(dstl_runtime "$<UPPER_CASE:$<GENEX_EVAL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>>")
  target_link_libraries(dstl::dstl INTERFACE CUDA::toolkit
    "$<$<STREQUAL:${dstl_runtime},SHARED>:CUDA::cudart>"
    "$<$<OR:$<STREQUAL:${dstl_runtime},STATIC>,$<STREQUAL:${dstl_runtime},>>:CUDA::cudart_static>")
elseif(dstl_backend STREQUAL "simulator")
  target_link_libraries(dstl::dstl INTERFACE Boost::context)
  target_compile_definitions(dstl::dstl INTERFACE DSTL_BACKEND_SIMULATOR)
else()
  target_compile_definitions(dstl::dstl INTERFACE DSTL_BACKEND_HOST)
endif()

# If zlib is found, dstl supports gzipped Matrix Market files.
find_package(ZLIB QUIET)
if(TARGET ZLIB::ZLIB)
  target_link_libraries(dstl::dstl INTERFACE ZLIB::ZLIB)
  target_compile_definitions(dstl::dstl INTERFACE DSTL_USE_ZLIB)
endif()

# dstl's headers make it an error for a kernel to call host code. dstl::strict does the same for all
# of a target's files, including those that do not include dstl.
dstl_add_target(dstl::strict dstl::dstl)
target_compile_options(dstl::strict INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--diag-error=20011,20013,20014,20015>")

# dstl::mpi is defined only if MPI is found. No other target needs MPI.
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  dstl_add_target(dstl::mpi dstl::dstl MPI::MPI_CXX)
endif()
