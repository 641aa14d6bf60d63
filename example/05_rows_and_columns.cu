// Matrix rows and columns, with timings that show why coalescing matters.
#include <dstl/algorithm/for_each.hpp>
#include <dstl/matrix.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented/reduce.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

void lesson() {
  constexpr int side = dstl::is_host_backend || dstl::is_simulator ? 300 : 16384;
  const dstl::matrix<int> matrix(side, side, 1);
  dstl::vector<int> totals(side);
  const auto m = matrix.view();
  const auto sums = totals.view();

  // A warp's 32 threads load together. With one row each, they read 32 different cache lines.
  // With one column each, they read the same cache line.
  const auto sum_row = [=] DSTL_FN(int r) { sums[r] = dstl::reduce(m.get_row(r)); };
  const auto sum_column = [=] DSTL_FN(int c) { sums[c] = dstl::reduce(m.get_column(c)); };
  std::cout << "a thread for each row:    "
            << milliseconds([&] { dstl::for_each_index(side, sum_row); }) << " ms\n";
  std::cout << "a thread for each column: "
            << milliseconds([&] { dstl::for_each_index(side, sum_column); }) << " ms\n";

  // The segmented algorithms assign threads to suit the shape, and keep the whole GPU busy.
  const auto rows = [&] { dstl::segmented::reduce(matrix.rows(), totals); };
  const auto columns = [&] { dstl::segmented::reduce(matrix.columns(), totals); };
  std::cout << "segmented rows:           " << milliseconds(rows) << " ms\n";
  std::cout << "segmented columns:        " << milliseconds(columns) << " ms\n";
  expect(totals == dstl::vector<int>(side, side), "every sum is the length of a side");

  // Exercise: with one segmented call, find the row that holds each column's greatest element.
  const dstl::matrix<int> scores{{1, 8, 3}, {7, 2, 4}};
  dstl::vector<int> winners(3);
  YOUR_ANSWER(5);
  exercise(winners == dstl::vector<int>{1, 0, 1});
}
