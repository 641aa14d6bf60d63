file(GLOB sources CONFIGURE_DEPENDS *.cu)
list(FILTER sources EXCLUDE REGEX "/(mpi|main|pytorch|simulator).cu$")
add_library(benchmark_main OBJECT main.cu)
target_link_libraries(benchmark_main PUBLIC dstl::dstl)
target_compile_options(benchmark_main PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O3>)

set(DSTL_PEER_INCLUDE "" CACHE PATH "The benchmark's CUB and Thrust, if not the toolkit's")
target_include_directories(benchmark_main BEFORE PUBLIC ${DSTL_PEER_INCLUDE})

dstl_add_program(benchmark ${sources})
target_link_libraries(benchmark PRIVATE benchmark_main CUDA::cublas CUDA::curand CUDA::cusparse)
target_compile_definitions(benchmark PRIVATE $<$<CONFIG:Debug>:DSTL_SWEEP_TYPES=double>)

if(TARGET dstl::mpi)
  dstl_add_program(benchmark_mpi mpi.cu)
  target_link_libraries(benchmark_mpi PRIVATE benchmark_main dstl::mpi)
endif()
