#include <cmath>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>

#include "support/common.hpp"

namespace test {

using filled_types = boost::mpl::list<std::uint8_t, short, double, twelve_bytes>;

BOOST_AUTO_TEST_CASE_TEMPLATE(fill_stays_within_part_of_a_pitched_matrix, T, filled_types) {
  pitched_matrix<T> m(9, 45, T(1));
  dstl::fill(m.begin() + 7, m.end() - 50, T(2));
  std::vector<T> expected(m.size(), T(1));
  std::fill(expected.begin() + 7, expected.end() - 50, T(2));
  BOOST_TEST(holds(m, expected));
}

BOOST_AUTO_TEST_CASE(fill_keeps_the_sign_of_zero) {
  dstl::vector<double> v(100, -0.0);
  BOOST_TEST(std::signbit(v[99].get()));
  dstl::fill(v, 0.0);
  BOOST_TEST(!std::signbit(v[99].get()));
  dstl::fill(v, -0.0);
  BOOST_TEST(std::signbit(v[99].get()));
}

BOOST_AUTO_TEST_CASE(a_mutable_lambda_generates_in_order) {
  dstl::vector<int> v(4);
  int next = 5;
  dstl::generate(v, [next] DSTL_FN() mutable { return next++; });
  BOOST_TEST(holds(v, {5, 6, 7, 8}));
}

/// Reads what it wrote last.
struct one_more_than_before {
  dstl::view<const int> written;
  index at = 0;
  DSTL_FN int operator()() { return written[at++] + 1; }
};

BOOST_AUTO_TEST_CASE(a_generator_with_state_sees_its_earlier_results) {
  dstl::vector<int> v(1000);
  dstl::generate(v.begin() + 1, v.end(), one_more_than_before{v});
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  BOOST_TEST(holds(v, expected));
}

}  // namespace test
