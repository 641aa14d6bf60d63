// Thrust's searches and comparisons.
#pragma once

#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/thrust/execution_policy.hpp>

namespace dstl::detail::ported {
inline namespace DSTL_PER_COMPILER {

template <class One>
struct search_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            const auto& value) {
    return One{}(where, first, last, ported::plain(value));
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, const auto& value,
                            auto less) {
    return One{}(where, first, last, ported::plain(value), less);
  }
};

/// A binary search for one value, or for each value of a range. `Each` is the type of dstl's
/// algorithm for the second.
template <class One, class Each>
struct vectorised_search_call : search_call<One> {
  using search_call<One>::run;
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto values, iterator auto values_end, iterator auto out,
                            auto... less) {
    return Each{}(where, first, last, values, values_end, out, less...);
  }
};

using equal_range_call = search_call<decltype(dstl::equal_range)>;
using lower_bound_call =
    vectorised_search_call<decltype(dstl::lower_bound), decltype(dstl::lower_bound_each)>;
using upper_bound_call =
    vectorised_search_call<decltype(dstl::upper_bound), decltype(dstl::upper_bound_each)>;
using binary_search_call =
    vectorised_search_call<decltype(dstl::binary_search), decltype(dstl::binary_search_each)>;

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::as_dstl_with_value<decltype(dstl::find)> find{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::find_if)> find_if{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::find_if_not)> find_if_not{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::equal)> equal{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::mismatch)> mismatch{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::lower_bound_call> lower_bound{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::upper_bound_call> upper_bound{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::binary_search_call> binary_search{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::equal_range_call> equal_range{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::is_sorted)> is_sorted{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::is_sorted_until)> is_sorted_until{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::is_partitioned)> is_partitioned{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::partition_point)> partition_point{};

}  // namespace dstl::thrust
