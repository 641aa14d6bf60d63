// Solves A x = b by conjugate gradients, and prints the residual of each step.
//
//     example/run conjugate_gradient A.mtx
//
// A must be symmetric and positive definite, as example/rod.mtx is. b is all ones.
#include <cmath>
#include <iostream>

#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/matrix_market.hpp>
#include <dstl/sparse.hpp>

using matrix = dstl::csr_matrix<double>;
using vector = dstl::vector<double>;

/// The positions of three dot products.
enum : unsigned char { error, curvature, next_error };

struct add_scaled {
  dstl::view<const double> sums;
  int over, under, sign = 1;
  DSTL_FN double operator()(double a, double b) const {
    return a + sign * sums[over] / sums[under] * b;
  }
};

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
  vector residual(n, 1.0);
  vector direction = residual;
  vector product(n);
  vector sums{static_cast<double>(n), 0, 0};
  dstl::vector<bool> goes_on{true};
  dstl::bounded_vector<double> history(10 * n);
  // Every number stays on the device, which also decides when to stop.
  dstl::repeat_while(goes_on, [&](const dstl::stream& s) {
    dstl::multiply(dstl::on(s), a, direction, product);
    dstl::transform_reduce_into(dstl::on(s), direction, product, sums.begin() + curvature, 0.0);
    dstl::transform(dstl::on(s), x, direction, x, add_scaled{sums, error, curvature});
    dstl::transform(dstl::on(s), residual, product, residual,
                    add_scaled{sums, error, curvature, -1});
    dstl::transform_reduce_into(dstl::on(s), residual, residual, sums.begin() + next_error, 0.0);
    dstl::transform(dstl::on(s), residual, direction, direction,
                    add_scaled{sums, next_error, error});
    dstl::generate(dstl::on(s), goes_on, [n, sum = sums.view(), out = history.view()] DSTL_FN() {
      out.push_back(sqrt((sum[error] = sum[next_error]) / n));
      return sum[error] > 1e-20 * n && sum[curvature] > 0 && out.size() < out.capacity();
    });
  });
  if (!(sums[curvature] > 0)) throw std::invalid_argument("the matrix is not positive definite");
  if (!(sums[error] <= 1e-20 * n)) throw std::runtime_error("it did not converge");
  std::cout << "|b - A x| / |b| = " << history << "\nconverged in " << history.size()
            << " steps\nx = " << x << '\n';
} catch (const std::exception& failure) {
  std::cerr << "conjugate_gradient: " << failure.what() << '\n';
  return 1;
}
