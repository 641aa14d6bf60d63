// The program in the README.
#include <iostream>
#include <vector>

#include <dstl/dstl.hpp>

int main() try {
  const std::vector<double> samples{3, -4, 1, 2, 0, 5};
  dstl::matrix<float> m(2, 3);
  dstl::copy(samples, m);  // Copies to the GPU, and converts to float.
  dstl::transform(m, m, [] DSTL_FN(float x) { return x * x; });

  dstl::vector<float> sums(3);
  dstl::segmented::reduce(m.columns(), sums);
  dstl::sort(sums, std::greater<>{});
  std::cout << *dstl::max_element(m.get_row(0)) << ' ' << sums << '\n';  // 16 [26, 16, 13]
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
