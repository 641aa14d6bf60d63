// Pipes: several steps fused into one pass over memory.
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>
#include <dstl/numeric.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

void lesson() {
  constexpr int n = dstl::is_host_backend || dstl::is_simulator ? 1 << 16 : 1 << 26;
  const dstl::vector<float> a(n, 5);
  const dstl::vector<float> b(n, 2);
  const auto square = [] DSTL_FN(float x) { return x * x; };

  // These three kernels read or write a whole array six times.
  dstl::vector<float> between(n);
  double stepwise = 0;
  const double slow = milliseconds([&] {
    dstl::transform(a, b, between, std::minus<>{});
    dstl::transform(between, between, square);
    stepwise = dstl::reduce(between, 0.0);
  });

  // This one kernel reads two arrays. A pipeline computes nothing until an algorithm reads it.
  namespace views = dstl::views;
  const auto gap = []
      DSTL_FN(dstl::tuple<float, float> both) { return dstl::get<0>(both) - dstl::get<1>(both); };
  const auto squared_gaps = views::zip(a, b) | views::transform(gap) | views::transform(square);
  double fused = 0;
  const double fast = milliseconds([&] { fused = dstl::reduce(squared_gaps, 0.0); });

  std::cout << "stepwise " << slow << " ms, fused " << fast << " ms\n";
  expect(stepwise == 9.0 * n && fused == stepwise, "both give the squared distance");

  // Exercise: add up the squares of 1 to 100, with no container. Start from views::iota.
  long sum = 0;
  YOUR_ANSWER(6);
  exercise(sum == 338350);
}
