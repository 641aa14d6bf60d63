dstl_add_program(mpi_test mpi.cu)
target_link_libraries(mpi_test PRIVATE test_main dstl::mpi)

# Open MPI on one machine, over shared memory. It keeps some allocations until exit.
set(environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_mpi_yield_when_idle=1 ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1)
foreach(ranks RANGE 1 4)
  add_test(NAME mpi_on_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_test>)
  set_tests_properties(mpi_on_${ranks} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 300 PROCESSORS ${ranks})
endforeach()
