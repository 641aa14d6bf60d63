// The primitive that combines values into the elements at given positions.
//
//   reduce_at_indices(executor, n, values, indices, out, size, op)
//
// It performs `out[indices[i]] = op(out[indices[i]], values[i])` in any order and grouping. `out`
// has `size` elements or `unknown_length`, and does not overlap the other ranges.
#pragma once

#include <dstl/primitive/accumulate_by_key/wide_totals.hpp>

namespace dstl::detail {

/// Does the work for every index that leaves the remainder `share` when divided by `shares`.
template <class Values, class Indices, class Out, class Op>
struct reduce_share {
  index n;
  index shares;
  Values values;
  Indices indices;
  Out out;
  Op op;

  DSTL_FN void operator()(index share) {
    using element = value_of<Out>;
    for (index i = 0; i < n; ++i) {
      const auto at = static_cast<index>(indices[i]);
      if (shares > 1 && at % shares != share) continue;
      const element old = out[at];
      assign(out[at], detail::convert<element>(op(old, detail::convert<element>(values[i]))));
    }
  }
};

/// If item `first` is the first with its index, totals all the items that have that index. This
/// needs no memory for wider totals, but its time is quadratic.
template <class Values, class Indices, class Out, class Op>
struct reduce_from_first {
  index n;
  Values values;
  Indices indices;
  Out out;
  Op op;

  DSTL_FN void operator()(index first) {
    using total_type = wide_total<Op, value_of<Out>, value_of<Out>>;
    const auto at = static_cast<index>(indices[first]);
    for (index i = first - 1; i >= 0; --i) {
      if (static_cast<index>(indices[i]) == at) return;
    }
    auto total = detail::convert<total_type>(static_cast<value_of<Out>>(out[at]));
    for (index i = first; i < n; ++i) {
      if (static_cast<index>(indices[i]) == at)
        assign(total, op(total, detail::convert<total_type>(values[i])));
    }
    assign(out[at], detail::convert<value_of<Out>>(total));
  }
};

template <class Out, class Op>
struct send_to_array {
  Out out;
  Op op;

  template <class Total>
  DSTL_FN void operator()(index at, const Total& total) {
    assign(out[at], detail::with_total<value_of<Out>>(op, out[at], total));
  }
};

/// The type in which a table stores an index.
template <class Indices>
using index_key = std::conditional_t<sizeof(value_of<Indices>) <= 4, unsigned, index>;

/// Presents an array as a table for `accumulate_by_key`, whose keys are its positions.
template <std::integral Key, class Out>
struct array_table {
  using key_type = Key;
  using mapped_type = value_of<Out>;
  /// With this many locks, the threads in flight seldom want the same one for different elements.
  static constexpr index most_locks = 1 << 20;

  Out out;
  index array_size;
  unsigned* locks = nullptr;
  index lock_count = 0;
  equal_to<> equal = {};

  [[nodiscard]] index most_keys() const { return array_size; }
  DSTL_FN static std::uint64_t hash_of(Key key) { return random_bits(key, 0); }
  DSTL_FN static unsigned quick_hash_of(Key key) { return quick_bits(static_cast<unsigned>(key)); }

  template <class Op>
  DSTL_FN void accumulate(Key key, std::uint64_t hashed, const mapped_type& value, Op& op) const {
    detail::update_shared_element(out + static_cast<index>(key), value, op, [&]() -> unsigned& {
      return locks[random_below(lock_count, hashed)];
    });
  }
};

/// A team has no locks. So if an element needs one, each thread reads all the indices and handles
/// its own share of the elements.
DSTL_EITHER_SIDE
template <class Executor, class Values, class Indices, class Out, class Op>
DSTL_FN void reduce_in_place(Executor executor, index n, Values values, Indices indices, Out out,
                             index size, Op op) {
  if constexpr (totals_widely<Op, value_of<Out>>) {
    detail::for_each_index(
        executor, n, reduce_from_first<Values, Indices, Out, Op>{n, values, indices, out, op});
  } else if constexpr (one_thread<Executor> || needs_lock<Out>) {
    const index shares = workers(executor);
    detail::for_each_index(
        executor, shares,
        reduce_share<Values, Indices, Out, Op>{n, shares, values, indices, out, op});
  } else {
    using table = array_table<index, Out>;
    detail::for_each_index(
        executor, n, accumulate_one<table, Indices, Values, Op>{{out, size}, indices, values, op});
  }
}

template <runs_on_device Executor, class Values, class Indices, class Out, class Op>
void reduce_on_device(Executor executor, extent auto n, Values values, Indices indices, Out out,
                      index size, Op op) {
  if constexpr (stands_in_for_gpu<Executor>) {
    enqueue(executor.stream, [=] {
      detail::reduce_in_place(host_executor{}, detail::settled(n), values, indices, out, size, op);
    });
  } else {
    using table = array_table<index_key<Indices>, Out>;
    const index count =
        needs_lock<Out> ? smaller(4 * smaller(size, most_of(n)), table::most_locks) : 0;
    const auto locks = scratch<unsigned>(executor, count);
    if (count > 0) set_bytes(locks.data(), 0, count * size_of<unsigned>, executor.stream);
    detail::accumulate_by_key(executor, n, table{out, size, locks.data(), count}, indices, values,
                              op);
  }
}

DSTL_EITHER_SIDE
template <class Executor, class Values, class Indices, class Out, class Op>
DSTL_FN void reduce_at_indices(Executor executor, extent auto n, Values values, Indices indices,
                               Out out, index size, Op op) {
  constexpr index larger_than_any_array = index{1} << 40U;
  if (size == unknown_length) size = larger_than_any_array;
  if constexpr (allocating<Executor> && totals_widely<Op, value_of<Out>>) {
    detail::send_wide_totals<index_key<Indices>, value_of<Out>>(executor, n, size, identity{},
                                                                equal_to<>{}, indices, values, op,
                                                                send_to_array<Out, Op>{out, op});
  } else if constexpr (runs_on_device<Executor>) {
    detail::reduce_on_device(executor, n, values, indices, out, size, op);
  } else {
    detail::reduce_in_place(executor, n, values, indices, out, size, op);
  }
}

}  // namespace dstl::detail
