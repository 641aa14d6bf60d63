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
AS_STD(adjacent_difference, plain, r.a, r.a_end, r.out)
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
