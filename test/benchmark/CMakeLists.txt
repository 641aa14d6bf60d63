file(GLOB sources CONFIGURE_DEPENDS *.cu)
list(FILTER sources EXCLUDE REGEX "/(mpi|main).cu$")
add_library(benchmark_main OBJECT main.cu)
target_link_libraries(benchmark_main PUBLIC dstl::dstl)
target_compile_options(benchmark_main PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O3>)

dstl_add_program(benchmark ${sources})
target_link_libraries(benchmark PRIVATE benchmark_main CUDA::cublas CUDA::cusparse)
target_compile_definitions(benchmark PRIVATE $<$<CONFIG:Debug>:DSTL_SWEEP_TYPES=double>)

if(TARGET dstl::mpi)
  dstl_add_program(benchmark_mpi mpi.cu)
  target_link_libraries(benchmark_mpi PRIVATE benchmark_main dstl::mpi)
endif()
