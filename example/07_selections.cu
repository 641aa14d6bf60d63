// Selections: reading and writing parts of a matrix by ranges, indices and masks.
#include <dstl/iterator.hpp>
#include <dstl/matrix.hpp>
#include <dstl/numeric.hpp>
#include <dstl/select.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

void lesson() {
  dstl::matrix<int> m(3, 4);
  dstl::iota(m, 0);

  // Evenly spaced positions select a slice. Bounds are inclusive, and -1 is the last position.
  auto mirrored = dstl::select(m, dstl::all, dstl::seq(-1, 0, -1));
  dstl::assign(m, mirrored);  // Reads the whole source before it writes.

  // Indices and masks select a range that you can pass to any algorithm.
  auto corners = dstl::select(m, std::vector{0, -1}, std::vector{0, -1});
  dstl::assign(corners, 0);
  const auto is_large = [] DSTL_FN(int x) { return x > 5; };
  const auto first_column = m.get_column(0);
  auto large_rows = dstl::select(m, first_column | dstl::views::transform(is_large), dstl::all);

  std::cout << m << '\n';
  expect(m == dstl::matrix<int>{{0, 2, 1, 0}, {7, 6, 5, 4}, {0, 10, 9, 0}},
         "it is mirrored, with no corners");
  expect(dstl::reduce(large_rows) == 22, "the mask chose the middle row");

  // Exercise: with one assignment, set every second column to 1, starting with the first.
  dstl::matrix<int> stripes(2, 5);
  YOUR_ANSWER(7);
  exercise(stripes == dstl::matrix<int>{{1, 0, 1, 0, 1}, {1, 0, 1, 0, 1}});
}
