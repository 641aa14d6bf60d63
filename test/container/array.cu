#include <dstl/algorithm/fill.hpp>
#include <dstl/array.hpp>

#include "support/common.hpp"

namespace test {

static_assert(dstl::array<int, 3>::size() == 3);
static_assert(std::tuple_size_v<dstl::array<int, 3>> == 3);

BOOST_AUTO_TEST_CASE(a_list_may_be_short_but_not_long) {
  using three = dstl::array<int, 3>;
  BOOST_TEST(holds(three(), {0, 0, 0}));
  BOOST_TEST(holds(three{1, 2}, {1, 2, 0}));
  BOOST_TEST(holds(three(std::array{4, 5, 6}), {4, 5, 6}));
  BOOST_CHECK_THROW((three{1, 2, 3, 4}), std::length_error);
  BOOST_TEST((dstl::array<int, 0>().empty()));
}

BOOST_AUTO_TEST_CASE(an_array_copies_moves_and_swaps) {
  dstl::array a{1, 2, 3};
  auto b = a;
  b.fill(7);
  swap(a, b);
  BOOST_TEST(holds(a, {7, 7, 7}));
  BOOST_CHECK(b < a);
  const auto taken = std::move(a);
  a = b;
  dstl::get<0>(a) = taken.at(2);
  BOOST_TEST(holds(a, {7, 2, 3}));
  BOOST_CHECK_THROW(a.at(3), std::out_of_range);
}

}  // namespace test
