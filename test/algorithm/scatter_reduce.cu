#include <cmath>

#include <dstl/algorithm/scatter_reduce.hpp>
#include <dstl/functional.hpp>
#include <dstl/half.hpp>
#include <dstl/iterator.hpp>
#include <dstl/unordered_map.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(scatter_reduce_checks_its_indices_first) {
  dstl::vector<int> out{10, 20};
  BOOST_CHECK_THROW(dstl::scatter_reduce(dstl::vector{1, 2}, dstl::vector{0, 2}, out),
                    std::out_of_range);
  BOOST_TEST(holds(out, {10, 20}));
  dstl::scatter_reduce(dstl::vector{1, 2}, dstl::vector{1, 1}, out, dstl::no_check);
  BOOST_TEST(holds(out, {10, 23}));
  dstl::scatter_reduce(dstl::vector{1, 2}, dstl::vector{0, 0}, out.begin() + 1);
  BOOST_TEST(holds(out, {10, 26}));
}

BOOST_AUTO_TEST_CASE(scatter_reduce_may_read_its_output) {
  dstl::vector<int> x{1, 2, 1, 0};
  dstl::scatter_reduce(x, x, x);
  BOOST_TEST(holds(x, {1, 4, 3, 0}));
}

BOOST_AUTO_TEST_CASE(scatter_reduce_fills_several_columns) {
  const auto values = random_values(5000, 1000);
  const auto groups = random_values(5000, 3, 2);
  std::vector<long> sums(3);
  std::vector<int> greatest(3);
  for (index i = 0; i < 5000; ++i) {
    sums[groups[i]] += values[i];
    greatest[groups[i]] = std::max(greatest[groups[i]], values[i]);
  }
  const dstl::vector<int> in(values);
  dstl::vector<long> first(3);
  dstl::vector<int> second(3);
  dstl::scatter_reduce(dstl::views::zip(in, in), groups, dstl::views::zip(first, second),
                       dstl::memberwise(std::plus<>{}, dstl::maximum<>{}));
  BOOST_TEST(holds(first, sums));
  BOOST_TEST(holds(second, greatest));
}

BOOST_AUTO_TEST_CASE(a_nan_hides_no_minimum) {
  auto values = random_values<float>(30'000, 1000);
  const auto groups = random_values(30'000, 500, 2);
  std::vector<float> least(500, 2000);
  for (index i = 0; i < 30'000; ++i) {
    if (i % 3 < 2) values[i] = NAN;
    least[groups[i]] = std::min(least[groups[i]], values[i]);
  }
  const dstl::vector<float> in(values);
  dstl::vector<float> out(500, 2000);
  dstl::scatter_reduce(in, groups, out, dstl::minimum<>{});
  BOOST_TEST(holds(out, least));
  BOOST_TEST(dstl::reduce(in, 2000.0F, dstl::minimum<>{}) == std::ranges::min(least));
}

BOOST_AUTO_TEST_CASE(totals_of_16_bit_floats_do_not_stall) {
  using dstl::bfloat16;
  // Every twentieth item has the key 0, and 1,024 is four times where a `bfloat16` stops counting.
  std::vector<int> groups(20 * 1024);
  for (int i = 0; i < std::ssize(groups); ++i) groups[i] = i % 20 == 0 ? 0 : i;
  const dstl::vector<int> keys(groups);
  const dstl::vector<bfloat16> ones(keys.size(), bfloat16(1.0F));
  dstl::vector<bfloat16> out(keys.size(), bfloat16(8.0F));
  dstl::scatter_reduce(ones, keys, out);
  const auto totals = dstl::to_host(out);
  BOOST_TEST(static_cast<float>(totals[0]) == 1032);
  BOOST_TEST(static_cast<float>(totals[1]) == 9);
  BOOST_TEST(static_cast<float>(totals[20]) == 8);

  std::vector<bfloat16> on_host(keys.size(), bfloat16(8.0F));
  dstl::scatter_reduce(dstl::to_host(ones), groups, on_host);
  BOOST_TEST(static_cast<float>(on_host[0]) == 1032);

  dstl::unordered_map<int, dstl::tuple<bfloat16, int, int>> map;
  const auto three = dstl::memberwise(dstl::plus<>{}, dstl::plus<>{}, dstl::maximum<>{});
  for (int round = 0; round < 2; ++round)
    map.accumulate(keys, dstl::views::zip(ones, keys, keys), three);
  BOOST_TEST(map.size() == 19U * 1024 + 1);
  BOOST_TEST(static_cast<float>(dstl::get<0>(std::as_const(map).at(0))) == 2048);
  BOOST_TEST(dstl::get<1>(std::as_const(map).at(7)) == 14);
}

}  // namespace test
