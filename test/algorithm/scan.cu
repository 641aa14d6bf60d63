#include <cmath>

#include <dstl/algorithm/histogram.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/algorithm/scan.hpp>

#include "support/compare_with_std.hpp"

namespace test {

AS_STD_ON_ALL_LAYOUTS(inclusive_scan, plain, r.a, r.a_end, r.out)
ALSO_AS_STD(scan_that_does_not_commute, inclusive_scan, plain, r.a, r.a_end, r.a,
            last_multiple_of_97{}, -1)
AS_STD(exclusive_scan, plain, r.a, r.a_end, r.a, index{5})
AS_STD(transform_inclusive_scan, plain, r.a, r.a_end, r.out, std::plus<>{}, squared{})
AS_STD(transform_exclusive_scan, plain, r.a, r.a_end, r.out, 5, std::plus<>{}, squared{})
AS_STD(partial_sum, plain, r.a, r.a_end, r.out)
ALSO_AS_STD(strict_partial_sum, partial_sum, plain, r.a, r.a_end, r.a, mix{})
AS_STD_ON_ALL_LAYOUTS(adjacent_difference, plain, r.a, r.a_end, r.out)
ALSO_AS_STD(adjacent_difference_in_place, adjacent_difference, plain, r.a, r.a_end, r.a, mix{})

struct reduce_by_key_call {
  static std::pair<int*, int*> expected(const host_ranges& r) {
    index runs = 0;
    for (index i = 0; i < r.n; ++i) {
      if (i == 0 || !same_tens{}(r.a[i - 1], r.a[i])) {
        r.out[runs] = r.a[i];
        r.out[r.n + runs++] = 0;
      }
      r.out[r.n + runs - 1] += r.b[i];
    }
    return {r.out + runs, r.out + r.n + runs};
  }
  DSTL_EITHER_SIDE
  template <class I, class... Executor>
  DSTL_FN static auto actual(const ranges<I>& r, Executor... executor) {
    return dstl::reduce_by_key(executor..., r.a, r.a_end, r.b, r.out, r.out + r.n, same_tens{});
  }
};
inline void sort_front(const host_ranges& r) { std::sort(r.a, r.middle); }
BOOST_AUTO_TEST_CASE(reduce_by_key_totals_each_run) {
  compare_with_std<reduce_by_key_call>({.prepare = sort_front});
}

template <class Key, class Value, class Op>
void check_runs(index n, int longest, Op op) {
  const auto values = random_values<Value>(n);
  std::vector<Key> keys;
  std::vector<Key> firsts;
  std::vector<Value> totals;
  std::minstd_rand engine(longest);
  while (std::ssize(keys) < n) {
    // A negative `longest` makes every run that long.
    const index length = longest < 0 ? -longest : 1 + static_cast<index>(engine() % longest);
    const auto first = values.begin() + std::ssize(keys);
    firsts.emplace_back(static_cast<int>(firsts.size() % 3));
    keys.resize(std::min(n, std::ssize(keys) + length), firsts.back());
    totals.push_back(std::accumulate(first + 1, values.begin() + std::ssize(keys), *first, op));
  }
  dstl::vector<Key> keys_out(firsts.size(), dstl::no_init);
  dstl::vector<Value> totals_out(totals.size(), dstl::no_init);
  const auto ends = dstl::reduce_by_key(keys, values, keys_out, totals_out, std::equal_to<>{}, op);
  BOOST_CHECK(ends.first == keys_out.end() && ends.second == totals_out.end());
  BOOST_TEST(holds(keys_out, firsts), n << " in runs of " << longest);
  BOOST_TEST(holds(totals_out, totals), n << " in runs of " << longest);
}

BOOST_AUTO_TEST_CASE(runs_of_any_length_are_totalled_in_order) {
  // A warp holds 640 of these, and a tile 7,680.
  for (const int longest : {1, 5, 900, 20'000, -32, -640, -7680}) {
    for (const index n : {index{640}, index{7680}, index{7681}, many()}) {
      if (is_small_run() && n != 7681) continue;
      check_runs<int, int>(n, longest, last_multiple_of_97{});
    }
    check_runs<twelve_bytes, double>(10'000, longest, std::plus<>{});
  }
}

struct histogram_call {
  static void expected(const host_ranges& r) {
    const index bins = r.n / 2;
    std::fill(r.b, r.b + bins, 0);
    std::fill(r.out, r.out + bins, 0);
    for (const int x : dstl::subrange(r.a, r.a_end)) {
      if (x < bins) ++r.b[x];
      if (bins > 0 && x >= 10 && x < 90) ++r.out[(x - 10) * bins / 80];
    }
  }
  DSTL_EITHER_SIDE
  template <class I, class... Executor>
  DSTL_FN static void actual(const ranges<I>& r, Executor... executor) {
    dstl::histogram(executor..., r.a, r.a_end, r.b, r.b + r.n / 2);
    dstl::histogram(executor..., r.a, r.a_end, r.out, r.out + r.n / 2, 10, 90);
  }
};
BOOST_AUTO_TEST_CASE(histogram_counts_each_bin) { compare_with_std<histogram_call>(); }

BOOST_AUTO_TEST_CASE(histogram_passes_over_what_has_no_bin) {
  const dstl::vector<float> values{0, 0.49F, 0.5F, 1, NAN, -1};
  std::vector<std::size_t> counts(2);
  dstl::histogram(values, counts, 0.0, 1.0);
  BOOST_TEST(holds(counts, {2, 1}));
  BOOST_CHECK_THROW(dstl::histogram(values, counts, 1.0, 1.0), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_scan_takes_elements_with_no_default_constructor) {
  auto host = random_values<twelve_bytes>(30'000, 1'000'000);
  dstl::vector<twelve_bytes> v(host);
  dstl::inclusive_scan(v, v, dstl::maximum<>{});
  std::inclusive_scan(host.begin(), host.end(), host.begin(), dstl::maximum<>{});
  BOOST_TEST(holds(v, host));
}

}  // namespace test
