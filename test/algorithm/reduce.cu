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

struct hash_step {
  DSTL_FN unsigned operator()(unsigned total, unsigned x) const { return total * 31 + x; }
};

BOOST_AUTO_TEST_CASE(a_left_fold_keeps_its_order_from_any_alignment) {
  const auto host = random_values<unsigned>(1000);
  const dstl::vector<unsigned> v(host);
  for (const int skipped : {0, 1, 3, 488}) {
    BOOST_TEST(dstl::accumulate(v.begin() + skipped, v.end(), 1U, hash_step{}) ==
               std::accumulate(host.begin() + skipped, host.end(), 1U, hash_step{}));
    BOOST_TEST(dstl::inner_product(v.begin() + skipped, v.end(), v.begin(), 1U, hash_step{},
                                   std::plus<>{}) ==
               std::inner_product(host.begin() + skipped, host.end(), host.begin(), 1U, hash_step{},
                                  std::plus<>{}));
  }
}

BOOST_AUTO_TEST_CASE(a_generated_range_needs_no_memory) {
  BOOST_TEST(dstl::reduce(dstl::views::iota(0, 100'001), index{0}) == 5'000'050'000);
}

}  // namespace test
