// Provides the two-dimensional containers `dstl::matrix` and `dstl::host_matrix`.
#pragma once

#include <dstl/tensor.hpp>
