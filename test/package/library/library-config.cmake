include(CMakeFindDependencyMacro)
find_dependency(dstl)
include(${CMAKE_CURRENT_LIST_DIR}/library-targets.cmake)
