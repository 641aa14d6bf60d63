// What a user's function gets, which is the same on every back end.
#include <cmath>

#include <dstl/algorithm.hpp>
#include <dstl/iterator.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(a_reference_is_to_the_element_itself) {
  const dstl::vector<int> v(5000);
  dstl::vector<index> positions(v.size());
  const int* first = v.data();
  const auto position = [first] DSTL_FN(const int& x) -> index { return &x - first; };
  dstl::transform(v, positions, position);
  BOOST_TEST(dstl::equal(positions, dstl::views::iota(index{0}, index{5000})));
  BOOST_TEST(dstl::reduce(v | dstl::views::transform(position)) == 5000 * 4999 / 2);
  dstl::segmented::transform_reduce(dstl::segments(v, std::vector{2, 5}), positions, index{0},
                                    std::plus<>{}, position);
  BOOST_TEST(positions[0] == 9);
}

struct pixel {
  int x;
  int y;
};

BOOST_AUTO_TEST_CASE(an_arrow_reads_and_writes_from_the_host) {
  dstl::vector<pixel> v{{1, 2}, {3, 4}};
  const auto second = v.begin() + 1;
  second->y += 5;
  std::swap(second->x, second->y);
  const int x = (v.cbegin() + 1)->x;
  const int y = v.rbegin()->y;
  BOOST_TEST(x == 9);
  BOOST_TEST(y == 3);
  pitched_matrix<pixel> m(2, 3, pixel{1, 2});
  (m.begin() + 4)->y = 7;
  BOOST_TEST(m(1, 1).get().y == 7);
}

BOOST_AUTO_TEST_CASE(an_operator_gets_elements_unconverted) {
  const dstl::matrix<float> v(1, 4000, 1.5F);
  dstl::vector<int> out(v.size());
  BOOST_TEST(dstl::reduce(v, 0, floats_count_tenfold{}) == 60'000);
  dstl::inclusive_scan(v, out, floats_count_tenfold{}, 0);
  BOOST_TEST(out.back() == 60'000);
  dstl::exclusive_scan(v, out, 0, floats_count_tenfold{});
  BOOST_TEST(out.back() == 59'985);
  dstl::segmented::reduce(v.rows(), out, 0, floats_count_tenfold{});
  BOOST_TEST(out.front() == 60'000);
  dstl::segmented::exclusive_scan(v.rows(), out, 0, floats_count_tenfold{});
  BOOST_TEST(out.back() == 59'985);
  BOOST_TEST(dstl::reduce(v, 0) == 4000);
}

/// Adds positive numbers. It marks that it was called, and whether it got any other.
struct watched_sum {
  int* marks;
  DSTL_FN int operator()(int a, int b) const {
    marks[a > 0 && b > 0 ? 0 : 1] = 1;
    return a + b;
  }
};

BOOST_AUTO_TEST_CASE(an_operator_sees_nothing_but_the_elements) {
  dstl::vector<int> marks(2);
  const watched_sum sum{marks.data()};
  dstl::vector<int> one{5};
  dstl::vector<int> out(1);
  dstl::inclusive_scan(one, out, sum);
  dstl::exclusive_scan(one, out, 1, sum);
  dstl::reduce_by_key(one, one, dstl::discard_iterator(), out, std::equal_to<>{}, sum);
  BOOST_TEST(holds(marks, {0, 0}));

  dstl::vector<int> values(9000, -1);
  dstl::fill(values.begin() + 40, values.begin() + 8000, 1);
  const dstl::vector<int> offsets{40, 41, 41, 8000};
  dstl::segmented::exclusive_scan(dstl::segments(values, offsets), values, 1, sum);
  dstl::segmented::inclusive_scan(dstl::segments(values, offsets), values, sum);
  BOOST_TEST(holds(marks, {1, 0}));
}

struct counts_assignments {
  int value = 0;
  counts_assignments() = default;
  counts_assignments(const counts_assignments&) = default;
  ~counts_assignments() = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  DSTL_FN counts_assignments& operator=(const counts_assignments& /*other*/) {
    return ++value, *this;
  }
};

BOOST_AUTO_TEST_CASE(device_elements_are_copied_and_never_assigned) {
  dstl::vector<counts_assignments> v(3);
  counts_assignments seven;
  seven.value = 7;
  dstl::fill(v, seven);
  BOOST_TEST(v[2].get().value == 7);
}

struct by_magnitude {
  DSTL_FN bool operator()(float a, float b) const { return fabsf(a) < fabsf(b); }
};

BOOST_AUTO_TEST_CASE(nans_affect_extremes_as_in_the_sequential_loop) {
  for (const index n : {2, 3, 5, 9, 40, 9000}) {
    for (unsigned seed = 0; seed < 12; ++seed) {
      auto host = random_values<float>(n, seed % 2 == 0 ? 5 : 3000, seed);
      std::replace(host.begin(), host.end(), 2.0F, NAN);
      index least = 0;
      index greatest = 0;
      for (index i = 1; i < n; ++i) {
        if (by_magnitude{}(host[i], host[least])) least = i;
        if (!by_magnitude{}(host[i], host[greatest])) greatest = i;
      }
      const dstl::vector<float> v(host);
      const auto found = dstl::minmax_element(v, by_magnitude{});
      BOOST_TEST((found.first - v.begin()) == least);
      BOOST_TEST((found.second - v.begin()) == greatest, n << " elements from seed " << seed);
    }
  }
}

BOOST_AUTO_TEST_CASE(floating_point_totals_repeat_their_bits) {
  auto host = random_values<double>(many(), 1'000'000);
  for (double& x : host) x /= 7;
  const dstl::vector<double> values(host);
  const dstl::vector<int> keys(host.size());
  dstl::vector<double> totals(dstl::is_simulator || is_small_run() ? 3 : 100);
  dstl::vector<double> first_scan(host.size());
  dstl::vector<double> scan(host.size());
  dstl::inclusive_scan(values, first_scan);
  for (auto total = totals.begin(); total != totals.end(); ++total) {
    dstl::reduce_by_key(keys, values, dstl::discard_iterator(), total);
    dstl::inclusive_scan(values, scan);
    BOOST_CHECK(scan == first_scan);
  }
  BOOST_TEST(dstl::contains_only(totals, totals[0].get()));
}

BOOST_AUTO_TEST_CASE(a_host_range_gets_one_call_for_each_element) {
  int calls = 0;
  std::vector<int> two(2);
  dstl::copy_if(std::vector{1, 2, 3, 4, 5, 6}, two, [&](int) { return ++calls <= 2; });
  BOOST_TEST(holds(two, {1, 2}));
  BOOST_TEST(calls == 6);
}

}  // namespace test
