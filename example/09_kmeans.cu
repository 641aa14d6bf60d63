// k-means clustering, built from transform, sort_by_key and segmented sums.
#include <cmath>

#include <dstl/dstl.hpp>

#include "lesson.hpp"

struct point {
  float x;
  float y;

  DSTL_FN point operator+(point other) const { return {x + other.x, y + other.y}; }
  [[nodiscard]] DSTL_FN float distance_to(point other) const {
    return hypotf(x - other.x, y - other.y);
  }
};

void lesson() {
  constexpr int n = 6000;
  constexpr int k = 3;
  const auto on_three_rings = [] DSTL_FN(int i) {
    const auto angle = static_cast<float>(i);
    return point{10.0F * static_cast<float>(i % k) + cosf(angle), 5 + sinf(angle)};
  };
  dstl::vector<point> points = dstl::views::iota(0, n) | dstl::views::transform(on_three_rings);
  dstl::vector<point> centres{{-3, 0}, {8, 9}, {15, 0}};
  dstl::vector<int> labels(n);
  dstl::vector<int> counts(k + 1);  // The extra count makes the scan end with the total.
  dstl::vector<int> offsets(k + 1);

  const auto all_centres = centres.view();
  const auto nearest = [=] DSTL_FN(point p) {
    const auto is_nearer = [&](point a, point b) { return p.distance_to(a) < p.distance_to(b); };
    return dstl::min_element(all_centres, is_nearer) - all_centres.begin();
  };
  const auto mean = [] DSTL_FN(point sum, int count) {
    return point{sum.x / static_cast<float>(count), sum.y / static_cast<float>(count)};
  };
  for (int round = 0; round < 5; ++round) {
    dstl::transform(points, labels, nearest);
    dstl::sort_by_key(labels, points);
    dstl::histogram(labels, counts);
    dstl::exclusive_scan(counts, offsets, 0);
    dstl::segmented::reduce(dstl::segments(points, offsets), centres);
    dstl::transform(centres, counts, centres, mean);
  }

  for (const point centre : centres) std::cout << centre.x << ", " << centre.y << '\n';
  expect(centres[2].get().distance_to({20, 5}) < 0.01F, "the last centre is that of the last ring");

  // Exercise: total each shop's sales. Sort the sales by shop, then use reduce_by_key.
  dstl::vector<int> shops{2, 1, 2, 3, 1};
  dstl::vector<int> sales{10, 20, 30, 40, 50};
  dstl::vector<int> totals(3);
  YOUR_ANSWER(9);
  exercise(totals == dstl::vector<int>{70, 40, 40});
}
