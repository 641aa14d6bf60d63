// Solves A x = b by conjugate gradients, and prints the residual of each step.
//
//     example/run conjugate_gradient A.mtx
//
// A must be symmetric and positive definite, as example/rod.mtx is. b is all ones.
#include <cmath>
#include <iostream>

#include <dstl/dstl.hpp>
#include <dstl/matrix_market.hpp>

using matrix = dstl::csr_matrix<double>;
using vector = dstl::vector<double>;
enum : unsigned char { error, curvature, next_error };  // The positions of three dot products.

void require_symmetric(const matrix& a) {
  if (a.number_rows() == 0 || a.number_rows() != a.number_columns())
    throw std::invalid_argument("the matrix must be square, and not empty");
  matrix difference;
  dstl::transpose(a, difference);
  dstl::subtract(a, difference, difference);
  const auto squared_norm = [](const matrix& m) {
    return dstl::transform_reduce(m.values(), m.values(), 0.0);
  };
  if (!std::isfinite(squared_norm(a)))
    throw std::invalid_argument("the matrix's entries are too large, or not finite");
  if (squared_norm(difference) > 1e-24 * squared_norm(a))
    throw std::invalid_argument("the matrix is not symmetric");
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("give one file: conjugate_gradient A.mtx");
  const auto a = dstl::read_matrix_market<matrix>(argv[1]);
  require_symmetric(a);

  const std::size_t n = a.number_rows();
  vector x(n);
  vector residual(n, -1.0);  // A x - b
  vector direction(n, 1.0);
  vector product(n);
  vector sums{static_cast<double>(n), 0, 0};
  dstl::vector<bool> goes_on{true};
  dstl::bounded_vector<double> history(10 * n);
  const dstl::view<double> sum = sums;
  const dstl::bounded_view<double> out = history;
  const auto step = [=] DSTL_FN(double u, double v) { return u + sum[error] / sum[curvature] * v; };
  dstl::repeat_while(goes_on, [&](const dstl::stream& s) {  // The device decides when to stop.
    dstl::multiply(dstl::on(s), a, direction, product);
    dstl::transform_reduce_into(dstl::on(s), direction, product, sums.begin() + curvature, 0.0);
    dstl::transform(dstl::on(s), x, direction, x, step);
    dstl::transform(dstl::on(s), residual, product, residual, step);
    dstl::transform_reduce_into(dstl::on(s), residual, residual, sums.begin() + next_error, 0.0);
    dstl::transform(dstl::on(s), residual, direction, direction, [=] DSTL_FN(double r, double d) {
      return sum[next_error] / sum[error] * d - r;
    });
    dstl::generate(dstl::on(s), goes_on, [=] DSTL_FN() {
      sum[error] = sum[next_error];
      out.push_back(sqrt(sum[error] / n));
      return sum[error] > 1e-20 * n && sum[curvature] > 0 && out.size() < out.capacity();
    });
  });
  if (sums[curvature] <= 0) throw std::invalid_argument("the matrix is not positive definite");
  if (!(sums[error] <= 1e-20 * n)) throw std::runtime_error("it did not converge");
  std::cout << "|b - A x| / |b| = " << history << "\nconverged in " << history.size()
            << " steps\nx = " << x << '\n';
} catch (const std::exception& failure) {
  std::cerr << "conjugate_gradient: " << failure.what() << '\n';
  return 1;
}
