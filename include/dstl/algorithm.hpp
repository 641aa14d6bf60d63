// The algorithms of <algorithm>, and a few more.
#pragma once

#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/by_key.hpp>
#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/heap.hpp>
#include <dstl/algorithm/masked.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/algorithm/permutation.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/replace.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/search.hpp>
#include <dstl/algorithm/set.hpp>
#include <dstl/algorithm/shuffle.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
