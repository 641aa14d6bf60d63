# Tests that only a CUDA build can have.
dstl_add_test(cuda_interop interop.cu)
target_link_libraries(cuda_interop PRIVATE CUDA::cublas CUDA::cusparse)
dstl_add_test(cuda_large large.cu)
dstl_add_test(cuda_unchecked unchecked.cu)

# PyTorch builds its extensions with these.
dstl_add_test(cuda_bare_halves ../algorithm/half.cu)
target_compile_definitions(cuda_bare_halves PRIVATE __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
  __CUDA_NO_HALF2_OPERATORS__ __CUDA_NO_BFLOAT16_OPERATORS__ __CUDA_NO_BFLOAT16_CONVERSIONS__)

# Objects from g++ and nvcc in both link orders, and nvcc's options that change code.
dstl_add_test(cuda_nvcc_first mixed.cu mixed_gcc.cpp)
target_compile_options(cuda_nvcc_first PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--default-stream=per-thread>)
set_target_properties(cuda_nvcc_first PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
dstl_add_test(cuda_gcc_first mixed_gcc.cpp mixed.cu)
target_compile_options(cuda_gcc_first PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-G>)

# Relocatable and debug code have other limits on registers, and the last flag changes what compiles.
dstl_add_test(cuda_relocatable ../segmented/sort.cu)
dstl_add_test(cuda_relocatable_debug ../algorithm/find.cu)
set_target_properties(cuda_relocatable cuda_relocatable_debug PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(cuda_relocatable_debug PRIVATE -G)
dstl_add_test(cuda_relaxed_constexpr host_code.cu)
target_compile_options(cuda_relaxed_constexpr PRIVATE --expt-relaxed-constexpr)
dstl_add_test(cuda_debug_code debug_code.cu)
target_compile_options(cuda_debug_code PRIVATE -G)

# Only machine code has its shared memory laid out.
string(REPLACE -virtual "" real_architectures "${CMAKE_CUDA_ARCHITECTURES}")
dstl_add_test(cuda_relocatable_layout shared_layout.cu)
dstl_add_test(cuda_debug_layout shared_layout.cu)
set_target_properties(cuda_relocatable_layout cuda_debug_layout PROPERTIES CUDA_ARCHITECTURES "${real_architectures}")
set_target_properties(cuda_relocatable_layout PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(cuda_debug_layout PRIVATE -G)

if(CMAKE_CUDA_COMPILER_ID STREQUAL NVIDIA)
  add_test(NAME cuda_whole_loads_compiles COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -arch=sm_90 -ptx
    -I${PROJECT_SOURCE_DIR}/include -o whole_loads.ptx ${CMAKE_CURRENT_SOURCE_DIR}/whole_loads.cu)
  add_test(NAME cuda_whole_loads COMMAND ${CMAKE_COMMAND} -E cat whole_loads.ptx)
  set_tests_properties(cuda_whole_loads_compiles PROPERTIES FIXTURES_SETUP whole_loads)
  # Wider loads must be found in the same form, or a change in nvcc's spelling would pass unseen.
  set_tests_properties(cuda_whole_loads PROPERTIES FIXTURES_REQUIRED whole_loads
    PASS_REGULAR_EXPRESSION "ld[.]global[.a-z0-9]*[.][ubf]32.*ld[.]global[.a-z0-9]*[.][ubf]64"
    FAIL_REGULAR_EXPRESSION "ld[.]global[.a-z0-9]*[.][ub]8")
endif()

# The first library exports its copy of dstl, and the second hides it.
foreach(library IN ITEMS first second)
  add_library(${library}_library SHARED library.cu)
  target_link_libraries(${library}_library PRIVATE dstl::dstl)
  target_compile_definitions(${library}_library PRIVATE DSTL_CHECKED SUM_OF_TWOS=sum_in_${library}_library)
endforeach()
set_target_properties(second_library PROPERTIES CUDA_VISIBILITY_PRESET hidden)

dstl_add_program(lifetime lifetime.cu)
target_link_libraries(lifetime PRIVATE test_main first_library second_library)
target_compile_definitions(lifetime PRIVATE DSTL_CHECKED)
foreach(case IN ITEMS containers_outlive_main a_reset_between_two_uses a_reset_loses_no_memory
    a_function_faults
    a_bad_index_in_a_kernel a_stale_view a_stale_graph a_block_that_is_too_small
    a_block_with_threads_that_returned a_warp_with_threads_that_returned no_room_for_scratch two_shared_libraries)
  add_test(NAME cuda_${case} COMMAND lifetime --run_test=${case})
  set_tests_properties(cuda_${case} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(cuda_a_reset_loses_no_memory cuda_no_room_for_scratch cuda_large cuda_unchecked
  PROPERTIES RUN_SERIAL ON)
set_tests_properties(cuda_a_stale_view cuda_a_stale_graph PROPERTIES PASS_REGULAR_EXPRESSION "has since grown")
set_tests_properties(cuda_a_block_that_is_too_small PROPERTIES PASS_REGULAR_EXPRESSION "a block of 128 threads")
set_tests_properties(cuda_a_block_with_threads_that_returned cuda_a_warp_with_threads_that_returned
  PROPERTIES PASS_REGULAR_EXPRESSION "some have returned")
set_tests_properties(cuda_a_bad_index_in_a_kernel PROPERTIES
  PASS_REGULAR_EXPRESSION "index 7 is out of range for extent 3")
