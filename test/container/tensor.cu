#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/cube.hpp>

#include "support/common.hpp"

namespace test {

using matrices = boost::mpl::list<dstl::matrix<int>, pitched_matrix<int>, dstl::host_matrix<int>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(rows_and_columns, T, matrices) {
  T m{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(m.number_rows() == 2U);
  BOOST_TEST(m.number_columns() == 3U);
  BOOST_TEST(m(1, 2) == 6);
  BOOST_TEST(m[1][0] == 4);
  BOOST_TEST(holds(m.get_row(1), {4, 5, 6}));
  BOOST_TEST(holds(m.columns()[2], {3, 6}));
  BOOST_TEST(holds(m.transposed(), {1, 4, 2, 5, 3, 6}));
  m.get_column(1).fill(0);
  for (const auto row : m.rows()) row[0] += 10;
  BOOST_TEST(holds(m, {11, 0, 3, 14, 0, 6}));
  BOOST_CHECK_THROW(m.at(2, 0), std::out_of_range);
  BOOST_CHECK_THROW(m.at(0, 3), std::out_of_range);
  BOOST_CHECK_THROW(m.get_column(3), std::out_of_range);
  BOOST_CHECK_THROW((T{{1, 2}, {3}}), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(resize_keeps_the_overlap, T, matrices) {
  T m{{1, 2, 3}, {4, 5, 6}};
  m.resize(3, 2, 9);
  BOOST_TEST(holds(m, {1, 2, 4, 5, 9, 9}));
  BOOST_CHECK_THROW(m.resize(std::size_t{1} << 40, std::size_t{1} << 40), std::bad_alloc);
  BOOST_TEST(holds(m, {1, 2, 4, 5, 9, 9}));
  const T copy = m;
  m.resize(0, 2);
  BOOST_TEST(m.empty());
  m = copy;
  BOOST_CHECK(m == copy);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(shapes_count_in_comparisons, T, matrices) {
  BOOST_CHECK(T(2, 3, 7) != T(3, 2, 7));
  BOOST_CHECK(T(2, 3, 7) < T(3, 2, 7));
  BOOST_CHECK(T(2, 3, 7) == dstl::matrix<int>(2, 3, 7));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(empty_and_tall_matrices, T, matrices) {
  for (const auto& [rows, columns] :
       {std::pair{0, 5}, {5, 0}, {is_small_run() ? 1000 : 100'000, 3}}) {
    T m(rows, columns, 1);
    const T copy = m;
    dstl::transform(copy, m, squared{});
    dstl::fill(m, 2);
    BOOST_TEST(dstl::reduce(m) == 2 * rows * columns);
    BOOST_CHECK(dstl::max_element(m) == m.begin());
    BOOST_TEST(m.rows().size() == m.number_rows());
    BOOST_TEST(dstl::to_host(copy).size() == m.size());
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_reshape_keeps_the_elements_in_order, T, matrices) {
  T m{{1, 2, 3}, {4, 5, 6}};
  m.reshape(3, 2);
  BOOST_TEST(holds(m, {1, 2, 3, 4, 5, 6}));
  m.reshape(1, 4);
  m.reshape(5, 1);
  BOOST_TEST(holds(m, {1, 2, 3, 4, 0}));
}

BOOST_AUTO_TEST_CASE(padded_rows_start_on_the_pitch) {
  const pitched_matrix<twelve_bytes> m(3, 50, 1);
  BOOST_TEST(m.pitch() == 1024U);
  BOOST_TEST(reinterpret_cast<const char*>(m[2].data()) - reinterpret_cast<const char*>(m.data()) ==
             2048);
}

using cubes = boost::mpl::list<dstl::cube<int>, dstl::cube<int, dstl::pitch_allocator<int>>,
                               dstl::host_cube<int>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_line_and_plane_of_a_cube, T, cubes) {
  T c(2, 3, 4);
  dstl::iota(c, 0);
  BOOST_TEST(c(1, 2, 3) == 23);
  const typename T::const_row_type row = c.get_row(2, 1);
  const typename T::column_type column = c.get_column(1, 3);
  const typename T::depth_type depth = c.get_depth(1, 1);
  const typename T::slice_xy_type xy = c.get_xy(2);
  const typename T::slice_xz_type xz = c.get_xz(1);
  const typename T::slice_yz_type yz = c[1];
  BOOST_TEST(holds(row, {9, 21}));
  BOOST_TEST(holds(column, {15, 19, 23}));
  BOOST_TEST(holds(depth, {16, 17, 18, 19}));
  BOOST_TEST(holds(xy, {2, 6, 10, 14, 18, 22}));
  BOOST_TEST(holds(xz, {4, 5, 6, 7, 16, 17, 18, 19}));
  BOOST_TEST(holds(yz.get_column(1), {13, 17, 21}));
  BOOST_TEST(holds(c.lanes(1)[5], {13, 17, 21}));
  BOOST_TEST(dstl::reduce(xz) == 92);
  c.resize(3, 2, 2, -1);
  BOOST_TEST(holds(c, {0, 1, 4, 5, 12, 13, 16, 17, -1, -1, -1, -1}));
}

BOOST_AUTO_TEST_CASE(ranks_one_and_four) {
  const dstl::tensor<int, 1> line{1, 2, 3};
  BOOST_TEST(holds(line.lanes(0)[0], {1, 2, 3}));
  dstl::tensor<int, 4> t(2, 3, 4, 5);
  dstl::iota(t, 0);
  BOOST_TEST(t(1, 2, 3, 4) == 119);
  BOOST_TEST(t[1][1].extent(1) == 5U);
  BOOST_TEST(holds(t.sub_block({1, 1, 2, 3}, {1, 2, 1, 2}), {93, 94, 113, 114}));
  BOOST_CHECK_THROW(static_cast<void>(t.sub_block({1, 1, 2, 3}, {1, 2, 1, 3})), std::out_of_range);
  BOOST_CHECK_THROW(t.extent(4), std::out_of_range);
}

BOOST_AUTO_TEST_CASE(tensors_convert_across_types_layouts_and_spaces) {
  const dstl::host_matrix<double> host{{1.5, 2.5}, {3.5, 4.5}};
  const pitched_matrix<int> device(host);
  const dstl::matrix<float> flipped(device.transposed());
  BOOST_TEST(holds(flipped, {1, 3, 2, 4}));
}

}  // namespace test
