find_path(DSTL_BOOST_INCLUDE_DIR boost/test/included/unit_test.hpp REQUIRED)

# Boost.Test's header-only runner is slow to compile, so every test shares one copy.
add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC dstl::dstl)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_main SYSTEM PUBLIC ${DSTL_BOOST_INCLUDE_DIR})

if(dstl_backend STREQUAL host)
  target_compile_definitions(test_main PUBLIC DSTL_SCRAMBLE)
endif()

function(dstl_add_test name)
  dstl_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_main)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS suite
    ENVIRONMENT "ASAN_OPTIONS=allocator_may_return_null=1;TSAN_OPTIONS=allocator_may_return_null=1")
endfunction()

foreach(folder IN ITEMS algorithm execution segmented sparse container iterator memory runtime io ecuda doc)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cu)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    dstl_add_test(${folder}_${stem} ${source})
  endforeach()
endforeach()

if(TARGET dstl::mpi)
  add_subdirectory(mpi)
endif()
add_subdirectory(misuse)
if(dstl_backend STREQUAL cuda)
  add_subdirectory(cuda)
  add_subdirectory(benchmark EXCLUDE_FROM_ALL)
else()
  dstl_add_test(host_allocation_failure host/allocation_failure.cpp)
endif()
