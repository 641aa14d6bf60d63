#include <cmath>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/scalar.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

template <class T>
std::vector<index> extremes(const dstl::vector<T>& v) {
  const auto [least, greatest] = dstl::minmax_element(v);
  return {dstl::min_element(v) - v.begin(), dstl::max_element(v) - v.begin(), least - v.begin(),
          greatest - v.begin()};
}

BOOST_AUTO_TEST_CASE(ties_infinities_and_nans) {
  BOOST_TEST(same(extremes<float>({1, 9, 1, 9}), {0, 1, 0, 3}));
  BOOST_TEST(same(extremes(dstl::vector<float>(10, INFINITY)), {0, 0, 0, 9}));
  BOOST_TEST(same(extremes<float>({-3, -1, -7}), {2, 1, 2, 1}));
  dstl::vector<float> v(100'000, NAN);
  v[500] = 1;
  v[90'000] = 9;
  BOOST_TEST(same(extremes(v), {0, 0, 0, 0}));
  v[0] = 5;
  BOOST_TEST(same(extremes(v), {500, 90'000, 500, 90'000}));
}

using compared_types = boost::mpl::list<std::uint8_t, huge_record>;

BOOST_AUTO_TEST_CASE_TEMPLATE(extremes_of_other_types, T, compared_types) {
  const auto host = random_values<T>(20'001, 250);
  const auto [least, greatest] = std::minmax_element(host.begin(), host.end());
  const index first_greatest = std::max_element(host.begin(), host.end()) - host.begin();
  BOOST_TEST(same(extremes<T>(host), {least - host.begin(), first_greatest, least - host.begin(),
                                      greatest - host.begin()}));
}

BOOST_AUTO_TEST_CASE(single_values_work_in_device_code) {
  const auto nth = [] DSTL_FN(int i) {
    const int all[] = {dstl::min(3, 2),      dstl::max(3, 2, std::greater<>{}),
                       dstl::clamp(9, 1, 4), dstl::minmax(5, 1).second,
                       dstl::min({4, 1, 7}), dstl::max({4, 1, 7}),
                       dstl::gcd(-12, 18),   dstl::lcm(4, -6),
                       dstl::midpoint(7, 2)};
    return all[i];
  };
  BOOST_TEST(holds(dstl::views::iota(0, 9) | dstl::views::transform(nth),
                   {2, 2, 4, 5, 1, 7, std::gcd(-12, 18), std::lcm(4, -6), std::midpoint(7, 2)}));
}

BOOST_AUTO_TEST_CASE(iter_swap_crosses_the_bus) {
  dstl::vector<int> device{1};
  std::vector<int> host{2};
  dstl::iter_swap(device.begin(), host.begin());
  BOOST_TEST(device[0] == 2);
  BOOST_TEST(host[0] == 1);
}

}  // namespace test
