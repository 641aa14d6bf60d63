// The 16-bit floats are numbers. This also builds with their operators and conversions turned off.
#include <cmath>
#include <sstream>

#include <dstl/algorithm.hpp>
#include <dstl/atomic.hpp>
#include <dstl/half.hpp>
#include <dstl/io/print.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented.hpp>
#include <dstl/unordered_map.hpp>

#include "support/common.hpp"

namespace test::halves {

using dstl::detail::convert;
using types = boost::mpl::list<dstl::half, dstl::bfloat16>;

template <class T>
dstl::vector<T> numbers(const std::vector<float>& values) {
  return values;
}

template <class T>
std::vector<float> floats(const dstl::vector<T>& values) {
  std::vector<float> copy(values.size());
  dstl::copy(values, copy);
  return copy;
}

BOOST_AUTO_TEST_CASE(conversions_round_to_the_nearest_even) {
  BOOST_TEST(same(floats(numbers<dstl::half>({2049, 2051, 65519, 65520, 3e-8F, -2e-8F})),
                  {2048, 2052, 65504, INFINITY, 0x1p-24F, 0}));
  BOOST_TEST(same(floats(numbers<dstl::bfloat16>({257, 259, 3.4e38F, 0x1p-133F})),
                  {256, 260, INFINITY, 0x1p-133F}));
}

BOOST_AUTO_TEST_CASE(they_have_limits_and_print) {
  std::ostringstream text;
  using of_half = std::numeric_limits<dstl::half>;
  using of_bfloat16 = std::numeric_limits<dstl::bfloat16>;
  text << of_half::max() << ' ' << of_half::epsilon() << ' ' << of_bfloat16::lowest() << ' '
       << of_bfloat16::infinity() << ' ' << numbers<dstl::bfloat16>({1.5F, 2});
  BOOST_TEST(text.str() == "65504 0.000976562 -3.38953e+38 inf [1.5, 2]");
}

BOOST_AUTO_TEST_CASE_TEMPLATE(totals_are_carried_in_float, T, types) {
  constexpr int n = 70'000;
  const auto ones = numbers<T>(std::vector<float>(n, 1));
  BOOST_TEST(dstl::reduce(ones, 0.0F) == n);
  BOOST_TEST(convert<float>(dstl::reduce(ones.first(4096))) == 4096);
  BOOST_TEST(convert<float>(dstl::accumulate(ones.first(4096), convert<T>(0))) == 4096);
  BOOST_TEST(dstl::count(ones, 1.0F) == n);
  BOOST_TEST(convert<float>(dstl::reduce(ones.first(4096), convert<T>(0), std::plus<T>{})) == 4096);
  const auto large = numbers<T>({272, 272});
  BOOST_TEST(dstl::inner_product(large, large, 0.0F) == 2 * 272 * 272);

  dstl::vector<float> out(n);
  dstl::inclusive_scan(ones, out);
  BOOST_TEST(dstl::to_host(out).back() == n);
  const dstl::constant_iterator one_key(0);
  dstl::reduce_by_key(one_key, one_key + n, ones.begin(), dstl::discard_iterator{}, out.begin());
  BOOST_TEST(dstl::to_host(out).front() == n);
  dstl::segmented::exclusive_scan(ones | dstl::views::chunk(n), out, 0);
  BOOST_TEST(dstl::to_host(out).back() == n - 1);
  dstl::vector<T> total(1);
  dstl::segmented::reduce(ones.first(4096) | dstl::views::chunk(4096), total);
  BOOST_TEST(same(floats(total), {4096}));
}

template <class T>
struct total_in_thread {
  dstl::view<const T> terms;
  dstl::view<T> totals;
  DSTL_FN void operator()(index /*only*/) const {
    dstl::scatter_reduce(terms, dstl::constant_iterator(0), totals);
  }
};

BOOST_AUTO_TEST_CASE_TEMPLATE(totals_by_index_are_carried_in_float, T, types) {
  const auto ones = numbers<T>(std::vector<float>(4096, 1));
  dstl::vector<T> total(1);
  dstl::for_each_index(1, total_in_thread<T>{ones.view(), total.view()});
  dstl::scatter_reduce(ones, dstl::constant_iterator(0), total, std::plus<T>{});
  BOOST_TEST(same(floats(total), {8192}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(they_are_ordered_with_nans_last, T, types) {
  auto v = numbers<T>({3, NAN, -1, 2, 0.5F});
  BOOST_TEST((dstl::max_element(v) - v.begin()) == 0);
  BOOST_TEST((dstl::minmax_element(v).first - v.begin()) == 2);
  dstl::sort(v);
  BOOST_TEST(std::isnan(floats(v).back()));
  BOOST_TEST((dstl::lower_bound(v, 2.5) - v.begin()) == 3);
  v.pop_back();
  BOOST_TEST(same(floats(v), {-1, 0.5F, 2, 3}));
}

template <class T>
struct add_to_first {
  dstl::view<T> cells;
  DSTL_FN void operator()(index /*each*/) const { dstl::atomic_add(cells[0], convert<T>(1)); }
};

BOOST_AUTO_TEST_CASE_TEMPLATE(they_mix_with_other_numbers, T, types) {
  dstl::vector<T> v(4);
  dstl::iota(v, 1);
  dstl::transform(v, dstl::constant_iterator(0.5), v, std::multiplies<>{});
  dstl::replace(v, 2, 7.0F);
  dstl::for_each_index(100, add_to_first<T>{v.view()});
  dstl::vector<double> wide(4);
  dstl::copy(v, wide);
  BOOST_TEST(holds(wide, {100.5, 1, 1.5, 7}));

  dstl::vector<int> counts(2);
  dstl::histogram(v, counts, convert<T>(0), 10);
  BOOST_TEST(holds(counts, {2, 1}));
  dstl::unordered_map<T, T> sums;
  sums.accumulate(numbers<T>({NAN, NAN}), wide.last(2));
  BOOST_TEST(same(floats(sums.values()), {8.5F}));
}

}  // namespace test::halves
