// Row K8: a block's other calls, beside the loops that a user would write in their place.
#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented/sort.hpp>

#include "row_kernels.hpp"

namespace bench {
namespace {

constexpr int length = 4096;
constexpr unsigned all_lanes = ~0U;

/// Stands for a team where the work is written by hand.
struct by_hand {};
template <class Team>
constexpr bool is_by_hand = std::is_same_v<Team, by_hand>;

template <class F>
__device__ void each_position(F f) {
  for (int i = static_cast<int>(threadIdx.x); i < length; i += block_threads) f(i);
}

/// The least of the block's numbers.
template <class Word>
__device__ Word least_of(Word own) {
  __shared__ Word least;
  if (threadIdx.x == 0) least = own;
  __syncthreads();
  for (int bit = 1; bit < 32; bit *= 2) own = min(own, __shfl_xor_sync(all_lanes, own, bit));
  if (threadIdx.x % 32 == 0) atomicMin(&least, own);
  __syncthreads();
  return least;
}

template <class Keep>
__device__ void keep_in_order(input_row in, output_row out, Keep keeps) {
  __shared__ int counts[block_threads / 32];
  int kept = 0;
  each_position([&](int i) {
    const unsigned x = in[i];
    const bool is_kept = keeps(i);
    const unsigned votes = __ballot_sync(all_lanes, is_kept);
    if (i % 32 == 0) counts[threadIdx.x / 32] = __popc(votes);
    __syncthreads();
    int place = kept + __popc(votes & ((1U << i % 32) - 1));
    for (unsigned warp = 0; warp < block_threads / 32; ++warp) {
      place += warp < threadIdx.x / 32 ? counts[warp] : 0;
      kept += counts[warp];
    }
    if (is_kept) out[place] = x;
    __syncthreads();
  });
}

struct is_odd {
  DSTL_FN bool operator()(unsigned x) const { return x % 2 != 0; }
};
struct scaled {
  DSTL_FN unsigned operator()(unsigned x) const { return 3 * x + 1; }
};

#define WORK(name, with_team, ...)                                                    \
  template <class Team>                                                               \
  struct name {                                                                       \
    __device__ void operator()([[maybe_unused]] input_row in, output_row out) const { \
      if constexpr (is_by_hand<Team>) {                                               \
        __VA_ARGS__;                                                                  \
      } else {                                                                        \
        with_team;                                                                    \
      }                                                                               \
    }                                                                                 \
  };

__device__ void put(output_row out, index result) {
  if (threadIdx.x == 0) out[0] = static_cast<unsigned>(result);
}

WORK(copy, dstl::copy(Team{}, in, out), each_position([&](int i) { out[i] = in[i]; }))
WORK(transform, dstl::transform(Team{}, in, out, scaled{}),
     each_position([&](int i) { out[i] = scaled{}(in[i]); }))
WORK(copy_if, dstl::copy_if(Team{}, in, out, is_odd{}),
     keep_in_order(in, out, [&](int i) { return is_odd{}(in[i]); }))
WORK(unique, dstl::unique(Team{}, out),
     keep_in_order(out, out, [&](int i) { return i == 0 || out[i] != out[i - 1]; }))

__device__ unsigned first_zero(input_row in) {
  unsigned first = length;
  each_position([&](int i) { first = min(first, in[i] == 0 ? i : length); });
  return least_of(first);
}
WORK(find, put(out, dstl::find(Team{}, in, 0U) - in.begin()), put(out, first_zero(in)))

__device__ unsigned place_of_least(input_row in) {
  unsigned long long least = ~0ULL;
  each_position(
      [&](int i) { least = min(least, static_cast<unsigned long long>(in[i]) << 32U | i); });
  return static_cast<unsigned>(least_of(least));
}
WORK(min_element, put(out, dstl::min_element(Team{}, in) - in.begin()),
     put(out, place_of_least(in)))

/// Each element counts those of the other half that go before it.
__device__ void merge_halves(input_row in, output_row out) {
  each_position([&](int i) {
    const bool is_first = i < length / 2;
    const int other = is_first ? length / 2 : 0;
    int before = 0;
    for (int step = length / 2; step > 0; step /= 2) {
      if (before + step > length / 2) continue;
      const unsigned x = in[other + before + step - 1];
      if (is_first ? x < in[i] : x <= in[i]) before += step;
    }
    out[i % (length / 2) + before] = in[i];
  });
}
WORK(merge,
     dstl::merge(Team{}, in.begin(), in.begin() + length / 2, in.begin() + length / 2, in.end(),
                 out.begin()),
     merge_halves(in, out))

/// Finds the median a bit at a time, and moves nothing.
__device__ unsigned median_by_bits(input_row in) {
  __shared__ int counts[32];
  if (threadIdx.x < 32) counts[threadIdx.x] = 0;
  __syncthreads();
  unsigned median = 0;
  for (int bit = 31; bit >= 0; --bit) {
    int below = 0;
    each_position([&](int i) { below += in[i] < (median | 1U << bit) ? 1 : 0; });
    for (int lane = 1; lane < 32; lane *= 2) below += __shfl_xor_sync(all_lanes, below, lane);
    if (threadIdx.x % 32 == 0) atomicAdd(&counts[bit], below);
    __syncthreads();
    if (counts[bit] <= length / 2) median |= 1U << bit;
  }
  return median;
}
/// Both sides end by filling the row, since the order that selection leaves is open.
__device__ void fill_with(output_row out, unsigned value) {
  __syncthreads();
  each_position([&](int i) { out[i] = value; });
}
WORK(nth_element,
     (dstl::nth_element(Team{}, out, out.begin() + length / 2), fill_with(out, out[length / 2])),
     fill_with(out, median_by_bits(out)))

__device__ void count_bytes(input_row in, output_row out) {
  __shared__ unsigned counts[block_threads];
  counts[threadIdx.x] = 0;
  __syncthreads();
  each_position([&](int i) { atomicAdd(&counts[in[i]], 1); });
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}
WORK(histogram, dstl::histogram(Team{}, in, out.sub_block({0}, {block_threads})),
     count_bytes(in, out))

template <template <class> class Work>
void compare(const std::string& work, void (*prepare)(dstl::matrix<unsigned>&) = nullptr) {
  row_trial<block_threads> trial(work + " of 4096", length);
  if (prepare != nullptr) prepare(trial.input());
  trial.against("by hand", Work<by_hand>{});
  report_teams<Work>(trial, 0.8, 0.8);
}

void draw_bytes(dstl::matrix<unsigned>& m) { randomise(m); }

void sort_halves(dstl::matrix<unsigned>& m) {
  m.reshape(2 * m.number_rows(), length / 2);
  dstl::segmented::sort(m.rows());
  m.reshape(m.number_rows() / 2, length);
}

const row k8("K8", [] {
  compare<copy>("copy");
  compare<transform>("transform");
  compare<find>("find");
  compare<min_element>("min_element");
  compare<copy_if>("copy_if");
  compare<unique>("unique", draw_bytes);
  compare<merge>("merge", sort_halves);
  compare<nth_element>("nth_element");
  compare<histogram>("histogram", draw_bytes);
});

}  // namespace
}  // namespace bench
