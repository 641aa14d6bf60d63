find_program(DSTL_GDB NAMES gdb cuda-gdb)
find_program(DSTL_PYTHON python3)
if(NOT DSTL_GDB OR NOT DSTL_PYTHON)
  add_test(NAME debugger COMMAND ${CMAKE_COMMAND} -E echo "It needs gdb and python3.")
  set_tests_properties(debugger PROPERTIES SKIP_REGULAR_EXPRESSION needs)
  return()
endif()

# The sanitizers would only slow its build.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")

function(check_printing test command name)
  dstl_add_program(debugger_${name} ${name}.cu)
  target_compile_options(debugger_${name} PRIVATE -g -O0)
  add_test(NAME ${test} COMMAND ${DSTL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${DSTL_GDB} ${command}
    ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu $<TARGET_FILE:debugger_${name}>)
  set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "There is no usable GPU")
endfunction()

if(dstl_backend STREQUAL cuda)
  check_printing(debugger print shapes)
  check_printing(debugger_on_gpu dstl-print printed)
else()
  check_printing(debugger print printed)
endif()
