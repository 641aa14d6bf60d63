// One algorithm of your own, run from the host and by a thread, a warp and a block.
#include <dstl/algorithm.hpp>
#include <dstl/launch.hpp>
#include <dstl/matrix.hpp>
#include <dstl/team.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

template <dstl::executor Executor, class Range>
DSTL_FN auto count_distinct(Executor where, Range values) {
  dstl::sort(where, values);
  return dstl::unique(where, values) - values.begin();
}

/// The block is divided into teams of threads, and each team processes one row.
template <dstl::executor Team>
__global__ void count_in_rows(Team team, dstl::view<int, 2> m, dstl::view<long> counts) {
  const auto row = (blockIdx.x * blockDim.x + threadIdx.x) / dstl::team::size(team);
  const auto count = count_distinct(team, m[row]);
  if (dstl::team::rank(team) == 0) counts[row] = count;
}

constexpr int rows = 64;

/// Row `r` holds `r + 1` different values.
dstl::matrix<int> repeated_values() {
  dstl::matrix<int> m(rows, 200);
  const auto cells = m.view();
  dstl::for_each_index(m.size(),
                       [=] DSTL_FN(int i) { cells(i / 200, i % 200) = i % (i / 200 + 1); });
  return m;
}

template <dstl::executor Team>
dstl::vector<long> counts_by(Team team, int team_size) {
  auto m = repeated_values();
  dstl::vector<long> counts(rows);
  dstl::launch(count_in_rows<Team>, rows * team_size / 64, 64, team, m, counts);
  return counts;
}

// Exercise: sort the values from greatest to least, using the executor `where`.
template <dstl::executor Executor, class Range>
DSTL_FN void descend([[maybe_unused]] Executor where, [[maybe_unused]] Range values) {
  YOUR_ANSWER(12);
}
__global__ void descend_in_warp(dstl::view<int> v) { descend(dstl::warp, v); }

void lesson() {
  auto m = repeated_values();
  const dstl::stream stream;
  expect(count_distinct(dstl::automatic, m[9]) == 10, "the whole GPU counts a row");
  expect(count_distinct(dstl::on(stream), m[19]) == 20, "so does a stream");

  const auto by_thread = counts_by(dstl::serial, 1);
  expect(by_thread.back() == rows, "a thread counts each row");
  expect(counts_by(dstl::warp_of<8>, 8) == by_thread, "eight lanes agree");
  expect(counts_by(dstl::block_of<64>, 64) == by_thread, "a block agrees");

  dstl::matrix<int> ranks{{1, 2, 3}, {4, 5, 6}};
  descend(dstl::automatic, ranks[0]);
  dstl::launch(descend_in_warp, 1, 32, ranks[1]);
  exercise(ranks == dstl::matrix<int>{{3, 2, 1}, {6, 5, 4}});
}
