#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(the_initial_value_sets_the_type) {
  BOOST_TEST(dstl::reduce(dstl::vector<std::int32_t>(4, 1 << 30), std::int64_t{0}) ==
             std::int64_t{1} << 32);
  BOOST_TEST(dstl::reduce(dstl::vector<std::uint8_t>(1000, 200), 0) == 200'000);
  BOOST_TEST(dstl::accumulate(dstl::vector<float>{1.5F, -0.5F, 1.5F}, 0) == 1);
}

BOOST_AUTO_TEST_CASE(a_floating_point_sum_repeats_exactly) {
  auto host = random_values<float>(3'000'001, 1'000'000);
  for (float& x : host) x /= 7;
  const dstl::vector<float> v(host);
  const float first = dstl::reduce(v);
  for (int again = 0; again < 5; ++again) BOOST_TEST(dstl::reduce(v) == first);
  BOOST_TEST(dstl::reduce(v, 0.0) == std::accumulate(host.begin(), host.end(), 0.0),
             boost::test_tools::tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(a_generated_range_needs_no_memory) {
  BOOST_TEST(dstl::reduce(dstl::views::iota(0, 100'001), index{0}) == 5'000'050'000);
}

}  // namespace test
