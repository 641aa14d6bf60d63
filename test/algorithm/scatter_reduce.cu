#include <dstl/algorithm/scatter_reduce.hpp>
#include <dstl/functional.hpp>
#include <dstl/iterator.hpp>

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

}  // namespace test
