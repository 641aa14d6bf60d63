// Row X1: calls that pass over their input.
#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/for_each.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/replace.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/scan.hpp>

#include "sweep.hpp"

namespace bench {
namespace {

template <class T>
void sweep_passes() {
  const auto twice = [] DSTL_FN(T value) -> T { return value + value; };
  const auto double_it = [] DSTL_FN(T & value) { value = value + value; };
  const auto add = [] DSTL_FN(T x, T y) -> T { return x + y; };
  const auto is_small = [] DSTL_FN(T value) { return value < T(100); };
  const auto is_rare = [] DSTL_FN(T value) { return value < T(0); };
  sweep<T> s;
  s.compare(BOTH(transform, a, a + n, out, twice));
  s.compare(BOTH(reduce, a, a + n, T(0)));
  s.compare(BOTH(minmax_element, a, a + n));
  s.compare(BOTH(inclusive_scan, a, a + n, out));
  s.compare(BOTH(adjacent_difference, a, a + n, out, add));
  s.compare(
      "differences in place",
      [&](auto /*a*/, auto /*b*/, auto out, index n) {
        dstl::adjacent_difference(out, out + n, out, add);
      },
      [&](auto /*a*/, auto /*b*/, auto out, index n) {
        thrust::adjacent_difference(thrust::device, out, out + n, out, add);
      });
  s.compare(BOTH(reverse_copy, a, a + n, out));
  s.compare(BOTH(replace_copy_if, a, a + n, out, is_small, T(1)));
  s.compare(BOTH(replace_if, out, out + n, is_rare, T(1)));
  s.compare(BOTH(for_each, out, out + n, double_it));
  s.compare(BOTH(reverse, out, out + n));
  worst_size("vector(n, value), " + std::to_string(sizeof(T)) + " B", s.most,
             {[](index n) { const dstl::vector<T> v(n, T(3)); },
              [](index n) { const thrust::device_vector<T> v(n, T(3)); }});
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
  worst_size("reduce, zip and pipe", most,
             {[&](index n) { dstl::reduce(ours | dstl::views::take(n)); },
              [&](index n) { thrust::reduce(thrust::device, theirs, theirs + n); }});
}

void sweep_pitched(index columns) {
  dstl::matrix<int, dstl::pitch_allocator<int>> narrow(gibibyte / 1024, columns);
  randomise(narrow);
  dstl::vector<int> out(narrow.size());
  const auto first = narrow.begin();
  const auto padded = dstl::detail::unwrap(first);
  const auto compare = [&](const char* work, const sized_call& ours, const sized_call& theirs) {
    worst_size(work + (", rows of " + std::to_string(columns)), std::ssize(narrow), {ours, theirs});
  };
  compare(
      "reduce", [&](index n) { dstl::reduce(first, first + n); },
      [&](index n) { thrust::reduce(thrust::device, padded, padded + n); });
  compare(
      "inclusive_scan", [&](index n) { dstl::inclusive_scan(first, first + n, out.begin()); },
      [&](index n) { thrust::inclusive_scan(thrust::device, padded, padded + n, out.data()); });
  compare(
      "copy from", [&](index n) { dstl::copy_n(first, n, out); },
      [&](index n) { thrust::copy_n(thrust::device, padded, n, out.data()); });
  compare(
      "copy to", [&](index n) { dstl::copy_n(out, n, first); },
      [&](index n) { thrust::copy_n(thrust::device, out.data(), n, padded); });
}

const row x1("X1", [] {
  for_each_type<DSTL_SWEEP_TYPES>([]<class T>(std::type_identity<T>) { sweep_passes<T>(); });
  sweep_adaptors();
  for (const index columns : {3, 24, 67}) sweep_pitched(columns);
});

}  // namespace
}  // namespace bench
