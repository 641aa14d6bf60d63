# Defines dstl::dstl, and dstl::mpi where MPI is found, for the headers in ${dstl_include_dir}.

set(DSTL_BACKEND auto CACHE STRING "Where device memory lives: cuda, host, or auto")
set_property(CACHE DSTL_BACKEND PROPERTY STRINGS auto cuda host)
if(NOT DSTL_BACKEND MATCHES "^(auto|cuda|host)$")
  message(FATAL_ERROR "DSTL_BACKEND is '${DSTL_BACKEND}'; it must be cuda, host or auto")
endif()

set(dstl_backend ${DSTL_BACKEND})
if(dstl_backend STREQUAL auto)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(dstl_backend cuda)
  else()
    set(dstl_backend host)
  endif()
endif()
message(STATUS "dstl back end: ${dstl_backend}")

# Not an imported target: as system headers, dstl's would lose nvcc's check for host code in kernels.
add_library(dstl INTERFACE)
add_library(dstl::dstl ALIAS dstl)
target_include_directories(dstl INTERFACE ${dstl_include_dir})
target_compile_features(dstl INTERFACE cxx_std_20)
find_package(Threads REQUIRED)
target_link_libraries(dstl INTERFACE Threads::Threads)
target_compile_options(dstl INTERFACE
  $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda -Werror=cross-execution-space-call>)
# CMake before 3.25.2 does not know that nvcc has C++20.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  target_compile_options(dstl INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
else()
  target_compile_features(dstl INTERFACE cuda_std_20)
endif()

if(dstl_backend STREQUAL cuda)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(dstl INTERFACE CUDA::cudart_static)
else()
  target_compile_definitions(dstl INTERFACE DSTL_BACKEND_HOST)
endif()

# dstl::mpi exists where MPI does. Nothing else needs it.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  add_library(dstl_mpi INTERFACE)
  add_library(dstl::mpi ALIAS dstl_mpi)
  target_link_libraries(dstl_mpi INTERFACE dstl::dstl MPI::MPI_CXX)
endif()
