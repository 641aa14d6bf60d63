#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/set.hpp>

#include "support/compare_with_std.hpp"

namespace test {

/// In order of tens alone, so that equivalent elements can be told apart.
inline void sort_by_tens(const host_ranges& r) {
  std::stable_sort(r.a, r.a_end, by_tens{});
  std::stable_sort(r.b, r.b_end, by_tens{});
}
inline void sort_both_parts(const host_ranges& r) {
  std::stable_sort(r.a, r.middle, by_tens{});
  std::stable_sort(r.middle, r.a_end, by_tens{});
}
inline void nearly_a_subset(const host_ranges& r) {
  std::copy(r.a, r.a_end, r.b);
  if (r.n % 2 != 0) r.b[0] = -1;
  std::sort(r.a, r.a_end);
  std::sort(r.b, r.b + r.n / 2);
}
inline void odd_first(const host_ranges& r) { std::partition(r.a, r.a_end, is_odd{}); }
constexpr options with_ties{.prepare = sort_by_tens};
constexpr options in_two_runs{.prepare = sort_both_parts};
constexpr options some_subsets{.prepare = nearly_a_subset};
constexpr options partitioned{.prepare = odd_first};

AS_STD_ON_ALL_LAYOUTS(merge, with_ties, r.a, r.a_end, r.b, r.b + r.n / 2, r.out, by_tens{})
AS_STD_ON_ALL_LAYOUTS(inplace_merge, in_two_runs, r.a, r.middle, r.a_end, by_tens{})
AS_STD(includes, some_subsets, r.a, r.a_end, r.b, r.b + r.n / 2)
AS_STD(set_union, with_ties, r.a, r.a_end, r.b, r.b_end, r.out, by_tens{})
AS_STD(set_intersection, with_ties, r.middle, r.a_end, r.b, r.b_end, r.out, by_tens{})
AS_STD(set_difference, sorted, r.a, r.a_end, r.b, r.b_end, r.out)
AS_STD(set_symmetric_difference, with_ties, r.a, r.a_end, r.b, r.b + r.n / 2, r.out, by_tens{})
AS_STD(lower_bound, sorted, r.a, r.a_end, 50)
AS_STD(upper_bound, sorted, r.a, r.a_end, 50)
AS_STD(equal_range, with_ties, r.a, r.a_end, 50, by_tens{})
AS_STD(binary_search, sorted, r.a, r.a_end, 50)
AS_STD(partition_point, partitioned, r.a, r.a_end, is_odd{})

BOOST_AUTO_TEST_CASE(merge_takes_any_elements) {
  auto a = random_values<twelve_bytes>(5000);
  auto b = random_values<twelve_bytes>(3001);
  std::sort(a.begin(), a.end());
  std::sort(b.begin(), b.end());
  std::vector<twelve_bytes> expected;
  std::vector<twelve_bytes> actual;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected));
  dstl::merge(dstl::vector(a), b, std::back_inserter(actual));
  BOOST_TEST(same(actual, expected));
}

}  // namespace test
