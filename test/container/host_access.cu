#include <dstl/cube.hpp>
#include <dstl/ragged_vector.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(host_loops)

BOOST_AUTO_TEST_CASE(writes_come_back) {
  for (const index n : sizes) {
    std::vector<twelve_bytes> expected = random_values<twelve_bytes>(n);
    dstl::vector<twelve_bytes> v(expected);
    for (twelve_bytes& x : dstl::host_access(v)) ++x.words[0];
    for (twelve_bytes& x : expected) ++x.words[0];
    BOOST_TEST(holds(v, expected));
  }
}

BOOST_AUTO_TEST_CASE(shapes_are_kept) {
  pitched_matrix<int> m(2, 3, 0);
  {
    const auto all = dstl::host_access(m);
    BOOST_TEST(all.number_columns() == 3U);
    all(1, 2) = 5;
    all[0][1] = 4;
  }
  for (int& x : dstl::host_access(m.get_column(0))) x = 9;
  dstl::host_access(m.transposed())(2, 0) = 7;
  BOOST_TEST(holds(m, {9, 4, 7, 9, 0, 5}));

  dstl::vector<int> v{1, 2, 3, 4};
  for (int& x : dstl::host_access(dstl::select(v, dstl::vector<int>{3, 0}))) x *= 10;
  BOOST_TEST(holds(v, {10, 2, 3, 40}));

  dstl::ragged_vector<int> rows{{1}, {}, {3, 2}};
  for (const auto row : dstl::host_access(rows)) std::ranges::reverse(row);
  BOOST_TEST(holds(rows.values(), {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(const_is_not_written_back) {
  dstl::vector<int> v{1, 2};
  {
    const auto copy = dstl::host_access(std::as_const(v));
    static_assert(std::is_same_v<decltype(copy[0]), const int&>);
    v[0] = 8;
    BOOST_TEST(copy[0] == 1);
  }
  BOOST_TEST(holds(v, {8, 2}));

  int sum = 0;
  for (const int x : dstl::host_access(dstl::vector<int>{4, 5})) sum += x;
  BOOST_TEST(sum == 9);
}

BOOST_AUTO_TEST_CASE(exceptions) {
  dstl::vector<int> v{1, 2, 3};
  const auto stop_at_two = [&] {
    for (int& x : dstl::host_access(v)) x = x == 2 ? throw std::domain_error("stop") : -x;
  };
  BOOST_CHECK_THROW(stop_at_two(), std::domain_error);
  BOOST_TEST(holds(v, {-1, 2, 3}));

  const auto resize_meanwhile = [&] {
    const auto copy = dstl::host_access(v);
    v.resize(1);
  };
  BOOST_CHECK_THROW(resize_meanwhile(), std::invalid_argument);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
