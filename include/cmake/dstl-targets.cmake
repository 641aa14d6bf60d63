# Defines dstl::dstl, dstl::strict, and dstl::mpi where MPI is found, for the headers in ${dstl_include_dir}.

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

# No target is defined until all that it needs has been found.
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

# Imported, so that a library that links it can export itself.
function(dstl_add_target name)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES
    INTERFACE_LINK_LIBRARIES "${ARGN}" IMPORTED_NO_SYSTEM TRUE SYSTEM FALSE)
endfunction()

dstl_add_target(dstl::dstl Threads::Threads)
# As system headers, dstl's would lose nvcc's check for host code in kernels. CMake makes system
# headers of whatever comes through another package's target, so CUDA gets the path as an option.
target_include_directories(dstl::dstl INTERFACE "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:${dstl_include_dir}>")
target_compile_options(dstl::dstl INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-I${dstl_include_dir}>" $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda>)
target_compile_features(dstl::dstl INTERFACE cxx_std_20)
# CMake before 3.25.2 does not know that nvcc has C++20.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  target_compile_options(dstl::dstl INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
else()
  # In a directory that has not enabled CUDA, asking for one of its features is an error.
  target_compile_features(dstl::dstl INTERFACE $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>)
endif()

if(dstl_backend STREQUAL "cuda")
  # The runtime that the linking target asks for, since a program must have only one.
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

# With zlib, Matrix Market files may be gzipped.
find_package(ZLIB QUIET)
if(TARGET ZLIB::ZLIB)
  target_link_libraries(dstl::dstl INTERFACE ZLIB::ZLIB)
  target_compile_definitions(dstl::dstl INTERFACE DSTL_USE_ZLIB)
endif()

# dstl's headers make an error of host code in a kernel. This does so in a target's other files too.
dstl_add_target(dstl::strict dstl::dstl)
target_compile_options(dstl::strict INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--diag-error=20011,20013,20014,20015>")

# dstl::mpi exists where MPI does. Nothing else needs it.
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  dstl_add_target(dstl::mpi dstl::dstl MPI::MPI_CXX)
endif()
