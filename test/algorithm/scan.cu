#include <bit>
#include <cmath>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/algorithm/scan.hpp>

#include "support/common.hpp"

namespace test {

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
  // A warp holds 928 of these, 29 to a thread, and a tile 11,136.
  for (const int longest : {1, 5, 900, 20'000, -29, -928, -11'136}) {
    for (const index n : {index{928}, index{11'136}, index{11'137}, many()}) {
      if (is_small_run() && n != 11'137) continue;
      check_runs<int, int>(n, longest, last_multiple_of_97{});
    }
    check_runs<twelve_bytes, double>(10'000, longest, std::plus<>{});
    check_runs<int, record<20>>(1000, longest, dstl::maximum<>{});
  }
}

BOOST_AUTO_TEST_CASE(a_scan_takes_elements_with_no_default_constructor) {
  auto host = random_values<twelve_bytes>(30'000, 1'000'000);
  dstl::vector<twelve_bytes> v(host);
  dstl::inclusive_scan(v, v, dstl::maximum<>{});
  std::inclusive_scan(host.begin(), host.end(), host.begin(), dstl::maximum<>{});
  BOOST_TEST(holds(v, host));
}

BOOST_AUTO_TEST_CASE(a_running_maximum_treats_nans_and_zeros_as_a_loop_does) {
  auto values = random_values<float>(70'001, 3);
  for (index i = 0; i < std::ssize(values); ++i)
    values[i] = i % 32 == 0 ? NAN : (i < 40'000 ? -1 - values[i] : (i % 7 - 3 < 0 ? -0.0F : 0.0F));
  const auto bits = [](float x) { return std::bit_cast<unsigned>(x); };
  for (const float first : {-5.0F, NAN}) {
    values[0] = first;
    std::vector<float> expected(values.size());
    std::partial_sum(values.begin(), values.end(), expected.begin(), dstl::maximum<>{});
    dstl::vector<float> totals(values);
    BOOST_TEST(bits(dstl::accumulate(totals, first, dstl::maximum<>{})) == bits(expected.back()));
    dstl::partial_sum(totals, totals, dstl::maximum<>{});
    BOOST_TEST(std::ranges::equal(dstl::to_host(totals), expected, {}, bits, bits));
  }
}

}  // namespace test
