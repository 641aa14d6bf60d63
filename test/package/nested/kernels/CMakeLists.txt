enable_language(CUDA)
find_package(dstl REQUIRED)

# The name of a user's target is free to be dstl.
add_library(dstl STATIC ../../library/library.cpp)
set_source_files_properties(../../library/library.cpp PROPERTIES LANGUAGE CUDA)
target_link_libraries(dstl PUBLIC dstl::dstl)
