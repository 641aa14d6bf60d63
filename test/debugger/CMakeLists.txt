find_program(DSTL_GDB gdb)
find_program(DSTL_PYTHON python3)
set(name printed)
if(dstl_backend STREQUAL cuda)
  set(name on_gpu)
endif()

if(NOT DSTL_GDB OR NOT DSTL_PYTHON)
  add_test(NAME debugger COMMAND ${CMAKE_COMMAND} -E echo "It needs gdb and python3.")
  set_tests_properties(debugger PROPERTIES SKIP_REGULAR_EXPRESSION needs)
  return()
endif()

# The sanitizers would only slow its build.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
dstl_add_program(debugger_${name} ${name}.cu)
target_compile_options(debugger_${name} PRIVATE -g -O0)
add_test(NAME debugger COMMAND ${DSTL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check.py
  ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu $<TARGET_FILE:debugger_${name}>)
