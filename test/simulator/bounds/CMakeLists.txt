# Each case writes one element too far, and AddressSanitizer must stop it.
if(DSTL_SANITIZE MATCHES address)
  dstl_add_program(out_of_bounds out_of_bounds.cu)
  foreach(memory IN ITEMS global shared dynamic local freed)
    add_test(NAME simulator_bounds_${memory} COMMAND sh -c "$<TARGET_FILE:out_of_bounds> ${memory}; true")
    set_tests_properties(simulator_bounds_${memory} PROPERTIES
      PASS_REGULAR_EXPRESSION "AddressSanitizer: ([a-z]*-buffer-overflow|heap-use-after-free|use-after-poison).*write_at")
  endforeach()
endif()
