#include <dstl/algorithm/histogram.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/algorithm/scan.hpp>

#include "property/harness.hpp"

namespace test {

AS_STD_ON_ALL_LAYOUTS(reduce, exact, r.a, r.a_end, r.value)
ALSO_AS_STD(reduce_with_operator, reduce, ordered, r.a, r.a_end, r.value, dstl::maximum<>{})
AS_STD(transform_reduce, exact, r.a, r.a_end, r.value, std::plus<>{}, r.to_key())
ALSO_AS_STD(dot_product, transform_reduce, exact, r.a, r.a_end, r.b, r.value)
AS_STD(accumulate, exact, r.a, r.a_end, r.value)
ALSO_AS_STD(strict_accumulate, accumulate, exact, r.a, r.a_end, r.value, r.mix())
AS_STD(inner_product, exact, r.a, r.a_end, r.b, r.value)
ALSO_AS_STD(strict_inner_product, inner_product, exact, r.a, r.a_end, r.b, r.value, r.mix(),
            r.last_marked())

AS_STD_ON_ALL_LAYOUTS(inclusive_scan, to_out<exact>, r.a, r.a_end, r.out)
ALSO_AS_STD(scan_that_does_not_commute, inclusive_scan, plain, r.a, r.a_end, r.a, r.last_marked(),
            r.value)
AS_STD(exclusive_scan, to_out<exact>, r.a, r.a_end, r.out, r.value)
ALSO_AS_STD(exclusive_scan_in_place, exclusive_scan, plain, r.a, r.a_end, r.a, r.value,
            r.last_marked())
AS_STD(transform_inclusive_scan, to_out<exact>, r.a, r.a_end, r.out, std::plus<decltype(r.value)>{},
       r.to_key())
AS_STD(transform_exclusive_scan, to_out<exact>, r.a, r.a_end, r.out, r.value, std::plus<>{},
       r.to_key())
AS_STD(partial_sum, to_out<exact>, r.a, r.a_end, r.out)
ALSO_AS_STD(strict_partial_sum, partial_sum, plain, r.a, r.a_end, r.a, r.mix())
AS_STD_ON_ALL_LAYOUTS(adjacent_difference, to_out<exact>, r.a, r.a_end, r.out)
ALSO_AS_STD(adjacent_difference_in_place, adjacent_difference, plain, r.a, r.a_end, r.a, r.mix())

struct into_by_loop {
  static auto run(const auto& r) {
    // A sum has the wider of the input's and the output's types.
    using out = std::iter_value_t<decltype(r.out)>;
    using total = std::conditional_t<(sizeof(out) > sizeof(r.value)), out, decltype(r.value)>;
    const auto initial = static_cast<total>(r.value);
    r.out[0] = std::reduce(r.a, r.a_end, initial);
    r.out[1] = std::transform_reduce(r.a, r.a_end, initial, std::plus<>{}, r.to_key());
    return r.out + 2;
  }
};
struct into_by_dstl {
  RUN_ON_ANY_EXECUTOR(auto) {
    dstl::reduce_into(executor..., r.a, r.a_end, r.out, r.value);
    return dstl::transform_reduce_into(executor..., r.a, r.a_end, r.out + 1, r.value, std::plus<>{},
                                       r.to_key());
  }
};
BOOST_AUTO_TEST_CASE(results_can_stay_on_the_device) {
  check_property<into_by_loop, into_by_dstl, exact, sample_for("reduce_into")>();
}

struct with_long_runs : plain {
  static void prepare(const auto& r) { std::stable_sort(r.a, r.middle, by_bits); }
};
struct runs_by_loop {
  static auto run(const auto& r) {
    index runs = 0;
    for (index i = 0; i < r.n; ++runs) {
      r.out[runs] = r.a[i];
      auto total = r.b[i];
      for (++i; i < r.n && r.same_tens()(r.a[i - 1], r.a[i]); ++i)
        total = r.last_marked()(total, r.b[i]);
      r.out[r.n + runs] = total;
    }
    return std::pair(r.out + runs, r.out + r.n + runs);
  }
};
struct runs_by_dstl {
  RUN_ON_ANY_EXECUTOR(auto) {
    return dstl::reduce_by_key(executor..., r.a, r.a_end, r.b, r.out, r.out + r.n, r.same_value(),
                               r.last_marked());
  }
};
BOOST_AUTO_TEST_CASE(reduce_by_key_totals_each_run) {
  check_property<runs_by_loop, runs_by_dstl, to_out<with_long_runs>, sample_for("reduce_by_key")>();
}

struct small_ints : exact {
  static constexpr bool is_for_ints = true;
};
struct histogram_by_loop {
  static void run(const auto& r) {
    const index bins = r.n / 2;
    std::fill(r.out, r.out + 2 * bins, 0);
    for (const int x : dstl::subrange(r.a, r.a_end)) {
      if (x >= 0 && x < bins) ++r.out[x];
      if (bins > 0 && x >= -10 && x < 70) ++r.out[bins + (x + 10) * bins / 80];
    }
  }
};
struct histogram_by_dstl {
  RUN_ON_ANY_EXECUTOR(void) {
    const index bins = r.n / 2;
    dstl::histogram(executor..., r.a, r.a_end, r.out, r.out + bins);
    dstl::histogram(executor..., r.a, r.a_end, r.out + bins, r.out + 2 * bins, -10, 70);
  }
};
BOOST_AUTO_TEST_CASE(histogram_counts_each_bin) {
  check_property<histogram_by_loop, histogram_by_dstl, small_ints, sample_for("histogram")>();
}

}  // namespace test
