// Proxies for 16-bit floats, with CUDA's operators and conversions turned off if the build says so.
#include <sstream>

#include <dstl/half.hpp>

#include "support/common.hpp"

namespace test {

using sixteen_bits = boost::mpl::list<dstl::half, dstl::bfloat16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_proxy_for_a_16_bit_float_is_a_number, T, sixteen_bits) {
  dstl::vector<T> halves(3);
  halves[0] = 1.5F;
  halves[0] += 1;
  halves[1] = 2;
  halves[1] *= halves[0];
  halves[2]++;
  const float x = halves[0];
  const double y = std::as_const(halves)[1];
  BOOST_TEST(x == 2.5F);
  BOOST_TEST(y == 5);
  BOOST_TEST(1 + halves[0] * 2.F == 6);
  BOOST_CHECK(halves[2] == 1.F && 1 == halves[2] && halves[0] != 1.F && halves[0] < halves[1]);

  T copy = halves[0];
  copy = halves[1];
  halves[2] = copy;
  halves[1] = static_cast<T>(halves[0]);
  halves[0] = halves[2];
  swap(halves[0], halves[1]);
  std::ostringstream text;
  text << halves[0] << ' ' << halves[1] << ' ' << halves[2];
  BOOST_TEST(text.str() == "2.5 5 5");

  const auto named = halves[0];
  static_assert(!std::is_assignable_v<decltype(halves[0])&, T>);
  halves[0] = 0.F;
  BOOST_CHECK_THROW(halves[1] = named, std::logic_error);
}

}  // namespace test
