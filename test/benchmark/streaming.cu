// Rows S1 to S6: element-wise calls, reductions, and kernels on views.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_ptr.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>

#include "harness.hpp"

namespace bench {
namespace {

template <class T>
struct affine {
  DSTL_FN T operator()(T x) const { return static_cast<T>(x * 3 + 1); }
};
template <class T>
struct is_small {
  T limit = std::is_integral_v<T> ? static_cast<T>(100) : static_cast<T>(0.4);
  DSTL_FN bool operator()(T x) const { return x < limit; }
};

/// What a user of Thrust writes to skip padding.
struct padded_position {
  index columns;
  index pitch;
  DSTL_FN index operator()(index i) const { return i / columns * pitch + i % columns; }
};

template <class T>
auto for_thrust(dstl::slice<T> range) {
  return thrust::device_ptr<T>(range.data());
}
template <class T>
auto for_thrust(dstl::slice<T, 2, dstl::pitched> m) {
  const padded_position position{m.extents()[1], m.stride(0) / dstl::detail::size_of<T>};
  return thrust::make_permutation_iterator(
      thrust::device_ptr<T>(m.data()),
      thrust::make_transform_iterator(thrust::counting_iterator<index>(0), position));
}

template <class Slice>
void elementwise(const std::string& what, double target, Slice in, Slice out) {
  using element = typename Slice::value_type;
  const index n = std::ssize(in);
  const auto bytes = static_cast<double>(n * sizeof(element));
  const auto from = for_thrust(in);
  const auto to = for_thrust(out);
  const auto measure = [&](const char* name, int passes, const call& theirs, const call& ours,
                           const std::function<bool()>& is_right) {
    const peer other = thrust_takes(theirs);
    randomise(out, 9);
    report_bandwidth(name + what, passes * bytes, target, seconds(ours), other);
    require(is_right(), name);
  };
  randomise(in);
  measure(
      "fill", 1, [&] { thrust::fill(to, to + n, element{7}); },
      [&] { dstl::fill(out, element{7}); },
      [&] { return thrust::count(to, to + n, element{7}) == n; });
  measure(
      "copy", 2,
      [&] {
        thrust::copy(from, from + n, to);
        dstl::synchronize();
      },
      [&] { dstl::copy(in, out); }, [&] { return thrust::equal(from, from + n, to); });
  measure(
      "transform", 2, [&] { thrust::transform(from, from + n, to, affine<element>{}); },
      [&] { dstl::transform(in, out, affine<element>{}); },
      [&] {
        return thrust::equal(to, to + n, thrust::make_transform_iterator(from, affine<element>{}));
      });
}

/// Reports bandwidth, or with `latency` launches.
template <class Slice>
void reductions(const std::string& what, double target, Slice a, Slice b, bool latency = false) {
  using element = typename Slice::value_type;
  using total = std::conditional_t<std::is_integral_v<element>, unsigned, element>;
  const index n = std::ssize(a);
  const auto x = for_thrust(a);
  const auto y = for_thrust(b);
  const auto measure = [&](const char* name, int passes, const std::function<double()>& theirs,
                           const std::function<double()>& ours, double tolerance = 0) {
    require(std::abs(ours() - theirs()) <= tolerance * theirs(), name);
    if (latency) return report_latency(name + what, target, seconds(ours), thrust_takes(theirs));
    report_bandwidth(name + what, static_cast<double>(passes * n * sizeof(element)), target,
                     seconds(ours), thrust_takes(theirs));
  };
  randomise(a);
  randomise(b);
  const auto absent = static_cast<element>(255);
  measure(
      "reduce", 1, [&] { return thrust::reduce(x, x + n, total{}); },
      [&] { return dstl::reduce(a, total{}); }, 1e-4);
  measure(
      "max_element", 1, [&] { return thrust::max_element(x, x + n) - x; },
      [&] { return dstl::max_element(a) - a.begin(); });
  measure(
      "count_if", 1, [&] { return thrust::count_if(x, x + n, is_small<element>{}); },
      [&] { return dstl::count_if(a, is_small<element>{}); });
  measure(
      "find", 1, [&] { return thrust::find(x, x + n, absent) - x; },
      [&] { return dstl::find(a, absent) - a.begin(); });
  measure(
      "equal", 2, [&] { return thrust::equal(x, x + n, y); }, [&] { return dstl::equal(a, b); });
}

template <class T>
struct two_vectors {
  explicit two_vectors(index n = gibibyte / sizeof(T)) : a(n), b(n) {}
  dstl::vector<T> a;
  dstl::vector<T> b;
};

const row s1("S1", [] {
  two_vectors<float> v;
  elementwise(", 1 GiB of f32", 98, v.a.as_slice(), v.b.as_slice());
});

const row s2("S2", [] {
  two_vectors<float> v;
  reductions(", 1 GiB of f32", 95, v.a.as_slice(), v.b.as_slice());
});

const row s3("S3", [] {
  two_vectors<std::uint8_t> v;
  elementwise(", 1 GiB of u8", 85, v.a.as_slice(), v.b.as_slice());
  reductions(", 1 GiB of u8", 85, v.a.as_slice(), v.b.as_slice());
});

const row s4("S4", [] {
  for (const int power : {10, 20}) {
    two_vectors<float> v(index{1} << power);
    reductions(", 2^" + std::to_string(power) + " f32", 1.35, v.a.as_slice(), v.b.as_slice(), true);
  }
});

const row s5("S5", [] {
  dstl::matrix<float, dstl::pitch_allocator<float>> a(16384, 16001);
  auto b = a;
  elementwise(", pitched 16384x16001", 90, a.as_slice(), b.as_slice());
  reductions(", pitched 16384x16001", 90, a.as_slice(), b.as_slice());

  two_vectors<float> v;
  const auto from_second = [](auto& all) { return all.sub_block(1, all.size() - 1); };
  elementwise(", one element in", 90, from_second(v.a), from_second(v.b));
  reductions(", one element in", 90, from_second(v.a), from_second(v.b));
  elementwise(", only the input one in", 90, from_second(v.a), v.b.sub_block(0, v.b.size() - 1));
});

__global__ void blur_views(dstl::view<const float, 2> in, dstl::view<float, 2> out) {
  const std::size_t r = blockIdx.y + 1;
  const std::size_t c = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (c + 1 < in.number_columns())
    out(r, c) = in(r - 1, c) + in(r + 1, c) + in[r][c - 1] + in[r][c + 1];
}

__global__ void blur_pointers(const float* in, float* out, std::size_t columns) {
  const std::size_t r = blockIdx.y + 1;
  const std::size_t c = blockIdx.x * blockDim.x + threadIdx.x + 1;
  const std::size_t i = r * columns + c;
  if (c + 1 < columns) out[i] = in[i - columns] + in[i + columns] + in[i - 1] + in[i + 1];
}

const row s6("S6", [] {
  constexpr int side = 16384;
  dstl::matrix<float> in(side, side);
  auto by_views = in;
  auto by_pointers = in;
  randomise(in);
  const dim3 grid(side / 256, side - 2);
  const double raw = seconds([&] {
    blur_pointers<<<grid, 256>>>(in.data(), by_pointers.data(), side);
    dstl::synchronize();
  });
  const double ours = seconds([&] {
    blur_views<<<grid, 256>>>(in, by_views);
    dstl::synchronize();
  });
  require(by_views == by_pointers, "a kernel on views");
  report_speedup("four-point stencil on views", 1 / 1.02, ours, {"pointers", raw});
});

}  // namespace
}  // namespace bench
