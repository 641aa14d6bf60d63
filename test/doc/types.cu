// The reference's snippets for containers, iterators, views, streams and matrices.
#include <sstream>

#include <dstl/dstl.hpp>
#include <dstl/matrix_market.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(type_snippets)

BOOST_AUTO_TEST_CASE(of_vector) {
  /// [vector]
  dstl::vector<int> v = std::vector{1, 2, 3};
  v.push_back(4);
  v[0] = 10;                                       // One trip across the bus.
  const std::vector<int> back = dstl::to_host(v);  // 10, 2, 3, 4
  /// [vector]
  BOOST_TEST(holds(back, {10, 2, 3, 4}));
}

BOOST_AUTO_TEST_CASE(of_array) {
  /// [array]
  dstl::array<int, 3> a{1, 2};  // 1, 2, 0
  dstl::get<2>(a) = 3;
  /// [array]
  BOOST_TEST(holds(a, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(of_tensor) {
  /// [tensor]
  dstl::matrix<int> m{{1, 2, 3}, {4, 5, 6}};
  dstl::cube<int> c(2, 3, 4, 0);
  dstl::copy(m, c.get_xy(1));
  const dstl::host_matrix<int> corner = m.sub_block({0, 1}, {2, 2});  // [[2, 3], [5, 6]]
  /// [tensor]
  BOOST_TEST((c(1, 2, 1) == 6 && holds(corner, {2, 3, 5, 6})));
}

BOOST_AUTO_TEST_CASE(of_slice) {
  /// [slice]
  dstl::vector<int> v{1, 2, 3, 4, 5, 6};
  const dstl::slice<int, 2> m(dstl::device_ptr<int>(v.data()), 2, 3);
  const dstl::view<int, 1, dstl::strided> column = m.get_column(1);
  dstl::for_each_index(2, [=] DSTL_FN(int r) { column[r] = 0; });  // 1, 0, 3, 4, 0, 6
  /// [slice]
  BOOST_TEST(holds(v, {1, 0, 3, 4, 0, 6}));
}

BOOST_AUTO_TEST_CASE(of_select) {
  /// [select]
  dstl::matrix<int> m(3, 3, 1);
  dstl::assign(dstl::select(m, std::vector{2, 0}, dstl::seq(1, -1)), 0);
  dstl::assign(dstl::select(m, dstl::all, dstl::seq_n(0, 1)), {7, 8, 9});
  // [[7, 0, 0], [8, 1, 1], [9, 0, 0]]
  /// [select]
  BOOST_TEST(holds(m, {7, 0, 0, 8, 1, 1, 9, 0, 0}));
}

BOOST_AUTO_TEST_CASE(of_transpose) {
  /// [transpose]
  dstl::matrix<int> m{{1, 2, 3}, {4, 5, 6}};
  dstl::transpose(m);  // [[1, 4], [2, 5], [3, 6]]
  /// [transpose]
  BOOST_TEST((m.number_rows() == 3 && holds(m, {1, 4, 2, 5, 3, 6})));
}

BOOST_AUTO_TEST_CASE(of_iterators) {
  /// [iterators]
  const dstl::vector<int> v{10, 20, 30, 40};
  dstl::matrix<int> out(6, 2);
  const dstl::counting_iterator<int> from_one(1);
  dstl::copy_n(from_one, 2, out[0]);                                              // 1, 2
  dstl::copy_n(dstl::constant_iterator(7), 2, out[1]);                            // 7, 7
  dstl::copy_n(dstl::reverse_iterator(v.end()), 2, out[2]);                       // 40, 30
  dstl::copy_n(dstl::strided_iterator(v.begin(), 2), 2, out[3]);                  // 10, 30
  dstl::copy_n(dstl::permutation_iterator(v.begin(), from_one), 2, out[4]);       // 20, 30
  dstl::copy_n(dstl::transform_iterator(v.begin(), std::negate<>{}), 2, out[5]);  // -10, -20
  /// [iterators]
  BOOST_TEST(holds(out, {1, 2, 7, 7, 40, 30, 10, 30, 20, 30, -10, -20}));
}

BOOST_AUTO_TEST_CASE(of_zip_iterator) {
  /// [zip_iterator]
  const dstl::vector<int> a{1, 1, 1};
  const dstl::vector<int> b{5, 5, 6};
  const dstl::zip_iterator both(a.begin(), b.begin());
  const dstl::discard_iterator nowhere;
  const auto runs = dstl::unique_copy(dstl::subrange(both, both + 3), nowhere) - nowhere;  // 2
  /// [zip_iterator]
  BOOST_TEST((runs == 2));
}

BOOST_AUTO_TEST_CASE(of_pipes) {
  /// [pipes]
  namespace views = dstl::views;
  const auto some = views::iota(0, 10) | views::drop(1) | views::stride(3) | views::take(3);
  const dstl::vector<int> v =
      some | views::reverse | views::transform(std::negate<>{});  // -7, -4, -1
  /// [pipes]
  BOOST_TEST(holds(v, {-7, -4, -1}));
}

BOOST_AUTO_TEST_CASE(of_tuple_views) {
  /// [tuple_views]
  namespace views = dstl::views;
  const dstl::vector<int> v{4, 5, 6};
  const dstl::vector<int> firsts = views::zip(v, views::repeat(0)) | views::keys;  // 4, 5, 6
  const dstl::vector<int> seconds = v | views::adjacent<2> | views::values;        // 5, 6
  const dstl::vector<int> places = v | views::enumerate | views::elements<0>;      // 0, 1, 2
  /// [tuple_views]
  BOOST_TEST((firsts == v && holds(seconds, {5, 6}) && holds(places, {0, 1, 2})));
}

BOOST_AUTO_TEST_CASE(of_tuple) {
  /// [tuple]
  int quotient = 0;
  int remainder = 0;
  dstl::tie(quotient, remainder) = dstl::make_pair(7 / 2, 7 % 2);
  const dstl::tuple<int, int> both = dstl::make_tuple(quotient, remainder);
  const int sum = dstl::apply(dstl::plus<>{}, both);  // 4
  /// [tuple]
  BOOST_TEST((sum == 4 && dstl::get<0>(both) == 3));
}

BOOST_AUTO_TEST_CASE(of_streams) {
  /// [streams]
  const dstl::stream stream;
  dstl::vector<int, dstl::pool_allocator<int>> v(100, dstl::pool_allocator<int>(stream));
  dstl::event start;
  dstl::event stop;
  start.record(stream);
  dstl::fill(dstl::on(stream), v, 1);
  stop.record(stream);
  const float milliseconds = stop - start;  // It waits for both.
  /// [streams]
  BOOST_TEST((milliseconds >= 0 && stop.query() && v.back() == 1));
}

BOOST_AUTO_TEST_CASE(of_arithmetic) {
  /// [arithmetic]
  const dstl::csr_matrix<float> a(2, 2, {0, 1}, {0, 1}, {1, 2});
  const dstl::coo_matrix<float> b(2, 2, {0, 1}, {0, 0}, {1, 5});
  dstl::matrix<float> c;
  dstl::subtract(a, b, c);                                    // [[0, 0], [-5, 2]]
  dstl::add(c, 1, c);                                         // [[1, 1], [-4, 3]]
  dstl::transform_elementwise(c, c, c, std::multiplies<>{});  // [[1, 1], [16, 9]]
  /// [arithmetic]
  BOOST_TEST(holds(c, {1, 1, 16, 9}));
}

BOOST_AUTO_TEST_CASE(of_matrix_market) {
  /// [matrix_market]
  std::stringstream file;
  dstl::write_matrix_market(file, dstl::host_matrix<float>{{0, 2}, {3, 0}});
  const auto m = dstl::read_matrix_market<dstl::host_csr_matrix<float>>(file);  // Two entries.
  /// [matrix_market]
  BOOST_TEST(holds(m.values(), {2, 3}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
