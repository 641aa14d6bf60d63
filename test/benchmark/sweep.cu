// Row X1: other elements, sizes, alignments and ranges. Each line is a call's worst size against
// Thrust.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/scan.hpp>

#include "harness.hpp"

namespace bench {
namespace {

template <int Words>
struct words {
  int word[Words];

  words() = default;
  DSTL_FN words(int value) {
    for (int& each : word) each = value;
  }
  DSTL_FN words operator+(words other) const {
    for (int i = 0; i < Words; ++i) other.word[i] += word[i];
    return other;
  }
  DSTL_FN bool operator<(const words& other) const { return word[0] < other.word[0]; }
};

/// Tries odd sizes from 2^10 elements up to 1 GiB.
void worst_size(const std::string& work, index most, const std::function<void(index)>& ours,
                const std::function<void(index)>& theirs) {
  double worst = 1e9;
  index worst_n = 0;
  double worst_time = 0;
  for (index power = 1 << 10; power / 64 < most; power *= 64) {
    const index n = std::min(power + 1, most);
    const double time = seconds([&] { ours(n); });
    const double ratio = seconds([&] {
                           theirs(n);
                           dstl::synchronize();
                         }) /
                         time;
    if (ratio < worst) std::tie(worst, worst_n, worst_time) = std::tuple(ratio, n, time);
  }
  report_speedup(work + ", n = " + std::to_string(worst_n), 1 / 1.05, worst_time,
                 {"Thrust", worst * worst_time});
}

template <class T>
void sweep(const std::string& type) {
  const index most = gibibyte / dstl::detail::size_of<T> - 1;
  dstl::vector<T> from = random_vector<short>(most + 1);
  dstl::vector<T> to = from;
  const auto in = from.begin() + 1;
  const auto out = to.begin();
  const T* x = in.get();
  T* y = out.get();
  const auto twice = [] DSTL_FN(T value) -> T { return value + value; };
  const auto is_small = [] DSTL_FN(T value) { return value < T(100); };
  const auto on_gpu = thrust::device;
  worst_size(
      "transform, " + type, most, [&](index n) { dstl::transform(in, in + n, out, twice); },
      [&](index n) { thrust::transform(on_gpu, x, x + n, y, twice); });
  worst_size(
      "reduce, " + type, most, [&](index n) { dstl::reduce(in, in + n, T(0)); },
      [&](index n) { thrust::reduce(on_gpu, x, x + n, T(0)); });
  worst_size(
      "scan, " + type, most, [&](index n) { dstl::inclusive_scan(in, in + n, out); },
      [&](index n) { thrust::inclusive_scan(on_gpu, x, x + n, y); });
  worst_size(
      "copy_if, " + type, most, [&](index n) { dstl::copy_if(in, in + n, out, is_small); },
      [&](index n) { thrust::copy_if(on_gpu, x, x + n, y, is_small); });
}

struct product_of_pair {
  template <class Tuple>
  DSTL_FN float operator()(const Tuple& both) const {
    const auto& [a, b] = both;
    return a * b;
  }
};

void sweep_adaptors() {
  constexpr index most = gibibyte / 8;
  const auto a = random_vector<float>(most);
  auto b = a;
  const auto ours = dstl::views::zip(a, b) | dstl::views::transform(product_of_pair{});
  const auto theirs = thrust::make_transform_iterator(thrust::make_zip_iterator(a.data(), b.data()),
                                                      product_of_pair{});
  worst_size(
      "reduce, zip and pipe", most, [&](index n) { dstl::reduce(ours | dstl::views::take(n)); },
      [&](index n) { thrust::reduce(thrust::device, theirs, theirs + n); });

  dstl::matrix<float, dstl::pitch_allocator<float>> narrow(most / 128, 24);
  const auto first = narrow.begin();
  const auto padded = dstl::detail::unwrap(first);
  worst_size(
      "reduce, pitched rows of 24", std::ssize(narrow),
      [&](index n) { dstl::reduce(first, first + n); },
      [&](index n) { thrust::reduce(thrust::device, padded, padded + n); });
  worst_size(
      "copy, pitched rows of 24", std::ssize(narrow), [&](index n) { dstl::copy_n(first, n, b); },
      [&](index n) { thrust::copy_n(thrust::device, padded, n, b.data()); });
}

const row x1("X1", [] {
  sweep<short>("2 bytes");
  sweep<double>("8 bytes");
  sweep<words<3>>("12 bytes");
  sweep<words<4>>("16 bytes");
  sweep_adaptors();
});

}  // namespace
}  // namespace bench
