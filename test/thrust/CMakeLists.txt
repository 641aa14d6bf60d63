# The same programs, built against dstl::thrust and against the real Thrust. Without nvcc, the real
# Thrust runs on its CPP device system.
find_program(DSTL_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin)
if(DSTL_NVCC)
  file(REAL_PATH ${DSTL_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH bin)
endif()
find_path(DSTL_THRUST_INCLUDE_DIR thrust/iterator/offset_iterator.h  # New in Thrust 3.
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${bin}/../include PATH_SUFFIXES cccl)
if(NOT DSTL_THRUST_INCLUDE_DIR OR DSTL_CHECK_ALL)  # DSTL_CHECK_ALL would give Thrust CUDA's keywords.
  message(STATUS "dstl: the comparison with Thrust 3 is skipped")
  return()
endif()

dstl_add_test(thrust_compare compare.cu with_dstl.cu with_thrust.cu)
if(NOT dstl_backend STREQUAL cuda)
  target_include_directories(thrust_compare SYSTEM PRIVATE ${DSTL_THRUST_INCLUDE_DIR} ${DSTL_THRUST_INCLUDE_DIR}/..)
  target_compile_definitions(thrust_compare PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
endif()
if(dstl_backend STREQUAL host OR DSTL_LONG_TESTS)
  target_compile_definitions(thrust_compare PRIVATE DSTL_THRUST_EVERY_ALGORITHM)
endif()
if(DSTL_LONG_TESTS)
  target_compile_definitions(thrust_compare PRIVATE DSTL_THRUST_HOST_VECTORS)
  add_dependencies(long_tests thrust_compare)
endif()
