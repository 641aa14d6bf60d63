// Rows K1 to K6: calls inside a kernel, beside CUB's block, warp and thread classes.
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>

#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/numeric.hpp>
#include <dstl/team.hpp>

#include "row_kernels.hpp"

namespace bench {
namespace {

struct by_high_half {
  DSTL_FN bool operator()(unsigned a, unsigned b) const { return a >> 16U < b >> 16U; }
};

template <class Team>
struct sum {
  __device__ void operator()(input_row in, output_row out) const {
    const unsigned total = dstl::reduce(Team{}, in);
    if (dstl::team::rank(Team{}) == 0) out[0] = total;
  }
};
template <class Team>
struct scan {
  __device__ void operator()(input_row in, output_row out) const {
    dstl::inclusive_scan(Team{}, in, out);
  }
};
template <class Team>
struct sort {
  __device__ void operator()(input_row /*in*/, output_row out) const { dstl::sort(Team{}, out); }
};
template <class Team>
struct stable_sort {
  __device__ void operator()(input_row /*in*/, output_row out) const {
    dstl::stable_sort(Team{}, out, by_high_half{});
  }
};
template <class Team>
struct sum_of_values {
  __device__ void operator()(input_row in, output_row out) const {
    const unsigned total = dstl::team::reduce(Team{}, in[threadIdx.x]);
    if (threadIdx.x == 0) out[0] = total;
  }
};
template <class Team>
struct scan_of_values {
  __device__ void operator()(input_row in, output_row out) const {
    out[threadIdx.x] = dstl::team::inclusive_scan(Team{}, in[threadIdx.x]);
  }
};

enum class change : unsigned char { sum, scan, radix_sort, merge_sort, stable_sort };

/// CUB's side: each of a team's threads holds `Items` neighbours, which it moves as vectors.
template <change Change, int Items, int Threads = block_threads>
struct with_cub {
  __device__ void operator()(input_row in, output_row out) const {
    const int rank = static_cast<int>(threadIdx.x % Threads);
    unsigned items[Items];
    cub::LoadDirectBlockedVectorized(
        rank, Change <= change::scan ? const_cast<unsigned*>(in.data()) : out.data(), items);
    if constexpr (Change == change::sum) {
      const unsigned total =
          made<cub::BlockReduce<unsigned, Threads>, cub::WarpReduce<unsigned>>().Sum(
              cub::ThreadReduce(items, cuda::std::plus<>{}));
      if (rank == 0) out[0] = total;
      return;
    } else if constexpr (Change == change::scan) {
      made<cub::BlockScan<unsigned, Threads, cub::BLOCK_SCAN_WARP_SCANS>>().InclusiveSum(items,
                                                                                         items);
    } else if constexpr (Change == change::radix_sort) {
      made<cub::BlockRadixSort<unsigned, Threads, Items>>().Sort(items);
    } else {
      using order = std::conditional_t<Change == change::stable_sort, by_high_half, dstl::less<>>;
      made<cub::BlockMergeSort<unsigned, Threads, Items>, cub::WarpMergeSort<unsigned, Items>>()
          .StableSort(items, order{});
    }
    cub::StoreDirectBlockedVectorized(rank, out.data(), items);
  }

  template <class ForBlock, class ForWarp = void>
  __device__ static auto made() {
    using chosen = std::conditional_t<Threads == block_threads, ForBlock, ForWarp>;
    __shared__ typename chosen::TempStorage storage[block_threads / Threads];
    return chosen(storage[threadIdx.x / Threads]);
  }
};

template <template <class> class Work, int Length, int Threads, change... Peers>
void compare(const std::string& work, double sized_target, double plain_target) {
  row_trial<Threads> trial(work + " of " + std::to_string(Length), Length);
  (trial.against("CUB", with_cub<Peers, Length / Threads, Threads>{}), ...);
  report_teams<Work>(trial, sized_target, plain_target);
}

const row k1("K1", [] {
  compare<sum, 1024, block_threads, change::sum>("reduce", 0.97, 0.85);
  compare<scan, 1024, block_threads, change::scan>("inclusive_scan", 0.97, 0.85);
});
const row k2("K2", [] {
  compare<sort, 1024, block_threads, change::radix_sort, change::merge_sort>("sort", 1, 0.5);
  compare<sort, 4096, block_threads, change::radix_sort, change::merge_sort>("sort", 1, 0.5);
});
const row k3("K3", [] {
  compare<stable_sort, 1024, block_threads, change::stable_sort>("stable_sort", 0.9, 0.25);
});
const row k4("K4", [] {
  compare<sum, 128, 32, change::sum>("reduce", 0.95, 0.85);
  compare<sort, 128, 32, change::merge_sort>("sort", 0.95, 0.85);
});
const row k5("K5", [] {
  compare<sum_of_values, 256, block_threads, change::sum>("team::reduce", 0.97, 0.85);
  compare<scan_of_values, 256, block_threads, change::scan>("team::inclusive_scan", 0.97, 0.85);
});

enum class spelling : unsigned char { cub, range, pointers };

/// Each thread writes the median of nine neighbours, or with `Sorts` a sum that needs them all.
template <spelling How, bool Sorts>
struct nine_neighbours {
  __device__ void operator()(input_row in, output_row out) const {
    unsigned window[9];
    for (int i = 0; i < 9; ++i) window[i] = in[(threadIdx.x + i) % block_threads];
    if constexpr (How == spelling::cub) {
      cub::NullType nothing[9];
      cub::StableOddEvenSort(window, nothing, dstl::less<>{});
    } else if constexpr (How == spelling::range) {
      Sorts ? dstl::sort(window) : dstl::nth_element(window, window + 4);
    } else {
      Sorts ? dstl::sort(window, window + 9) : dstl::nth_element(window, window + 4, window + 9);
    }
    unsigned result = window[4];
    for (int i = 0; Sorts && i < 9; ++i) result = 3 * result + window[i];
    out[threadIdx.x] = result;
  }
};

template <bool Sorts>
void compare_nine() {
  row_trial<block_threads> trial(Sorts ? "sort of 9" : "nth_element of 9", block_threads);
  trial.against("CUB", nine_neighbours<spelling::cub, Sorts>{});
  trial.report("a range", 0.9, nine_neighbours<spelling::range, Sorts>{});
  trial.report("pointers", 0.3, nine_neighbours<spelling::pointers, Sorts>{});
}

const row k6("K6", [] {
  compare_nine<false>();
  compare_nine<true>();
});

}  // namespace
}  // namespace bench
