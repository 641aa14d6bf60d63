#include <dstl/complex.hpp>
#include <dstl/half.hpp>
#include <dstl/launch.hpp>
#include <dstl/sparse.hpp>

#include "support/common.hpp"

namespace test::products {

/// Row `r` has about `longest / (r + 1)` entries, so the last rows have none.
dstl::host_csr_matrix<float> power_law(int rows, int longest) {
  std::vector<int> row_of;
  std::vector<int> column_of;
  for (int r = 0; r < rows; ++r) {
    for (int c = r; c < longest; c += r + 1) {
      row_of.push_back(r);
      column_of.push_back(c);
    }
  }
  return {static_cast<std::size_t>(rows), static_cast<std::size_t>(longest), row_of, column_of,
          random_values<float>(std::ssize(row_of), 9)};
}

std::vector<float> by_loop(const dstl::host_csr_matrix<float>& a, const std::vector<float>& x) {
  std::vector<float> y(a.number_rows());
  for (std::size_t r = 0; r < y.size(); ++r) {
    for (int i = a.row_offsets()[r]; i < a.row_offsets()[r + 1]; ++i)
      y[r] += a.values()[i] * x[a.column_indices()[i]];
  }
  return y;
}

BOOST_AUTO_TEST_CASE(halves_multiply_and_add_in_float) {
  const auto one = dstl::detail::convert<dstl::half>(1);
  dstl::csr_matrix<dstl::half> a = dstl::matrix<dstl::half>(1, 3000, one);
  dstl::add(a, 1, a);
  dstl::vector<dstl::half> y(1);
  dstl::multiply(a, dstl::vector<dstl::half>(3000, one), y);
  BOOST_TEST(dstl::detail::widened(dstl::to_host(y)[0]) == 6000);
}

BOOST_AUTO_TEST_CASE(rows_of_any_length_in_any_format_and_memory) {
  for (const auto& [rows, longest] : {std::pair(0, 3), {3, 0}, {1, 1}, {300, 33}, {40, 20'000}}) {
    const auto a = power_law(rows, longest);
    const auto x = random_values<float>(longest, 9);
    const auto check = [&](const auto& matrix, const auto& factor, auto y) {
      dstl::multiply(matrix, factor, y);
      BOOST_TEST(holds(y, by_loop(a, x)));
    };
    check(a, x, std::vector<float>(rows, NAN));
    check(dstl::csr_matrix<float>(a), dstl::vector<float>(x), dstl::vector<float>(rows, NAN));
    check(dstl::coo_matrix<float>(a), x, std::vector<float>(rows, NAN));
  }
}

BOOST_AUTO_TEST_CASE(the_product_can_replace_its_factor_and_repeats_its_bits) {
  const auto host = power_law(9000, 9000);
  const dstl::csr_matrix<float> a(host);
  auto x = random_values<float>(9000, 9);
  dstl::vector<float> v = x;
  dstl::multiply(a, v, v);
  BOOST_TEST(holds(v, by_loop(host, x)));

  for (float& each : x) each /= 7;
  dstl::vector<float> again(9000);
  dstl::multiply(a, dstl::vector<float>(x), v);
  dstl::multiply(a, dstl::vector<float>(x), again);
  BOOST_CHECK(v == again);
}

BOOST_AUTO_TEST_CASE(other_types_and_wrong_shapes) {
  using complex = dstl::complex<double>;
  std::vector<complex> y(1, complex(7));
  const dstl::host_csr_matrix<double> a(1, 2, {0, 0}, {0, 1}, {2, 3});
  BOOST_CHECK_EXCEPTION(dstl::multiply(a, y, y), std::invalid_argument,
                        mentions("1x2 matrix cannot multiply 1"));
  std::vector<complex> x{{1, 1}, {0, 2}};
  BOOST_CHECK_EXCEPTION(dstl::multiply(a, x, x), std::invalid_argument, mentions("cannot give 2"));
  dstl::multiply(a, x, y);
  BOOST_CHECK(y[0] == complex(2, 8));
}

#ifdef DSTL_HAS_KERNELS
__global__ void multiply_in_block(dstl::coo_view<const float> a, dstl::view<const float> x,
                                  dstl::view<float> y) {
  dstl::multiply(dstl::block, a, x, y);
}

BOOST_AUTO_TEST_CASE(a_block_multiplies_views) {
  const auto a = power_law(100, 70);
  const auto x = random_values<float>(70, 9);
  const dstl::coo_matrix<float> on_device(a);
  const dstl::vector<float> factor = x;
  dstl::vector<float> y(100);
  dstl::launch(multiply_in_block, 1, 64, on_device, factor, y);
  BOOST_TEST(holds(y, by_loop(a, x)));
}
#endif

}  // namespace test::products
