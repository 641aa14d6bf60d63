// The plain hash table that is the peer of the maps and of `join`, and the keys that they are
// given.
#pragma once

#include <cmath>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/fill.hpp>

#include "harness.hpp"

namespace bench::containers {

inline constexpr int block = 256;

__device__ inline index thread_number() { return index{blockIdx.x} * block + threadIdx.x; }

/// A call that runs a thread for each of `n` elements, a multiple of `block`, and waits.
template <class Kernel, class... Arguments>
call launching(Kernel kernel, index n, Arguments... arguments) {
  return [=] {
    kernel<<<n / block, block>>>(arguments...);
    dstl::synchronize();
  };
}

/// The peer: a fixed table of 32-bit keys and values, with a reserved key, read by 32-byte sectors.
struct plain_table {
  static constexpr unsigned long long vacant = ~0ULL;
  ulonglong2* pairs;
  unsigned slots;

  [[nodiscard]] __device__ unsigned first_slot(unsigned key) const {
    return static_cast<unsigned>(dstl::detail::random_bits(key, 0)) & (slots - 4);
  }
};

static __global__ void insert_plainly(plain_table table, const unsigned* keys,
                                      const unsigned* values) {
  const unsigned key = keys[thread_number()];
  const auto entry = static_cast<unsigned long long>(values[thread_number()]) << 32U | key;
  for (unsigned at = table.first_slot(key);; ++at) {
    const auto old =
        atomicCAS(&table.pairs->x + (at & (table.slots - 1)), plain_table::vacant, entry);
    if (old == plain_table::vacant || static_cast<unsigned>(old) == key) return;
  }
}

static __global__ void find_plainly(plain_table table, const unsigned* keys, unsigned* found) {
  const unsigned key = keys[thread_number()];
  unsigned value = 0;
  for (unsigned at = table.first_slot(key), is_done = 0; is_done == 0;
       at = (at + 4) & (table.slots - 1)) {
    const ulonglong2 low = table.pairs[at / 2];
    const ulonglong2 high = table.pairs[at / 2 + 1];
    const unsigned long long sector[] = {low.x, low.y, high.x, high.y};
    for (const auto entry : sector) {
      if (static_cast<unsigned>(entry) == key) value = entry >> 32U;
      if (static_cast<unsigned>(entry) == key || entry == plain_table::vacant) is_done = 1;
    }
  }
  found[thread_number()] = value;
}

/// Different for each position, and never the peer's reserved key.
template <class T>
struct key_at {
  DSTL_FN T operator()(index i) const {
    return T{static_cast<unsigned>(i) * 0x2c1b3c6dU % (1U << 31U)};
  }
};
template <class T>
dstl::vector<T> different_keys(index n) {
  dstl::vector<T> keys(n, dstl::no_init);
  dstl::transform(dstl::views::iota(0, n), keys, key_at<T>{});
  return keys;
}

struct table_figures {
  double insert;
  double find;
  double in_kernel;
};

inline table_figures plain_table_takes(index n) {
  const auto keys = different_keys<unsigned>(n);
  const auto values = random_vector<unsigned>(n);
  dstl::vector<unsigned> found(n);
  dstl::vector<unsigned long long> slots(2 * n);
  const plain_table table{reinterpret_cast<ulonglong2*>(slots.data()),
                          static_cast<unsigned>(2 * n)};
  const double insert = seconds(launching(insert_plainly, n, table, keys.data(), values.data()),
                                [&] { dstl::fill(slots, plain_table::vacant); });
  const double find = seconds(launching(find_plainly, n, table, keys.data(), found.data()));
  require(found == values, "the plain table");
  return {insert, find, insert};
}

/// From 1 to 2^20, each about as likely as its reciprocal.
struct zipf_at {
  DSTL_FN unsigned operator()(index i) const {
    return static_cast<unsigned>(exp2f(20 * random_at<float>{1}(i)));
  }
};

}  // namespace bench::containers
