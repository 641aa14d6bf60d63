// Row X2: calls that keep, split or move elements by what they hold.
#include <thrust/copy.h>
#include <thrust/gather.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scatter.h>
#include <thrust/shuffle.h>
#include <thrust/unique.h>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/shuffle.hpp>

#include "sweep.hpp"

namespace bench {
namespace {

template <class T>
void sweep_selections() {
  const auto is_small = [] DSTL_FN(T value) { return value < T(100); };
  sweep<T> s;
  s.compare(BOTH(copy_if, a, a + n, out, is_small));
  s.compare_in_place(BOTH_IN_PLACE(remove_if, data, data + n, is_small));
  s.compare_in_place(BOTH_IN_PLACE(stable_partition, data, data + n, is_small));
  s.compare(BOTH(partition_copy, a, a + n / 2, out, out + n / 2, is_small));
  // Thrust does not check indices, so neither does dstl here.
  dstl::vector<int> order(s.most, dstl::no_init);
  dstl::iota(order, 0);
  s.compare(
      "gather in order",
      [&](auto a, auto /*b*/, auto out, index n) {
        dstl::gather(order.begin(), order.begin() + n, a, out, dstl::no_check);
      },
      [&](auto a, auto /*b*/, auto out, index n) {
        thrust::gather(thrust::device, order.data(), order.data() + n, a, out);
      });
  s.compare(
      "scatter in order",
      [&](auto a, auto /*b*/, auto out, index n) {
        dstl::scatter(a, a + n, order.begin(), out, dstl::no_check);
      },
      [&](auto a, auto /*b*/, auto out, index n) {
        thrust::scatter(thrust::device, a, a + n, order.data(), out);
      });
  // The two libraries give different orders, so nothing is compared.
  s.compare_in_place(
      "shuffle",
      [](auto /*b*/, auto data, index n) {
        dstl::shuffle(data, data + n, dstl::random_engine(1));
        return data;
      },
      [](auto /*b*/, auto data, index n) {
        thrust::shuffle(thrust::device, data, data + n, thrust::default_random_engine(1));
        return data;
      });
  s.sort_inputs();
  s.compare(BOTH(unique_copy, a, a + n, out));
  s.compare_in_place(BOTH_IN_PLACE(unique, data, data + n));
  s.compare(BOTH(reduce_by_key, a, a + n / 2, b, out, out + n / 2));
}

const row x2("X2", [] {
  for_each_type<DSTL_SWEEP_TYPES>([]<class T>(std::type_identity<T>) { sweep_selections<T>(); });
});

}  // namespace
}  // namespace bench
