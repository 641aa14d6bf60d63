// Rows R8 to R14: selection, ragged segments, and counting.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#if CUB_VERSION >= 300600
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_topk.cuh>
#endif

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented.hpp>

#include "cub_peer.hpp"

namespace bench {
namespace {

/// Random numbers in `[least, least + count)`.
template <class T>
struct one_of {
  std::uint64_t least;
  std::uint64_t count;

  DSTL_FN T operator()(index i) const {
    return static_cast<T>(least + dstl::detail::random_bits(1, i) % count);
  }
};

template <class T>
dstl::vector<T> numbers(index n, std::uint64_t count, std::uint64_t least = 0) {
  dstl::vector<T> values(n, dstl::no_init);
  dstl::transform(dstl::views::iota(index{0}, n), values, one_of<T>{least, count});
  return values;
}

constexpr index large = index{1} << 28;
constexpr int ragged_size = 1 << 26;

/// Offsets of segments with random lengths below `limit`.
dstl::vector<int> ragged_offsets(int limit) {
  auto offsets = numbers<int>(ragged_size / limit * 3, limit);
  dstl::exclusive_scan(offsets, offsets, 0);
  offsets.erase(dstl::upper_bound(offsets, ragged_size), offsets.end());
  return offsets;
}

#if CUB_VERSION >= 300600
const row r8("R8", [] {
  for (const int exponent : {16, 20, 23, 28}) {
    const auto in = random_vector<float>(index{1} << exponent);
    dstl::vector<float> ours(100);
    dstl::vector<float> theirs(100);
    const std::string work = "least 100 of " + power_of_two(exponent) + " f32";
    const double time = seconds([&] { dstl::partial_sort_copy(in, ours); });
    namespace execution = cuda::execution;
    const auto anyhow = execution::require(execution::determinism::not_guaranteed,
                                           execution::output_ordering::unsorted);
    report_speedup(work, 1, time, cub_takes([&](void* scratch, std::size_t& bytes) {
                     return cub::DeviceTopK::MinKeys(scratch, bytes, in.data(), theirs.data(),
                                                     1 << exponent, 100, anyhow);
                   }));
    if (exponent == 28) report_bandwidth(work, gibibyte, 80, time);
    dstl::sort(theirs);
    require(ours == theirs, work);
  }
});

void ragged_scan() {
  const auto in = random_vector<unsigned>(ragged_size);
  const auto offsets = ragged_offsets(1000);
  const auto segments = dstl::segments(in, offsets);
  auto ours = in;
  auto theirs = in;
  report_speedup("ragged scan, 2^26 in lengths 0 to 999", 1,
                 seconds([&] { dstl::segmented::inclusive_scan(segments, ours); }),
                 cub_takes([&](void* scratch, std::size_t& bytes) {
                   return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
                       scratch, bytes, in.data(), theirs.data(), offsets.data(), offsets.data() + 1,
                       std::ssize(segments));
                 }));
  require(ours == theirs, "a ragged scan");
}
#else
void ragged_scan() {}  // This CUB has no rival.
#endif

const row r9("R9", [] {
  const auto in = numbers<unsigned>(ragged_size, 1U << 31U);
  for (const int limit : {16, 1000, 20'000}) {
    const auto offsets = ragged_offsets(limit);
    auto ours = in;
    auto theirs = in;
    const auto segments = dstl::segments(ours, offsets);
    const std::string work = "ragged sort, 2^26 in lengths 0 to " + std::to_string(limit - 1);
    report_speedup(work, 1,
                   seconds([&] { dstl::segmented::sort(segments); }, [&] { dstl::copy(in, ours); }),
                   cub_takes([&](void* scratch, std::size_t& bytes) {
                     return cub::DeviceSegmentedSort::SortKeys(
                         scratch, bytes, in.data(), theirs.data(), ragged_size,
                         std::ssize(segments), offsets.data(), offsets.data() + 1);
                   }));
    require(ours == theirs, work);
  }
  ragged_scan();
});

const row r10("R10", [] {
  const auto in = numbers<unsigned>(ragged_size, 1U << 31U);
  auto v = in;
  const auto reset = [&] { dstl::copy(in, v); };
  const peer whole{"our sort", seconds([&] { dstl::sort(v); }, reset)};
  const auto one = dstl::segments(v, std::vector{0, ragged_size});
  report_speedup("ragged sort, one segment of 2^26", 0.8,
                 seconds([&] { dstl::segmented::sort(one); }, reset), whole);
  require(dstl::is_sorted(v), "one segment's sort");
  const auto sort_rows = [&](index length) {
    const dstl::slice<unsigned, 2> m(v.begin(), ragged_size / length, length);
    const double time = seconds([&] { dstl::segmented::sort(m.rows()); }, reset);
    require(dstl::is_sorted(m[7]), "a row's sort");
    return time;
  };
  for (const index length : {2048, 16'384})
    report_speedup("row sort, rows of " + std::to_string(length + 1), 0.8, sort_rows(length + 1),
                   {"one less", sort_rows(length)});
});

template <class T, class Bound>
void count_evenly(const std::string& work, const dstl::vector<T>& in, int bins, Bound upper) {
  dstl::vector<unsigned> ours(bins);
  dstl::vector<unsigned> theirs(bins);
  const double time = seconds([&] {
    if constexpr (sizeof(T) == 1) return dstl::histogram(in, ours);
    dstl::histogram(in, ours, Bound{0}, upper);
  });
  report_speedup(work, 1, time, cub_takes([&](void* scratch, std::size_t& bytes) {
                   return cub::DeviceHistogram::HistogramEven(scratch, bytes, in.data(),
                                                              theirs.data(), bins + 1, Bound{0},
                                                              upper, static_cast<int>(in.size()));
                 }));
  require(ours == theirs, work);
}

const row r11("R11", [] {
  count_evenly("histogram, 2^30 u8, random", numbers<unsigned char>(gibibyte, 256), 256, 256);
  count_evenly("histogram, 2^30 u8, all equal", numbers<unsigned char>(gibibyte, 1), 256, 256);
  count_evenly("histogram, 2^28 f32 in 256 bins", random_vector<float>(large), 256, 1.0F);
  count_evenly("histogram, 2^28 u32 in 100 bins", numbers<unsigned>(large, 1'000'000), 100,
               1'000'000U);
});

const row r12("R12", [] {
  dstl::vector<unsigned> counts(20'000);
  const auto count = [&](const dstl::vector<int>& in) {
    return seconds([&] { dstl::histogram(in, counts); });
  };
  const peer spread_out{"random", count(numbers<int>(large, counts.size()))};
  report_speedup("histogram, 2^28 in bin 10,000", 1, count(numbers<int>(large, 1, 10'000)),
                 spread_out);
  require(counts[10'000] == large, "a histogram of one bin");
});

struct tenth {
  DSTL_FN int operator()(index i) const { return static_cast<int>(i / 10); }
};

const row r13("R13", [] {
  const dstl::vector<int> keys(dstl::views::iota(index{0}, large) |
                               dstl::views::transform(tenth{}));
  const auto values = random_vector<int>(large);
  dstl::vector<int> keys_out(large);
  dstl::vector<int> ours(large);
  dstl::vector<int> theirs(large);
  dstl::vector<int> runs(1);
  report_speedup("reduce_by_key, 2^28 in runs of 10", 1,
                 seconds([&] { dstl::reduce_by_key(keys, values, keys_out, ours); }),
                 cub_takes([&](void* scratch, std::size_t& bytes) {
                   return cub::DeviceReduce::ReduceByKey(
                       scratch, bytes, keys.data(), keys_out.data(), values.data(), theirs.data(),
                       runs.data(), cuda::std::plus<>{}, static_cast<int>(large));
                 }));
  require(ours == theirs, "reduce_by_key");
});

const row r14("R14", [] {
  dstl::vector<int> v(large, 7);
  for (const index length : {index{100}, index{100'000}, large / 4}) {
    dstl::fill(v, 7);
    dstl::fill(v | dstl::views::stride(length), 0);
    index found = 0;
    report_bandwidth("search_n, runs of " + std::to_string(length - 1), gibibyte, 70,
                     seconds([&] { found = dstl::search_n(v, length, 7) - v.begin(); }));
    require(found == large, "search_n");
  }
});

}  // namespace
}  // namespace bench
