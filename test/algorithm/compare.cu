#include <cmath>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/copy.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(equal_compares_values_across_types_and_spaces) {
  BOOST_TEST(dstl::equal(dstl::vector<int>{1, 2}, std::vector<float>{1, 2}));
  BOOST_TEST(!dstl::equal(dstl::vector<float>{0.1F}, std::vector<double>{0.1}));
  BOOST_TEST(!dstl::equal(std::vector<float>{NAN}, dstl::vector<float>{NAN}));
  BOOST_TEST(dstl::equal(dstl::vector<float>{0.0F}, dstl::vector<float>{-0.0F}));
}

BOOST_AUTO_TEST_CASE(three_way_comparison_gives_an_ordering) {
  const dstl::vector<int> v{1, 2, 3};
  BOOST_TEST(std::is_lt(dstl::lexicographical_compare_three_way(v, dstl::vector<int>{1, 3})));
  BOOST_TEST(std::is_gt(dstl::lexicographical_compare_three_way(v, std::vector<int>{1, 2})));
  BOOST_TEST(std::is_eq(dstl::lexicographical_compare_three_way(v, v)));
}

}  // namespace test
