#include <dstl/algorithm/reduce.hpp>
#include <dstl/iterator.hpp>

#include "support/compare_with_std.hpp"

namespace test {

AS_STD_ON_ALL_LAYOUTS(reduce, plain, r.a, r.a_end)
ALSO_AS_STD(reduce_with_operator, reduce, plain, r.a, r.a_end, 50, dstl::maximum<>{})
AS_STD(transform_reduce, plain, r.a, r.a_end, index{3}, std::plus<>{}, squared{})
ALSO_AS_STD(dot_product, transform_reduce, plain, r.a, r.a_end, r.b, 3)
AS_STD(accumulate, plain, r.a, r.a_end, 3)
ALSO_AS_STD(strict_accumulate, accumulate, plain, r.a, r.a_end, 3, mix{})
AS_STD(inner_product, plain, r.a, r.a_end, r.b, 3)
ALSO_AS_STD(strict_inner_product, inner_product, plain, r.a, r.a_end, r.b, 3, mix{}, std::minus<>{})

struct into_call {
  static int* expected(const host_ranges& r) {
    r.a[-1] = std::reduce(r.a, r.a_end);
    r.a_end[0] = std::transform_reduce(r.a, r.a_end, 3, std::bit_xor<>{}, squared{});
    return r.a_end + 1;
  }
  DSTL_EITHER_SIDE
  template <class I, class... Executor>
  DSTL_FN static I actual(const ranges<I>& r, Executor... executor) {
    dstl::reduce_into(executor..., r.a, r.a_end, r.a - 1);
    return dstl::transform_reduce_into(executor..., r.a, r.a_end, r.a_end, 3, std::bit_xor<>{},
                                       squared{});
  }
};
BOOST_AUTO_TEST_CASE(results_can_stay_on_the_device) { compare_with_std<into_call>(); }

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
