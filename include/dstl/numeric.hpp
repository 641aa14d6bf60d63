// Provides dstl's versions of the algorithms in <numeric>, and some related ones.
#pragma once

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/histogram.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/algorithm/scalar.hpp>
#include <dstl/algorithm/scan.hpp>
#include <dstl/algorithm/scan_by_key.hpp>
#include <dstl/algorithm/scatter_reduce.hpp>
