// Thrust's sorts, merges and set operations.
#pragma once

#include <dstl/algorithm/by_key.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/set.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/thrust/execution_policy.hpp>

namespace dstl::detail::ported {
inline namespace DSTL_PER_COMPILER {

/// A set operation on (key, value) tuples that compares only the keys.
template <class Algorithm>
struct set_by_key_call {
  DSTL_EITHER_SIDE
  template <class Less = less<>>
  DSTL_FN static auto run(auto where, iterator auto a, iterator auto a_end, iterator auto b,
                          iterator auto b_end, iterator auto a_values, iterator auto b_values,
                          iterator auto keys_out, iterator auto values_out, Less is_less = {}) {
    const dstl::zip_iterator left(a, a_values);
    const dstl::zip_iterator right(b, b_values);
    const auto end = Algorithm{}(where, left, left + (a_end - a), right, right + (b_end - b),
                                 dstl::zip_iterator(keys_out, values_out),
                                 detail::through(is_less, element_at<0>{}));
    return dstl::make_pair(dstl::get<0>(end.bases()), dstl::get<1>(end.bases()));
  }
};

using set_union_by_key_call = set_by_key_call<decltype(dstl::set_union)>;
using set_difference_by_key_call = set_by_key_call<decltype(dstl::set_difference)>;
using set_symmetric_difference_by_key_call =
    set_by_key_call<decltype(dstl::set_symmetric_difference)>;

/// An intersection takes every value from the first range, so the second range has none.
struct set_intersection_by_key_call {
  DSTL_BODY static auto run(auto where, iterator auto a, iterator auto a_end, iterator auto b,
                            iterator auto b_end, iterator auto a_values, iterator auto keys_out,
                            iterator auto values_out, auto... is_less) {
    const dstl::constant_iterator unused(slot<value_of<decltype(a_values)>>::blank().value);
    return set_by_key_call<decltype(dstl::set_intersection)>::run(
        where, a, a_end, b, b_end, a_values, unused, keys_out, values_out, is_less...);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::sort)> sort{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::stable_sort)> stable_sort{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::sort_by_key)> sort_by_key{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::stable_sort_by_key)> stable_sort_by_key{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::merge)> merge{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::merge_by_key)> merge_by_key{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::set_union)> set_union{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::set_intersection)> set_intersection{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::set_difference)> set_difference{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::set_symmetric_difference)>
    set_symmetric_difference{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::set_union_by_key_call>
    set_union_by_key{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::set_intersection_by_key_call>
    set_intersection_by_key{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::set_difference_by_key_call>
    set_difference_by_key{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::set_symmetric_difference_by_key_call>
    set_symmetric_difference_by_key{};

}  // namespace dstl::thrust
