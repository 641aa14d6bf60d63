#include <dstl/bounded_vector.hpp>
#include <dstl/segmented/scan.hpp>

#include "support/segment_shapes.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(inclusive_scan_is_a_loop_of_std) {
  check_in_place(
      [](const auto& all) { dstl::segmented::inclusive_scan(all, all, last_multiple_of_97{}); },
      [](auto& v) { std::inclusive_scan(v.begin(), v.end(), v.begin(), last_multiple_of_97{}); });
}

BOOST_AUTO_TEST_CASE(exclusive_scan_is_a_loop_of_std) {
  check_in_place([](const auto& all) { dstl::segmented::exclusive_scan(all, all, 5); },
                 [](auto& v) {
                   const auto in = v;
                   std::exclusive_scan(in.begin(), in.end(), v.begin(), 5);
                 });
}

BOOST_AUTO_TEST_CASE(long_columns_are_scanned_across_tiles) {
  // A tile has 32 columns, and 512 rows of four bytes. Floats look back in groups of 32 tiles.
  const std::pair<index, index> shapes[] = {{1024, 17}, {1025, 33}, {1567, 70}, {18'001, 20}};
  for (const auto& [rows, columns] : shapes) {
    if (is_small_run() && rows != 1025) continue;
    const auto values = random_values(rows * columns);
    auto kept = values;
    std::vector<float> sums(values.size(), 5);
    for (index i = columns; i < rows * columns; ++i) {
      kept[i] = last_multiple_of_97{}(kept[i - columns], values[i]);
      sums[i] = sums[i - columns] + static_cast<float>(values[i - columns]);
    }
    dstl::matrix<int> m(rows, columns, dstl::no_init);
    dstl::copy(values, m);
    dstl::matrix<float> out(rows, columns, dstl::no_init);
    dstl::segmented::exclusive_scan(m.columns(), out, 5.0F);
    BOOST_TEST(holds(out, sums), rows << 'x' << columns);
    dstl::segmented::inclusive_scan(m.columns(), m.columns(), last_multiple_of_97{});
    BOOST_TEST(holds(m, kept), rows << 'x' << columns);
  }
}

BOOST_AUTO_TEST_CASE(a_plain_output_has_the_layout_of_the_input) {
  const dstl::matrix<int> m{{1, 2, 3}, {4, 5, 6}};
  dstl::matrix<int> out(2, 3);
  dstl::segmented::inclusive_scan(m.columns(), out);
  BOOST_TEST(holds(out, {1, 2, 3, 5, 7, 9}));
  dstl::segmented::inclusive_scan(m.rows(), out, std::plus<>{}, 10);
  BOOST_TEST(holds(out, {11, 13, 16, 14, 19, 25}));
  BOOST_CHECK_THROW(dstl::segmented::inclusive_scan(m.rows(), out.columns()),
                    std::invalid_argument);

  dstl::bounded_vector<int> bounded(9);
  dstl::segmented::inclusive_scan(m.rows(), bounded);
  BOOST_TEST(holds(bounded, {1, 3, 6, 4, 9, 15}));

  std::vector<int> host(6, -1);
  dstl::segmented::exclusive_scan(dstl::segments(m, std::vector{1, 3, 5}), host, 0);
  BOOST_TEST(holds(host, {-1, 0, 2, 0, 4, -1}));
}

}  // namespace test
