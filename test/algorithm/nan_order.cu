// Under `less` and `greater`, NaNs go to the ends in every ordered call, at any depth.
#include <cmath>

#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/by_key.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/inline_array.hpp>
#include <dstl/ranges.hpp>
#include <dstl/segmented.hpp>

#include "support/common.hpp"

namespace test::nans {

using scored = dstl::pair<float, int>;

/// Scores that rise with the second member, but for every hundredth, which is a NaN.
std::vector<scored> shuffled_scores(int n) {
  std::vector<scored> all(n);
  for (int i = 0; i < n; ++i)
    all[i] = {i < n - n / 100 ? std::floor(static_cast<float>(i) / 3) : NAN, i};
  std::shuffle(all.begin(), all.end(), std::minstd_rand(1));
  return all;
}

template <class Range>
bool counts_up(const Range& range) {
  int next = 0;
  return std::ranges::all_of(dstl::to_host(range),
                             [&](scored each) { return each.second == next++; });
}

BOOST_AUTO_TEST_CASE(pairs_keep_their_nans_at_the_end) {
  std::vector<scored> on_host = shuffled_scores(dstl::is_simulator ? 10'000 : 100'000);
  dstl::vector<scored> v = on_host;
  BOOST_TEST((*dstl::max_element(v)).get().second == std::ssize(v) - 1);
  dstl::sort(v);
  dstl::sort(on_host);
  BOOST_TEST(counts_up(v));
  BOOST_TEST(counts_up(on_host));
  BOOST_TEST(dstl::is_sorted(v));
  BOOST_TEST((dstl::lower_bound(v, scored{NAN, 0}) - v.begin()) == std::ssize(v) / 100 * 99);

  dstl::sort(v, std::greater<>{});
  BOOST_TEST(counts_up(v | dstl::views::reverse));
}

BOOST_AUTO_TEST_CASE(segments_of_pairs_do_too) {
  dstl::vector<scored> v = shuffled_scores(500);
  dstl::segmented::sort(v | dstl::views::chunk(500));
  BOOST_TEST(counts_up(v));
}

BOOST_AUTO_TEST_CASE(arrays_compare_member_by_member) {
  using two = dstl::inline_array<double, 2>;
  const dstl::vector<two> v{{1, NAN}, {NAN, 0}, {1, 2}, {-NAN, 5}, {0, 9}};
  dstl::vector<int> order(5);
  dstl::argsort(v, order);
  BOOST_TEST(holds(order, {3, 4, 2, 0, 1}));
}

BOOST_AUTO_TEST_CASE(a_merge_keeps_the_order_of_a_sort) {
  const dstl::vector<float> a{-NAN, 1, 4, NAN};
  const dstl::vector<double> b{0, 2, 5, NAN};
  const dstl::vector<int> numbers{0, 1, 2, 3, 4, 5, 6, 7};
  dstl::vector<double> keys(8);
  dstl::vector<int> values(8);
  dstl::merge_by_key(a, b, numbers.first(4), numbers.last(4), keys, values);
  BOOST_TEST(holds(values, {0, 4, 1, 5, 2, 6, 3, 7}));
  BOOST_TEST((dstl::upper_bound(keys, 100) - keys.begin()) == 6);
  BOOST_TEST(!dstl::is_sorted(dstl::vector<float>{1, NAN, 2}));
}

BOOST_AUTO_TEST_CASE(a_projection_to_a_float_does_too) {
  const dstl::vector<scored> a{{1, 0}, {NAN, 3}};
  const dstl::vector<scored> b{{2, 1}, {3, 2}};
  dstl::vector<scored> out(4);
  dstl::ranges::merge(a, b, out.begin(), {}, &scored::first, &scored::first);
  BOOST_TEST(counts_up(out));
  BOOST_TEST((dstl::ranges::upper_bound(out, 7.0F, {}, &scored::first) - out.begin()) == 3);
}

BOOST_AUTO_TEST_CASE(equal_keys_keep_their_values_in_one_order) {
  dstl::vector<int> keys(17, 1);
  dstl::vector<int> values = dstl::views::iota(0, 17);
  dstl::sort_by_key(keys, values);
  BOOST_TEST(dstl::is_sorted(values));
}

}  // namespace test::nans
