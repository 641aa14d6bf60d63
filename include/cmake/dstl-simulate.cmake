# Defines dstl_simulate. The including file must set dstl_include_dir to the directory that holds the headers.

set_property(GLOBAL PROPERTY DSTL_INCLUDE_DIR "${dstl_include_dir}")

# Links a target and its users to libraries. This works whichever form of target_link_libraries the project uses.
function(dstl_link_to target)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${ARGN})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${ARGN})
endfunction()

# dstl_simulate(TARGET [NO_CHECKS])
#
# Builds the .cu files of a program or library for the simulator, with the C++ compiler, whatever DSTL_BACKEND says. Unless
# NO_CHECKS is given, the program checks each memory access as it runs.
function(dstl_simulate target)
  cmake_parse_arguments(PARSE_ARGV 1 given NO_CHECKS "" "")
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "dstl_simulate takes a target and optionally NO_CHECKS, but not ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles" OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "dstl_simulate needs Linux, and a Ninja or Makefile generator")
  endif()
  get_target_property(is_done ${target} DSTL_IS_SIMULATED)
  if(is_done)
    return()
  endif()
  get_property(include GLOBAL PROPERTY DSTL_INCLUDE_DIR)
  find_package(Boost 1.69 CONFIG REQUIRED COMPONENTS context QUIET)
  find_package(Threads REQUIRED QUIET)
  find_program(DSTL_PYTHON python3 REQUIRED)

  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "[.]cu$")
  list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
  set_target_properties(${target} PROPERTIES DSTL_IS_SIMULATED TRUE
    CXX_COMPILER_LAUNCHER "${DSTL_PYTHON};${include}/dstl_simulator/rewrite.py" CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} BEFORE PRIVATE "${include}" "${include}/dstl_simulator/cuda")
  target_compile_definitions(${target} PRIVATE DSTL_BACKEND_SIMULATOR)
  target_compile_features(${target} PRIVATE cxx_std_20)
  # CUDA programs have `#pragma unroll`, update volatile variables, and read one type through a pointer to another.
  target_compile_options(${target} PRIVATE -Wno-unknown-pragmas -fno-strict-aliasing
    $<IF:$<CXX_COMPILER_ID:GNU>,-Wno-volatile,-Wno-deprecated-volatile>)
  dstl_link_to(${target} Boost::context Threads::Threads)
  if(given_NO_CHECKS)
    return()
  endif()

  get_target_property(type ${target} TYPE)
  if(type MATCHES "SHARED|MODULE")
    message(FATAL_ERROR "dstl_simulate cannot check the shared library ${target}; make it static, or pass NO_CHECKS")
  endif()
  if(NOT TARGET dstl_checks)
    # libbacktrace comes with g++, in a folder of its own.
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-libgcc-file-name
      OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
    get_filename_component(gcc_folder "${libgcc}" DIRECTORY)
    find_library(DSTL_BACKTRACE_LIBRARY backtrace HINTS "${gcc_folder}" REQUIRED)
    find_path(DSTL_BACKTRACE_INCLUDE_DIR backtrace.h HINTS "${gcc_folder}/include" REQUIRED)
    add_library(dstl_checks STATIC EXCLUDE_FROM_ALL "${include}/dstl_simulator/checks/checks.cpp")
    target_include_directories(dstl_checks PRIVATE "${include}")
    target_compile_definitions(dstl_checks PRIVATE DSTL_BACKEND_SIMULATOR)
    target_compile_features(dstl_checks PRIVATE cxx_std_20)
    target_compile_options(dstl_checks PRIVATE -O2 -fno-omit-frame-pointer "-idirafter${DSTL_BACKTRACE_INCLUDE_DIR}")
    target_link_libraries(dstl_checks PRIVATE Boost::context "${DSTL_BACKTRACE_LIBRARY}")
    target_link_options(dstl_checks INTERFACE
      LINKER:--wrap=main,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=malloc,--wrap=_Znwm,--wrap=_Znam
      LINKER:--wrap=free,--wrap=_ZdaPv,--wrap=_ZdlPvm)
  endif()
  dstl_link_to(${target} dstl_checks)
  target_compile_definitions(${target} PRIVATE DSTL_CHECKED DSTL_SIMULATOR_CHECKS)
  # Light optimisation keeps variables in registers, as on a GPU. The options after it keep each access in the source
  # as one instruction, of its full width and in its own place, so that the lanes of a warp can be matched up.
  target_compile_options(${target} PRIVATE
    -fsanitize=thread,alignment -gdwarf-4 -g1 -fno-omit-frame-pointer -U_FORTIFY_SOURCE -O1)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -fno-tree-sra -fno-thread-jumps -fno-tree-ch -fno-reorder-blocks
      -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
      -Wno-tsan -Wno-dangling-pointer -Wno-maybe-uninitialized
      --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0)
  else()
    target_compile_options(${target} PRIVATE -fno-unroll-loops -fno-optimize-sibling-calls
      "SHELL:-mllvm -tsan-distinguish-volatile" "SHELL:-mllvm -tsan-instrument-read-before-write"
      "SHELL:-mllvm -tsan-instrument-func-entry-exit=0")
  endif()
endfunction()
