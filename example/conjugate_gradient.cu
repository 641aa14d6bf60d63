// Solves A x = b by conjugate gradients, and prints the residual as it goes.
//
//     example/run conjugate_gradient A.mtx
//
// A must be symmetric and positive definite, as example/rod.mtx is. b is all ones.
#include <cmath>
#include <iomanip>
#include <iostream>

#include <dstl/matrix_market.hpp>
#include <dstl/sparse.hpp>

using matrix = dstl::csr_matrix<double>;
using vector = dstl::vector<double>;

double dot(const vector& a, const vector& b) { return dstl::transform_reduce(a, b, 0.0); }

/// out = a + factor * b
void add_scaled(const vector& a, double factor, const vector& b, vector& out) {
  dstl::transform(a, b, out, [=] DSTL_FN(double x, double y) { return x + factor * y; });
}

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
  const vector b(n, 1.0);
  vector x(n);
  vector residual = b;
  vector direction = b;
  vector product(n);
  const double start = dot(b, b);
  std::size_t step = 0;
  std::cout << std::setprecision(3) << "  step  |b - A x| / |b|\n";
  for (double error = start; error > 1e-20 * start;) {
    if (++step > 10 * n) throw std::runtime_error("it did not converge");
    dstl::multiply(a, direction, product);
    const double curvature = dot(direction, product);
    if (curvature <= 0) throw std::invalid_argument("the matrix is not positive definite");
    add_scaled(x, error / curvature, direction, x);
    add_scaled(residual, -error / curvature, product, residual);
    const double before = std::exchange(error, dot(residual, residual));
    add_scaled(residual, error / before, direction, direction);
    std::cout << std::setw(6) << step << "  " << std::sqrt(error / start) << '\n' << std::flush;
  }

  // Rounding errors make the running residual drift from the true one, so compute it again.
  dstl::multiply(a, x, product);
  add_scaled(b, -1, product, residual);
  std::cout << "converged in " << step << " steps; the true residual is "
            << std::sqrt(dot(residual, residual) / start) << "\nx = " << x << '\n';
} catch (const std::exception& error) {
  std::cerr << "conjugate_gradient: " << error.what() << '\n';
  return 1;
}
