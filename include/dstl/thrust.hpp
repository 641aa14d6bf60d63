// Provides Thrust's interface in the namespace `dstl::thrust`. To port a Thrust program, include
// this header in place of Thrust's, and replace `thrust::` with `dstl::thrust::`.
#pragma once

#include <dstl/thrust/execution_policy.hpp>
#include <dstl/thrust/functional.hpp>
#include <dstl/thrust/gather.hpp>
#include <dstl/thrust/iterator.hpp>
#include <dstl/thrust/iterator_facade.hpp>
#include <dstl/thrust/keywords.hpp>
#include <dstl/thrust/memory.hpp>
#include <dstl/thrust/placeholders.hpp>
#include <dstl/thrust/random.hpp>
#include <dstl/thrust/reduce.hpp>
#include <dstl/thrust/remove.hpp>
#include <dstl/thrust/scan.hpp>
#include <dstl/thrust/search.hpp>
#include <dstl/thrust/sort.hpp>
#include <dstl/thrust/transform.hpp>
#include <dstl/thrust/utility.hpp>
#include <dstl/thrust/vector.hpp>
