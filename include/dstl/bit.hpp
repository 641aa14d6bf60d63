// Provides `dstl::popcount` and the other functions of `<bit>`, for kernels and for the host.
#pragma once

#include <dstl/utility/bit.hpp>
