// Row X3: calls that sort, or take sorted input.
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/set.hpp>
#include <dstl/algorithm/sort.hpp>

#include "sweep.hpp"

namespace bench {
namespace {

template <class T>
void sweep_order() {
  const auto by_value = [] DSTL_FN(const T& x, const T& y) { return x < y; };
  sweep<T> s;
  const auto sort_ours = [&](auto /*b*/, auto data, index n) {
    dstl::stable_sort(data, data + n, by_value);
    return data + n;
  };
  const auto sort_theirs = [&](auto /*b*/, auto data, index n) {
    thrust::stable_sort(thrust::device, data, data + n, by_value);
    return data + n;
  };
  s.compare_in_place("stable_sort, lambda", sort_ours, sort_theirs);
  s.compare_in_place(
      "stable_sort_by_key",
      [&](auto /*b*/, auto data, index n) {
        dstl::stable_sort_by_key(data, data + n / 2, data + n / 2);
        return data + n;
      },
      [&](auto /*b*/, auto data, index n) {
        thrust::stable_sort_by_key(thrust::device, data, data + n / 2, data + n / 2);
        return data + n;
      });
  s.sort_inputs();
  s.compare(BOTH(is_sorted, a, a + n));
  s.compare(BOTH(merge, a, a + n / 2, b, b + n / 2, out));
  s.compare(BOTH(set_union, a, a + n / 2, b, b + n / 2, out));
  s.compare(BOTH(set_intersection, a, a + n / 2, b, b + n / 2, out));
}

const row x3("X3", [] {
  for_each_type<DSTL_SWEEP_TYPES>([]<class T>(std::type_identity<T>) { sweep_order<T>(); });
});

}  // namespace
}  // namespace bench
