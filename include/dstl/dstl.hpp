// Includes the whole library, except for four headers that are slow to compile or need other
// libraries. Include those yourself if you need them: <dstl/complex.hpp>, <dstl/half.hpp>,
// <dstl/matrix_market.hpp> and <dstl/mpi.hpp>.
#pragma once

#include <dstl/algorithm.hpp>
#include <dstl/array.hpp>
#include <dstl/atomic.hpp>
#include <dstl/bit.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/cube.hpp>
#include <dstl/dynamic_bitset.hpp>
#include <dstl/flat_map.hpp>
#include <dstl/flat_set.hpp>
#include <dstl/functional.hpp>
#include <dstl/graph.hpp>
#include <dstl/inline_array.hpp>
#include <dstl/iterator.hpp>
#include <dstl/join.hpp>
#include <dstl/launch.hpp>
#include <dstl/matrix.hpp>
#include <dstl/memory.hpp>
#include <dstl/numeric.hpp>
#include <dstl/ragged_vector.hpp>
#include <dstl/random.hpp>
#include <dstl/ranges.hpp>
#include <dstl/runtime.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>
#include <dstl/soa_vector.hpp>
#include <dstl/sparse.hpp>
#include <dstl/string.hpp>
#include <dstl/string_view.hpp>
#include <dstl/team.hpp>
#include <dstl/unordered_map.hpp>
#include <dstl/unordered_set.hpp>
#include <dstl/vector.hpp>
#include <dstl/version.hpp>
#include <dstl/view.hpp>
