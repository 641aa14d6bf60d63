#include <optional>
#include <thread>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/cube.hpp>
#include <dstl/iterator.hpp>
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
}

template <class Copy>
concept lends_parts =
    requires { std::declval<Copy>().get_row(0); } || requires { std::declval<Copy>()[0]; } ||
    requires { std::declval<Copy>().begin(); } ||
    std::is_convertible_v<Copy, dstl::host_slice<int, 2>>;
using matrix_copy = decltype(dstl::host_access(std::declval<dstl::matrix<int>&>()));
static_assert(lends_parts<matrix_copy&> && !lends_parts<matrix_copy>);
static_assert(std::is_convertible_v<matrix_copy&, dstl::host_slice<const int, 2, dstl::strided>>);
static_assert(!lends_parts<decltype(dstl::host_access(std::declval<dstl::ragged_vector<int>&>()))>);

BOOST_AUTO_TEST_CASE(only_changes_are_written_back) {
  dstl::vector<int> v{1, 2, 3};
  const auto first = v.begin();
  {
    const auto copy = dstl::host_access(v);
    BOOST_TEST(copy[0] == 1);
    copy[1] = 5;
    dstl::iota(first + 2, first + 3, 9);
  }
  BOOST_TEST(holds(v, {1, 5, 9}));

  std::vector<int> expected(100'000);
  v = expected;
  {
    const auto copy = dstl::host_access(v);
    for (const std::size_t i : {0, 1, 300, 50'000, 99'999}) copy[i] = expected[i] = 7;
  }
  BOOST_TEST(holds(v, expected));
}

BOOST_AUTO_TEST_CASE(the_original_may_be_used_meanwhile) {
  dstl::vector<int> v{1, 2, 3};
  {
    const auto copy = dstl::host_access(v);
    copy[0] = 4;
    dstl::reverse(v);
    BOOST_TEST(holds(copy, {3, 2, 4}));
    copy[1] += 10;
    BOOST_TEST(v[1] == 12);
    v[0] = 0;
    copy[0] = 3;
  }
  BOOST_TEST(holds(v, {3, 12, 4}));
}

BOOST_AUTO_TEST_CASE(the_container_may_grow_move_or_end_meanwhile) {
  dstl::vector<int> v{1, 2};
  {
    const auto copy = dstl::host_access(v);
    copy[0] = 3;
    v.push_back(4);
  }
  BOOST_TEST(holds(v, {3, 2, 4}));

  std::optional<dstl::vector<int>> taken;
  {
    const auto copy = dstl::host_access(v);
    taken = std::move(v);
    copy[1] = 5;
  }
  BOOST_TEST(holds(*taken, {3, 5, 4}));

  const auto write_too_late = [&] {
    const auto copy = dstl::host_access(*taken);
    taken.reset();
    copy[0] += 1;
  };
  BOOST_CHECK_EXCEPTION(write_too_late(), std::logic_error, mentions("has freed"));
}

BOOST_AUTO_TEST_CASE(two_at_once) {
  dstl::matrix<int> m(2, 2);
  {
    const auto row = dstl::host_access(m[0]);
    const auto all = dstl::host_access(m);
    row[1] = 1;
    all(1, 0) = 2;
  }
  BOOST_TEST(holds(m, {0, 1, 2, 0}));

  const auto change_both = [&] {
    for (int& x : dstl::host_access(m[0])) {
      for (int& y : dstl::host_access(m[0])) y += 10;
      x += 1;
    }
  };
  BOOST_CHECK_EXCEPTION(change_both(), std::logic_error, mentions("in another way"));

  dstl::matrix<int> columns(500, 2);
  const auto count_up = [&](index c) {
    for (int round = 0; round < 20; ++round)
      for (int& x : dstl::host_access(columns.get_column(c))) ++x;
  };
  std::thread other(count_up, 1);
  count_up(0);
  other.join();
  BOOST_TEST(holds(columns, std::vector(1000, 20)));
}

BOOST_AUTO_TEST_CASE(a_repeated_position_keeps_its_change) {
  dstl::vector<twelve_bytes> v{1, 2};
  {
    const auto copy = dstl::host_access(dstl::select(v, std::vector{0, 0, 0, 1, 1}));
    copy[1] = 5;
    copy[3] = 6;
    copy[4] = 7;
  }
  BOOST_TEST(holds(v, {5, 7}));
}

BOOST_AUTO_TEST_CASE(a_reference_sees_writes_to_the_container) {
  dstl::vector<int> v{1, 2, 3, 4};
  std::size_t next = 0;
  for (const int& x : dstl::host_access(v)) {
    if (++next < v.size()) v[next] += x;
  }
  BOOST_TEST(holds(v, {1, 3, 6, 10}));
  {
    auto h = dstl::host_access(v);
    int& first = h[0];
    dstl::fill(v, 5);
    BOOST_TEST(first == 5);
    first = 1;
  }
  BOOST_TEST(holds(v, {1, 5, 5, 5}));
}

BOOST_AUTO_TEST_CASE(zips_ragged_vectors_and_host_ranges) {
  dstl::vector<int> a{1, 2};
  dstl::ragged_vector<int> rows{{3}, {4}};
  {
    const auto both = dstl::host_access(dstl::views::zip(a, rows.values()));
    both[1] = {5, 6};
    const auto copy = dstl::host_access(rows);
    copy[0][0] = 7;
    rows.push_back({8});
  }
  BOOST_TEST(holds(a, {1, 5}));
  BOOST_TEST(holds(rows.values(), {7, 6, 8}));

  std::vector<int> host{1, 2};
  const auto same = dstl::host_access(host);
  same[0] = 9;
  BOOST_TEST(host[0] == 9);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
