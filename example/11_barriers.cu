// A missing barrier: how the simulator finds it, and how to fix it.
#include <cstdlib>

#include <dstl/algorithm/compare.hpp>
#include <dstl/iterator.hpp>
#include <dstl/launch.hpp>
#include <dstl/numeric.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

constexpr int threads = 128;

template <bool HasBarrier>
__global__ void shift_right(dstl::view<int> v) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = v[threadIdx.x];
  if (HasBarrier) __syncthreads();  // Without it, a neighbour may not have written yet.
  if (threadIdx.x > 0) v[threadIdx.x] = tile[threadIdx.x - 1];
}

template <bool HasBarrier>
bool is_right() {
  dstl::vector<int> v(threads);
  dstl::iota(v, 0);
  dstl::launch(shift_right<HasBarrier>, 1, threads, v);
  return dstl::reduce(v, 0L) == (threads - 1) * (threads - 2) / 2;
}

/// A seed picks the order in which the simulator runs threads. Normally you set it in the shell.
template <bool HasBarrier>
int wrong_among_seeds() {
  int wrong = 0;
  for (const char* seed : {"1", "2", "3", "4", "5"}) {
    setenv("DSTL_SIMULATOR_SEED", seed, 1);
    wrong += is_right<HasBarrier>() ? 0 : 1;
  }
  return wrong;
}

// Exercise: reverse v through shared memory, with one element for each thread.
__global__ void mirror([[maybe_unused]] dstl::view<int> v) { YOUR_ANSWER(11); }

void lesson() {
  std::cout << "with no barrier, a first try is " << (is_right<false>() ? "right" : "wrong")
            << '\n';
  if (dstl::is_simulator) {
    expect(wrong_among_seeds<false>() > 0, "another order of threads shows the fault");
  } else {
    std::cout << "a GPU may hide the fault for years: run this lesson with --simulator\n";
  }
  expect(wrong_among_seeds<true>() == 0, "with the barrier, every order is right");

  dstl::vector<int> v(threads);
  dstl::iota(v, 0);
  dstl::launch(mirror, 1, threads, v);
  exercise(dstl::equal(v, dstl::views::iota(0, threads) | dstl::views::reverse));
}
