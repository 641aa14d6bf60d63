#include <dstl/algorithm/reduce.hpp>

#include "mixed.hpp"

padded grown_by_gcc(const std::vector<double>& values) { return grown(values); }

int reduce_by_gcc(const padded& m) { return dstl::reduce(dstl::host, m); }
