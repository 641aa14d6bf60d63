#include <cmath>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/permutation.hpp>

#include "support/compare_with_std.hpp"

namespace test {

/// Equal, or for an odd size all but near the end.
inline void nearly_copy(const host_ranges& r) {
  std::copy(r.a, r.a_end, r.b);
  if (r.n % 2 != 0) r.b[r.n - 1 - r.n / 9] += r.n % 4 == 1 ? 10 : -10;
}
constexpr options alike{.prepare = nearly_copy};

inline void nearly_reverse(const host_ranges& r) {
  nearly_copy(r);
  std::reverse(r.b, r.b_end);
}
constexpr options permuted{.prepare = nearly_reverse, .largest = 1024};

inline void sort_tail(const host_ranges& r) {
  std::sort(r.middle, r.a_end);
  if (r.n % 2 != 0) std::reverse(r.middle, r.a_end);
}
constexpr options with_sorted_tail{.prepare = sort_tail};

AS_STD_ON_ALL_LAYOUTS(equal, alike, r.a, r.a_end, r.b)
ALSO_AS_STD(equal_of_two_lengths, equal, alike, r.a, r.a_end, r.b, r.b_end + 1)
AS_STD(mismatch, alike, r.a, r.a_end, r.b, r.b_end, same_tens{})
AS_STD(lexicographical_compare, alike, r.a, r.a_end, r.b, r.b_end + r.n % 3)
AS_STD(is_permutation, permuted, r.a, r.a_end, r.b)
ALSO_AS_STD(is_permutation_by_counting, is_permutation, permuted, r.a, r.a_end, r.b, r.b_end,
            same_tens{})
AS_STD(next_permutation, with_sorted_tail, r.a, r.a_end)
AS_STD(prev_permutation, with_sorted_tail, r.a, r.a_end)

BOOST_AUTO_TEST_CASE(equal_compares_values_across_types_and_spaces) {
  BOOST_TEST(dstl::equal(dstl::vector<int>{1, 2}, std::vector<float>{1, 2}));
  BOOST_TEST(!dstl::equal(dstl::vector<float>{0.1F}, std::vector<double>{0.1}));
  BOOST_TEST(!dstl::equal(std::vector<float>{NAN}, dstl::vector<float>{NAN}));
  BOOST_TEST(dstl::equal(dstl::vector<float>{0.0F}, dstl::vector<float>{-0.0F}));
}

BOOST_AUTO_TEST_CASE(three_way_comparison_gives_an_ordering) {
  const dstl::vector<int> v{1, 2, 3};
  BOOST_TEST(std::is_lt(dstl::lexicographical_compare_three_way(v, dstl::vector<int>{1, 3})));
  BOOST_TEST(std::is_gt(dstl::lexicographical_compare_three_way(v, std::vector<int>{1, 2})));
  BOOST_TEST(std::is_eq(dstl::lexicographical_compare_three_way(v, v)));
}

}  // namespace test
