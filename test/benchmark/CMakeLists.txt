file(GLOB sources CONFIGURE_DEPENDS *.cu)
dstl_add_program(benchmark ${sources})
target_compile_options(benchmark PRIVATE -O3)
