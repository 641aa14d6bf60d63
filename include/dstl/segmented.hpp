// Provides algorithms that run separately on each row, column, lane or segment of their input.
#pragma once

#include <dstl/segmented/for_each.hpp>
#include <dstl/segmented/rank.hpp>
#include <dstl/segmented/reduce.hpp>
#include <dstl/segmented/scan.hpp>
#include <dstl/segmented/segments.hpp>
#include <dstl/segmented/sort.hpp>
#include <dstl/segmented/top_k.hpp>
