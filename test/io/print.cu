#include <sstream>

#include <dstl/cube.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

std::string printed(const auto& range) {
  std::ostringstream out;
  out << range;
  return out.str();
}

BOOST_AUTO_TEST_CASE(small_ranges_print_in_full) {
  BOOST_TEST(printed(dstl::vector<int>()) == "[]");
  BOOST_TEST(printed(dstl::vector<std::uint8_t>{1, 200}) == "[1, 200]");
  BOOST_TEST(printed(dstl::vector<std::pair<int, int>>{{1, 2}}) == "[(1, 2)]");
  const pitched_matrix<float> m{{1, 2.5}, {3, 4}};
  BOOST_TEST(printed(m) == "[[1, 2.5],\n [3, 4]]");
  BOOST_TEST(printed(m.get_column(1)) == "[2.5, 4]");
  BOOST_TEST(printed(dstl::host_cube<int>(2, 1, 1)) == "[[[0]],\n [[0]]]");
}

BOOST_AUTO_TEST_CASE(large_ranges_lose_their_middle) {
  BOOST_TEST(printed(dstl::views::iota(0, 1000)) == "[0, 1, 2, ..., 997, 998, 999]");
  BOOST_TEST(printed(dstl::matrix<int>(100'000, 1)) ==
             "[[0],\n [0],\n [0],\n ...,\n [0],\n [0],\n [0]]");
}

}  // namespace test
