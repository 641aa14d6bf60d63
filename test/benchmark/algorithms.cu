// Rows A1 to A5: scans, selection, sorting, and a block's reduction.
#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>

#include "harness.hpp"

namespace bench {
namespace {

struct lower_half {
  DSTL_FN bool operator()(float x) const { return x < 0.5F; }
};
struct is_close {
  DSTL_FN bool operator()(float a, float b) const { return fabsf(a - b) <= 1e-3F * b; }
};

struct timing {
  double ours;
  peer other;
};

/// Each call runs in dstl into `ours` and in Thrust into `theirs`, which must then agree.
struct contest {
  explicit contest(index size) : n(size), in(random_vector<float>(n)), ours(in), theirs(in) {}

  timing reverse() {
    return run("reverse", [&] { dstl::reverse(ours); }, [&] { thrust::reverse(out(), out() + n); });
  }
  timing sort() {
    return run("sort", [&] { dstl::sort(ours); }, [&] { thrust::sort(out(), out() + n); });
  }
  timing scan() {
    return run(
        "scan", [&] { dstl::inclusive_scan(in, ours); },
        [&] { thrust::inclusive_scan(from(), from() + n, out()); });
  }
  timing copy_if() {
    return run(
        "copy_if", [&] { dstl::copy_if(in, ours, lower_half{}); },
        [&] { thrust::copy_if(from(), from() + n, out(), lower_half{}); });
  }

  timing run(const char* name, const call& by_dstl, const call& by_thrust) {
    const timing result{seconds(by_dstl, [&] { ours = in; }),
                        thrust_takes(by_thrust, [&] { theirs = in; })};
    require(dstl::equal(ours, theirs, is_close{}), name);
    return result;
  }
  thrust::device_ptr<float> from() { return thrust::device_ptr<float>(in.data()); }
  thrust::device_ptr<float> out() { return thrust::device_ptr<float>(theirs.data()); }

  index n;
  dstl::vector<float> in;
  dstl::vector<float> ours;
  dstl::vector<float> theirs;
};

constexpr index large = index{1} << 28;

void bandwidth(const char* work, double passes, double target, timing t) {
  report_bandwidth(work, passes * gibibyte, target, t.ours, t.other);
}
void speedup(const char* work, double target, timing t) {
  report_speedup(work, target, t.ours, t.other);
}

const row a1("A1", [] {
  contest c(large);
  bandwidth("reverse, 1 GiB of f32", 2, 90, c.reverse());
  bandwidth("inclusive_scan, 1 GiB of f32", 2, 80, c.scan());
  bandwidth("copy_if, half of 1 GiB of f32", 1.5, 72, c.copy_if());
});

const row a2("A2", [] { speedup("sort, 2^28 f32", 1.1, contest(large).sort()); });

const row a3("A3", [] {
  contest c(index{1} << 20);
  speedup("inclusive_scan, 2^20 f32", 3.5, c.scan());
  speedup("copy_if, 2^20 f32", 3, c.copy_if());
  speedup("sort, 2^20 f32", 1.5, c.sort());
});

const row a4("A4", [] {
  const auto in = random_vector<float>(large);
  auto sorted = in;
  auto v = in;
  const auto reset = [&] { v = in; };
  const peer sort{"our sort", seconds([&] { dstl::sort(sorted); }, [&] { sorted = in; })};
  report_speedup("nth_element (median), 2^28 f32", 3,
                 seconds([&] { dstl::nth_element(v, v.begin() + large / 2); }, reset), sort);
  require(v[large / 2] == sorted[large / 2], "nth_element");
  report_speedup("partial_sort of 1,000, 2^28 f32", 3,
                 seconds([&] { dstl::partial_sort(v, v.begin() + 1000); }, reset), sort);
  require(dstl::equal(v.begin(), v.begin() + 1000, sorted.begin()), "partial_sort");
});

__global__ void row_sums(dstl::view<const float, 2> m, dstl::view<float> sums) {
  const float sum = dstl::reduce(dstl::block, m[blockIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

const row a5("A5", [] {
  dstl::matrix<float> m(16384, 16001);
  dstl::vector<float> sums(16384);
  randomise(m);
  const double ours = seconds([&] {
    row_sums<<<16384, 256>>>(m, sums);
    dstl::synchronize();
  });
  require(is_close{}(sums.back(), dstl::reduce(m[16383])), "a block's reduce");
  report_bandwidth("dstl::block reduce, rows of 16384x16001", 4.0 * static_cast<double>(m.size()),
                   85, ours);
});

}  // namespace
}  // namespace bench
