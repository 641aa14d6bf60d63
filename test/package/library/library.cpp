#include <dstl/vector.hpp>

dstl::vector<int> first_three() { return {1, 2, 3}; }
