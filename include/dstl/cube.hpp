// Provides the three-dimensional containers `dstl::cube` and `dstl::host_cube`.
#pragma once

#include <dstl/tensor.hpp>
