#include <sstream>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/complex.hpp>
#include <dstl/sparse.hpp>

#include "support/common.hpp"

namespace test {

using entry_triple = std::tuple<index, index, float>;
using triples = std::vector<entry_triple>;

template <class M>
triples entries(const M& m) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it converts, for most types.
  const dstl::host_coo_matrix<float, typename M::index_type> coo(m);
  triples all;
  for (std::size_t i = 0; i < coo.number_entries(); ++i)
    all.emplace_back(coo.row_indices()[i], coo.column_indices()[i], coo.values()[i]);
  return all;
}

template <class M>
M matrix_a() {
  return {2, 3, {0, 0, 1}, {0, 2, 1}, {1, 2, 3}};
}
template <class M>
M matrix_b() {
  return {2, 3, {0, 0, 1, 1}, {1, 2, 1, 2}, {4, -2, 3, 5}};
}
const triples a_plus_b{{0, 0, 1}, {0, 1, 4}, {1, 1, 6}, {1, 2, 5}};

using formats = boost::mpl::list<dstl::csr_matrix<float>, dstl::coo_matrix<float, std::int64_t>,
                                 dstl::host_csr_matrix<float>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(small_sums_and_differences, T, formats) {
  auto a = matrix_a<T>();
  auto b = matrix_b<T>();
  T c;
  dstl::add(a, b, c);
  BOOST_TEST(same(entries(c), a_plus_b));
  const float* memory = c.values().data();
  dstl::add(a, b, c, dstl::keep_zeros);
  BOOST_TEST(c.number_entries() == 5U);
  BOOST_TEST(c.values().data() == memory);
  dstl::subtract(a, b, c);
  BOOST_TEST(same(entries(c), {{0, 0, 1}, {0, 1, -4}, {0, 2, 4}, {1, 2, -5}}));
  dstl::subtract(a, a, c);
  BOOST_TEST(c.number_entries() == 0U);
  dstl::transform_elementwise(a, b, c, std::multiplies<>{});
  BOOST_TEST(same(entries(c), {{0, 2, -4}, {1, 1, 9}}));
  dstl::add(a, -2, c);
  BOOST_TEST(same(entries(c), {{0, 0, -1}, {1, 1, 1}}));
  dstl::add(a, b, b);
  dstl::add(a, matrix_b<T>(), a);
  BOOST_TEST(same(entries(a), a_plus_b));
  BOOST_TEST(same(entries(b), a_plus_b));
  BOOST_CHECK_EXCEPTION(dstl::add(T(2, 3), T(3, 2), a), std::invalid_argument,
                        mentions("2x3 and 3x2"));
  BOOST_TEST(same(entries(a), a_plus_b));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(construction_sorts_sums_and_checks, T, formats) {
  const T m(3, 3, {2, 0, 2, 0}, {1, 2, 1, 0}, {1, 2, 3, 4});
  BOOST_TEST(same(entries(m), {{0, 0, 4}, {0, 2, 2}, {2, 1, 4}}));
  BOOST_TEST(same(entries(T::from_csr(3, 3, {0, 2, 2, 3}, {2, 0, 1}, {2, 4, 4})), entries(m)));
  const dstl::matrix<float> dense = m;
  BOOST_TEST(holds(dense, {4, 0, 2, 0, 0, 0, 0, 4, 0}));
  BOOST_TEST(same(entries(T(dense)), entries(m)));
  BOOST_CHECK_EXCEPTION(T(2, 2, {0}, {2}, {1}), std::out_of_range,
                        mentions("index 2 is out of range for extent 2 on axis 1"));
  BOOST_CHECK_THROW(T(2, 2, {0, 1}, {0}, {1}), std::invalid_argument);
  BOOST_CHECK_THROW(T::from_csr(1, 2, {0, 1}, {0, 1}, {1, 1}), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(repeated_entries_fit_their_type_or_are_refused) {
  const auto summed = []<class T>(std::vector<T> values) {
    const std::vector<int> ones(values.size(), 1);
    return dstl::to_host(dstl::coo_matrix<T>(2, 2, ones, ones, values).values())[0];
  };
  BOOST_CHECK_EXCEPTION(summed(std::vector{INT32_MIN, -1}), std::overflow_error,
                        mentions("row 1, column 1"));
  BOOST_CHECK_THROW(summed(std::vector(5000, 1 << 20)), std::overflow_error);
  BOOST_TEST(summed(std::vector{INT32_MAX, 5, 0, -6}) == INT32_MAX - 1);
  BOOST_CHECK_THROW(summed(std::vector{3e38F, 3e38F}), std::overflow_error);
  BOOST_TEST(summed(std::vector{INFINITY, 1.F}) == INFINITY);
}

BOOST_AUTO_TEST_CASE(an_index_is_checked_before_it_is_narrowed) {
  using matrix = dstl::host_csr_matrix<int>;
  const std::vector<std::int64_t> wide{(std::int64_t{1} << 32) + 1};
  BOOST_CHECK_THROW(matrix(2, 2, wide, {0}, {1}), std::out_of_range);
  BOOST_CHECK_THROW(matrix::from_csr(1, 2, {0, 1}, wide, {1}), std::out_of_range);
  BOOST_CHECK_THROW(matrix::from_csr(SIZE_MAX, 2, {}, {}, {}), std::length_error);
}

BOOST_AUTO_TEST_CASE(a_count_too_large_for_the_index) {
  BOOST_CHECK_THROW(dstl::coo_matrix<float>(1, std::size_t{1} << 31), std::length_error);
}

BOOST_AUTO_TEST_CASE(formats_mix) {
  using csr = dstl::csr_matrix<float>;
  using coo = dstl::coo_matrix<float>;
  const dstl::matrix<float> dense_b = matrix_b<coo>();
  csr sparse;
  dstl::matrix<float> dense;
  dstl::add(matrix_a<coo>(), matrix_b<csr>(), sparse);
  BOOST_TEST(same(entries(sparse), a_plus_b));
  dstl::add(matrix_a<csr>(), dense_b, sparse);
  BOOST_TEST(same(entries(sparse), a_plus_b));
  dstl::add(matrix_a<csr>(), matrix_b<coo>(), dense);
  BOOST_TEST(holds(dense, {1, 4, 0, 0, 6, 5}));
}

BOOST_AUTO_TEST_CASE(dense_matrices_add_by_position) {
  pitched_matrix<int> a{{1, 2}, {3, 4}};
  dstl::add(a, a.transposed(), a);
  BOOST_TEST(holds(a, {2, 5, 5, 8}));
  dstl::host_matrix<int> host(a);
  dstl::add(host[0], 10, host[1]);
  BOOST_TEST(holds(host, {2, 5, 12, 15}));
  BOOST_CHECK_THROW(dstl::subtract(a, a, a.sub_block({0, 0}, {1, 2})), std::invalid_argument);
}

/// About a tenth full, but for one row with half of all entries and a band of empty ones.
dstl::host_matrix<float> random_dense(index rows, index columns, unsigned seed) {
  dstl::host_matrix<float> m(rows, columns);
  const auto values = random_values(rows * columns, 40, seed);
  for (index i = 0; i < rows * columns; ++i) {
    const index row = i / columns;
    if (row == 1 || (values[i] < 5 && (row < rows / 3 || row > 2 * rows / 3)))
      m.data()[i] = static_cast<float>(values[i] - 2);
  }
  return m;
}

BOOST_AUTO_TEST_CASE_TEMPLATE(random_matrices_agree_with_dense, T, formats) {
  for (const auto& [rows, columns] : {std::pair{0, 4}, {10, 9000}, {300, 300}, {20'000, 3}}) {
    const auto a = random_dense(rows, columns, 1);
    auto expected = random_dense(rows, columns, 2);
    T c(expected);
    dstl::subtract(T(a), c, c);
    for (std::size_t i = 0; i < a.size(); ++i)
      expected.data()[i] = a.data()[i] - expected.data()[i];
    BOOST_TEST(same(entries(c), entries(dstl::host_coo_matrix<float>(expected))));
  }
}

BOOST_AUTO_TEST_CASE(transposing_and_permuting) {
  dstl::csr_matrix<float> m(3, 3, {0, 2}, {1, 2}, {5, 7});
  dstl::transpose(m);
  BOOST_TEST(same(entries(m), {{1, 0, 5}, {2, 2, 7}}));
  dstl::permute(m, std::vector{2, 0, 1});
  BOOST_TEST(same(entries(m), {{0, 2, 5}, {1, 1, 7}}));
  BOOST_CHECK_THROW(dstl::permute(m, std::vector{2, 0, 0}), std::invalid_argument);
  dstl::unpermute(m, std::vector{2, 0, 1});
  BOOST_TEST(same(entries(m), {{1, 0, 5}, {2, 2, 7}}));
}

BOOST_AUTO_TEST_CASE(complex_values_views_and_printing) {
  using complex = dstl::complex<double>;
  dstl::csr_matrix<complex> z(2, 2, {1}, {0}, {complex(1, 2)});
  dstl::add(z, z, z);
  BOOST_CHECK(z.values()[0] == complex(2, 4));

  auto m = matrix_a<dstl::csr_matrix<float>>();
  const dstl::csr_view<float> view = m;
  dstl::for_each_index(1, [=] DSTL_FN(index) { view.values()[view.row_offsets()[1]] = 9; });
  std::ostringstream text;
  text << m;
  BOOST_TEST(text.str() == "2x3 {(0, 0): 1, (0, 2): 2, (1, 1): 9}");
}

}  // namespace test
