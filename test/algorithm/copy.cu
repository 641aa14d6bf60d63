#include <list>
#include <sstream>

#include <dstl/algorithm/copy.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(copy_converts_in_every_direction) {
  const std::vector<double> host{1.9, -1.9};
  const dstl::vector<double> device(host);
  dstl::vector<int> uploaded(2);
  dstl::vector<int> on_device(2);
  std::vector<int> downloaded(2);
  dstl::copy(host, uploaded);
  dstl::copy(device, on_device);
  dstl::copy(device, downloaded);
  BOOST_TEST(holds(uploaded, {1, -1}));
  BOOST_TEST(holds(on_device, {1, -1}));
  BOOST_TEST(holds(downloaded, {1, -1}));
}

BOOST_AUTO_TEST_CASE(copy_takes_lists_streams_and_inserters) {
  dstl::vector<int> v(3);
  dstl::copy(std::list{1, 2, 3}, v);
  std::list<long> list;
  dstl::copy(v, std::back_inserter(list));
  BOOST_TEST(holds(list, {1, 2, 3}));

  std::istringstream in("4 5 6 7 8 9");
  dstl::copy_n(std::istream_iterator<int>(in), 3, v.begin());
  BOOST_TEST(holds(v, {4, 5, 6}));
  dstl::copy(std::istream_iterator<int>(in), std::istream_iterator<int>(), v.rbegin());
  std::ostringstream out;
  dstl::copy(v | dstl::views::reverse, std::ostream_iterator<int>(out, ","));
  BOOST_TEST(out.str() == "7,8,9,");
}

BOOST_AUTO_TEST_CASE(copy_crosses_the_bus_within_rows_of_a_pitched_matrix) {
  const auto values = random_values<twelve_bytes>(200);
  pitched_matrix<twelve_bytes> m(10, 33, -1);
  BOOST_CHECK(dstl::copy(values, m.begin() + 5) == m.begin() + 205);
  std::vector<twelve_bytes> expected(m.size(), -1);
  std::copy(values.begin(), values.end(), expected.begin() + 5);
  BOOST_TEST(holds(m, expected));
}

BOOST_AUTO_TEST_CASE(copy_backward_fills_a_range_from_its_end) {
  dstl::vector<int> v(4);
  BOOST_CHECK(dstl::copy_backward(std::vector{1, 2}, v) == v.begin() + 2);
  BOOST_TEST(holds(v, {0, 0, 1, 2}));
}

}  // namespace test
