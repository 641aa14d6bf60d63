#include <dstl/algorithm/sort.hpp>
#include <dstl/segmented/scan.hpp>
#include <dstl/segmented/sort.hpp>

#include "support/segment_shapes.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(sort_is_a_loop_of_std) {
  check_in_place([](const auto& all) { dstl::segmented::sort(all); },
                 [](auto& v) { std::sort(v.begin(), v.end()); });
}

BOOST_AUTO_TEST_CASE(stable_sort_is_a_loop_of_std) {
  check_in_place([](const auto& all) { dstl::segmented::stable_sort(all, by_tens{}); },
                 [](auto& v) { std::stable_sort(v.begin(), v.end(), by_tens{}); });
}

struct latest {
  DSTL_FN int operator()(int /*earlier*/, int later) const { return later; }
};

BOOST_AUTO_TEST_CASE(values_move_with_their_keys) {
  for_each_shape([](const auto& keys, const auto& read) {
    // A plain range has each value at its key's position, and so does this copy.
    nested expected = read();
    dstl::vector<int> values(200'000, -1);
    dstl::segmented::inclusive_scan(keys, values, latest{});
    dstl::segmented::stable_sort_by_key(keys, values, by_tens{});
    for (auto& segment : expected) std::stable_sort(segment.begin(), segment.end(), by_tens{});
    BOOST_TEST(same(read(), expected));
    dstl::vector<int> moved(values.size(), -1);
    dstl::segmented::inclusive_scan(keys, moved, latest{});
    BOOST_CHECK(values == moved);
  });
}

BOOST_AUTO_TEST_CASE(narrow_values_have_segments_of_their_own,
                     *boost::unit_test::precondition(allows_unset_reads)) {
  dstl::matrix<int> keys{{2, 1}, {3, 4}};
  dstl::vector<char> letters{'-', 'a', 'b', 'c', 'd'};
  dstl::segmented::sort_by_key(dstl::segments(keys, std::vector{0, 2, 4}),
                               dstl::segments(letters, std::vector{1, 3, 5}));
  BOOST_TEST(holds(letters, {'-', 'b', 'a', 'c', 'd'}));
  BOOST_CHECK_THROW(dstl::segmented::sort_by_key(keys.rows(), letters.first(3)), std::length_error);
}

using sorted_types = boost::mpl::list<float, huge_record>;

BOOST_AUTO_TEST_CASE_TEMPLATE(other_elements_descending, T, sorted_types) {
  for (const index columns : {index{37}, index{dstl::is_host_backend || dstl::is_simulator ||
                                                       sizeof(T) > 4 || is_small_run()
                                                   ? 300
                                                   : 1 << 19}}) {
    std::vector<T> host;
    for (const int x : random_values(2 * columns, 1000)) host.push_back(static_cast<T>(x - 500));
    dstl::matrix<T> m(2, columns, dstl::no_init);
    dstl::copy(host, m);
    dstl::segmented::sort(m.rows(), std::greater<>{});
    std::sort(host.rbegin(), host.rbegin() + columns);
    std::sort(host.rbegin() + columns, host.rend());
    BOOST_TEST(holds(m, host));
  }
}

BOOST_AUTO_TEST_CASE(a_stable_sort_keeps_the_zeros_of_a_row_in_order) {
  dstl::matrix<float> m{{0.0F, 2, -0.0F, -1}, {-0.0F, 0.0F, -3, -0.0F}};
  dstl::segmented::stable_sort(m.rows());
  BOOST_TEST(holds(m, {-1.0F, 0.0F, 0.0F, 2.0F, -3.0F, 0.0F, 0.0F, 0.0F}));
  std::vector<int> signs;
  for (const float x : dstl::to_host(m)) signs.push_back(std::signbit(x) ? 1 : 0);
  BOOST_TEST(same(signs, {1, 0, 1, 0, 1, 1, 0, 1}));
}

BOOST_AUTO_TEST_CASE(a_column_whose_elements_are_adjacent_is_sorted_where_it_is) {
  dstl::matrix<int> m{{9}, {3}, {1}, {2}, {0}};
  const auto column = m.get_column(0);
  dstl::sort(column.begin() + 1, column.end() - 1);
  BOOST_TEST(holds(m, {9, 1, 2, 3, 0}));
}

}  // namespace test
