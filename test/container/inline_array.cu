#include <array>
#include <sstream>

#include <dstl/algorithm/min_max.hpp>
#include <dstl/inline_array.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(inline_arrays)

using triple = dstl::inline_array<int, 3>;

static_assert(std::ranges::contiguous_range<triple> && sizeof(triple) == 3 * sizeof(int));
static_assert(dstl::inline_array{1, 2, 3}.back() == 3 && dstl::inline_array<int, 0>{}.empty());

BOOST_AUTO_TEST_CASE(compares_as_the_standards) {
  const std::vector<int> x = random_values(600, 2);
  for (std::size_t i = 0; i < x.size(); i += 6) {
    const triple a{x[i], x[i + 1], x[i + 2]};
    const triple b{x[i + 3], x[i + 4], x[i + 5]};
    const auto order = std::array{a[0], a[1], a[2]} <=> std::array{b[0], b[1], b[2]};
    BOOST_TEST(same<bool>({a == b, a != b, a<b, a <= b, a> b, a >= b},
                          {order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}));
  }
}

BOOST_AUTO_TEST_CASE(members) {
  triple a{1, 2, 3};
  triple b{};
  b.fill(4);
  a.swap(b);
  const auto [x, y, z] = b;
  BOOST_TEST(x + 10 * y + 100 * z == 321);
  BOOST_TEST(*b.rbegin() + a.front() == 7);
  BOOST_CHECK_THROW(a.at(3), std::out_of_range);
}

BOOST_AUTO_TEST_CASE(as_an_element) {
  const dstl::vector<triple> v{{2, 1, 1}, {1, 9, 2}, {1, 9, 3}};
  BOOST_CHECK(dstl::min_element(v) == v.begin() + 1);
  std::ostringstream out;
  out << v;
  BOOST_TEST(out.str() == "[[2, 1, 1], [1, 9, 2], [1, 9, 3]]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
