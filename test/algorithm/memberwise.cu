#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/functional.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(memberwise_totals_each_member_in_its_wider_type) {
  const dstl::vector<signed char> narrow{100, 100, -3};
  const auto terms = dstl::views::zip(narrow, narrow);
  const auto sum_and_least = dstl::memberwise(dstl::plus<>{}, dstl::minimum<>{});
  dstl::vector<int> keys(2);
  dstl::vector<long> sums(2);
  dstl::vector<int> least(2);
  dstl::reduce_by_key(dstl::vector{1, 1, 2}, terms, keys, dstl::views::zip(sums, least),
                      dstl::equal_to<>{}, sum_and_least);
  BOOST_TEST(holds(sums, {200, -3}));
  BOOST_TEST(holds(least, {100, -3}));
  const auto [sum, lowest] = dstl::reduce(terms, dstl::tuple<long, int>(0, 5), sum_and_least);
  BOOST_TEST((sum == 197 && lowest == -3));
}

}  // namespace test
