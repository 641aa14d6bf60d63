#include <dstl/algorithm/scalar.hpp>
#include <dstl/half.hpp>

#include "support/common.hpp"

namespace test {

/// libstdc++ counts `__int128` as an integer only under `-std=gnu++20`.
template <class Wide>
void check_wide_integers() {
  if constexpr (std::integral<Wide>) {
    const Wide large = Wide{1} << 100U;
    BOOST_CHECK(dstl::gcd(6 * large, -4 * large) == 2 * large && dstl::gcd(12, large) == 4);
    BOOST_CHECK(dstl::lcm(3, -large) == 3 * large);
    BOOST_CHECK(dstl::midpoint(-large, 3 * large + 1) == large);
    BOOST_CHECK(dstl::counting_iterator<Wide>(large)[2] == large + 2);
  }
}

BOOST_AUTO_TEST_CASE(integers_of_128_bits_keep_them_all) { check_wide_integers<__int128_t>(); }

BOOST_AUTO_TEST_CASE(the_midpoint_of_halves_does_not_overflow) {
  const dstl::half largest = std::numeric_limits<dstl::half>::max();
  BOOST_TEST(dstl::detail::widened(dstl::midpoint(largest, largest)) == 65'504);
}

}  // namespace test
