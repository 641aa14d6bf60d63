// Provides dstl's versions of the `std::ranges` algorithms, all the views, and `to`.
#pragma once

#include <dstl/iterator.hpp>
#include <dstl/ranges/algorithm.hpp>
#include <dstl/ranges/filter.hpp>
#include <dstl/ranges/to.hpp>
#include <dstl/segmented/segments.hpp>
