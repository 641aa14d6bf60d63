// Adds or subtracts two Matrix Market files.
//
//     example/run matrix_add A.mtx (+|-) B.mtx [RESULT.mtx]
#include <iostream>
#include <string_view>

#include <dstl/matrix_market.hpp>

int main(int argc, char** argv) try {
  const std::string_view sign = argc > 2 ? argv[2] : "";
  if (argc < 4 || argc > 5 || (sign != "+" && sign != "-")) {
    std::cerr << "usage: matrix_add A.mtx (+|-) B.mtx [RESULT.mtx]\n";
    return 2;
  }
  using matrix = dstl::coo_matrix<double, std::int64_t>;
  const auto a = dstl::read_matrix_market<matrix>(argv[1]);
  const auto b = dstl::read_matrix_market<matrix>(argv[3]);
  matrix c;
  if (sign == "+") {
    dstl::add(a, b, c);
  } else {
    dstl::subtract(a, b, c);
  }
  if (argc == 5) {
    dstl::write_matrix_market(argv[4], c);
  } else {
    dstl::write_matrix_market(std::cout, c);
  }
} catch (const std::exception& error) {
  std::cerr << "matrix_add: " << error.what() << '\n';
  return 1;
}
