#include <span>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/utility/hash.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(selection_from_a_large_range) {
  // The GPU samples only ranges this long.
  constexpr index n = dstl::is_host_backend || dstl::is_simulator ? 140'003 : 9'000'003;
  const auto fingerprint = [](const std::vector<int>& values) {
    return std::transform_reduce(values.begin(), values.end(), std::uint64_t{0}, std::plus<>{},
                                 [](int x) { return dstl::detail::random_bits(1, x); });
  };
  for (const int limit : {1, 3, 2'000'000'000}) {
    const std::vector<int> input = random_values(n, limit);
    const std::uint64_t expected = fingerprint(input);
    for (const index nth : {index{0}, index{1000}, n / 2, n - 1}) {
      if (is_small_run() && (nth != n / 2 || limit < 4)) continue;
      if (dstl::is_simulator && limit < 4 && nth != n / 2) continue;
      dstl::vector<int> v = input;
      dstl::nth_element(v, v.begin() + nth);
      const std::vector<int> result = dstl::to_host(v);
      BOOST_TEST(std::ranges::max(std::span(result).first(nth + 1)) == result[nth]);
      BOOST_TEST(std::ranges::min(std::span(result).subspan(nth)) == result[nth]);
      BOOST_TEST(fingerprint(result) == expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_few_least_are_found_wherever_they_lie) {
  // These have no level of minima, one and two.
  for (const index n : {index{2048}, index{2049}, index{131'073}}) {
    auto one_stripe = random_values(n, 1'000'000);
    for (index i = 5; i < n; i += 1024) one_stripe[i] = -one_stripe[i];
    auto falling = one_stripe;
    std::ranges::sort(falling, std::greater<>{});
    for (auto host : {one_stripe, falling, random_values(n, 2)}) {
      const dstl::vector<int> v(host);
      std::ranges::sort(host);
      for (const index count : {1, 256, 257}) {
        dstl::vector<int> least(count);
        dstl::partial_sort_copy(v, least);
        BOOST_TEST(holds(least, {host.begin(), host.begin() + count}), count << " of " << n);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_few_least_reals_keep_their_signs) {
  auto host = random_values<float>(5000, 2000);
  for (float& x : host) x -= 20;
  host[7] = -INFINITY;
  host[9] = INFINITY;
  const dstl::vector<float> v(host);
  std::ranges::sort(host);
  dstl::vector<double> few(100);
  dstl::partial_sort_copy(v, few);
  BOOST_TEST(holds(few, {host.begin(), host.begin() + 100}));
  dstl::partial_sort_copy(v, few, std::greater<>{});
  BOOST_TEST(holds(few, {host.rbegin(), host.rbegin() + 100}));
}

BOOST_AUTO_TEST_CASE(top_k_gives_different_positions_in_order) {
  dstl::vector<float> values(3);
  std::vector<int> places(3);
  dstl::top_k(dstl::vector{-INFINITY, -INFINITY, 0.5F, -INFINITY, -INFINITY}, values, places);
  BOOST_TEST(same(places, {2, 0, 1}));
  BOOST_CHECK(dstl::top_k(dstl::vector{7.0F, 7.0F}, values, places).first == values.begin() + 2);
  BOOST_TEST(same(places, {0, 1, 1}));

  // Far more than are wanted share the threshold.
  const auto host = random_values<float>(1 << 18, 30);
  std::vector<int> order(host.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>{}, [&](int i) { return host[i]; });
  order.resize(2048);
  values.resize(2048);
  places.resize(2048);
  dstl::top_k(dstl::vector<float>(host), values, places);
  BOOST_TEST(same(places, order));
}

BOOST_AUTO_TEST_CASE(positions_must_fit_their_type) {
  std::vector<int> in(257);
  std::vector<std::uint8_t> places(257);
  BOOST_CHECK_EXCEPTION(dstl::argsort(in, places), std::length_error, mentions("count 256"));
  BOOST_CHECK_THROW(dstl::top_k(std::vector(in), in, places), std::length_error);
}

}  // namespace test
