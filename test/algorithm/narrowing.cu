// A position or a count keeps its value or is refused, and a total has room for its terms.
#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/ranges.hpp>
#include <dstl/segmented.hpp>

#include "support/common.hpp"

namespace test::narrowing {

using dstl::views::chunk;

BOOST_AUTO_TEST_CASE(a_position_that_does_not_fit_is_refused) {
  dstl::vector<int> v(40'001);
  dstl::vector<short> place(1);
  v[7] = 1;
  dstl::segmented::max_element(v | chunk(v.size()), place);
  BOOST_TEST(holds(place, {7}));
  v[40'000] = 2;
  BOOST_CHECK_EXCEPTION(dstl::segmented::max_element(v | chunk(v.size()), place), std::length_error,
                        mentions("40000"));

  dstl::vector<std::int8_t> bytes(200);
  BOOST_CHECK_THROW(dstl::invert_permutation(dstl::views::iota(0, 200), bytes), std::length_error);
  BOOST_CHECK_THROW(dstl::for_each_index(200, [] DSTL_FN(std::int8_t /*i*/) {}), std::length_error);
  dstl::vector<float> one(1);
  BOOST_CHECK_THROW(dstl::lower_bound_each(dstl::views::iota(0, 1 << 25), v.first(1), one),
                    std::length_error);
}

BOOST_AUTO_TEST_CASE(a_count_that_does_not_fit_is_refused) {
  const dstl::vector<int> odd(300, 1);
  dstl::vector<std::uint8_t> counts(2);
  BOOST_CHECK_THROW(dstl::segmented::count_if(odd | chunk(299), counts, is_odd{}),
                    std::length_error);
  dstl::segmented::count_if(odd | chunk(255), counts, is_odd{});
  BOOST_TEST(holds(counts, {255, 45}));
}

BOOST_AUTO_TEST_CASE(a_histogram_counts_past_its_counters_digits) {
  if (dstl::is_simulator || is_small_run()) return;
  constexpr int exact = 1 << 24;
  dstl::vector<float> counts(1);
  dstl::histogram(dstl::views::repeat(0, exact + 2), counts);
  BOOST_TEST(holds(counts, {exact + 2}));
  BOOST_CHECK_THROW(dstl::histogram(dstl::views::repeat(0, exact + 1), counts), std::length_error);
#ifdef DSTL_CUDA_COMPILER
  dstl::vector<int> ints(1);
  BOOST_CHECK_THROW(dstl::histogram(dstl::views::repeat(0, 3'000'000'000), ints),
                    std::length_error);
#endif
}

BOOST_AUTO_TEST_CASE(totals_take_the_wider_type) {
  const dstl::vector<std::uint8_t> ones(300, 1);
  dstl::vector<int> out(300);
  dstl::inclusive_scan_by_key(ones, ones, out);
  BOOST_TEST(out.back() == 300);
  dstl::exclusive_scan_by_key(ones, ones, out);
  BOOST_TEST(out.back() == 299);

  const dstl::vector<float> halves(300, 0.5F);
  dstl::reduce_into(halves, out);
  BOOST_TEST(out.front() == 150);
  dstl::vector<float> sums(2);
  dstl::segmented::reduce(halves | chunk(299), sums, 0);
  BOOST_TEST(holds(sums, {149.5F, 0.5F}));
}

using reals = boost::mpl::list<float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_partial_sum_of_weights_never_falls, T, reals) {
  std::vector<T> weights = random_values<T>(100'000, 1000);
  for (T& weight : weights) weight = weight < 500 ? 0 : weight / 7;
  dstl::vector<T> sums = weights;
  BOOST_TEST(dstl::accumulate(sums, 0.0F) ==
             static_cast<float>(std::accumulate(weights.begin(), weights.end(), 0.0)));
  dstl::partial_sum(sums, sums);
  BOOST_TEST(dstl::is_sorted(sums));
}

BOOST_AUTO_TEST_CASE(a_count_may_be_of_any_type) {
  dstl::vector<int> v(3);
  dstl::fill_n(v.begin(), std::integral_constant<int, 2>{}, 7);
  BOOST_TEST(holds(v, {7, 7, 0}));
  BOOST_CHECK_THROW(dstl::fill_n(v, SIZE_MAX, 1), std::length_error);
}

}  // namespace test::narrowing
