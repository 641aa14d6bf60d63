// From std::vector to dstl::vector.
#include <vector>

#include <dstl/dstl.hpp>

#include "lesson.hpp"

void lesson() {
  const std::vector<double> samples{3, -4, 1, 2};
  dstl::vector<float> v = samples;  // Copies to the GPU, and converts to float.
  dstl::transform(v, v, [] DSTL_FN(float x) { return x * x; });
  dstl::sort(v);
  std::cout << v << " adds up to " << dstl::reduce(v) << '\n';

  // You can access single elements too, but each access is a separate transfer.
  v.push_back(25);
  v[0] = 0;
  const std::vector<float> back = dstl::to_host(v);
  expect(back == std::vector<float>{0, 4, 9, 16, 25}, "the squares came back sorted");

  // Exercise: remove the negative readings, and sort the rest from greatest to least.
  dstl::vector<int> readings{4, -1, 7, -3, 5};
  YOUR_ANSWER(1);
  exercise(readings == dstl::vector<int>{7, 5, 4});
}
