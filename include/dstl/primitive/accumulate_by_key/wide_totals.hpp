// Totals by key whose destination is too narrow to hold a running total.
//
// A sum of 16-bit floats stops growing after a few hundred terms. So each key is first totalled as
// a `float` in a table of its own, and only that total is combined with the destination.
#pragma once

#include <dstl/primitive/accumulate_by_key.hpp>
#include <dstl/primitive/hash_table/scratch_table.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl::detail {

/// Whether `Op` totals `T`s in a wider type.
template <class Op, class T>
concept totals_widely = !std::is_same_v<wide_total<Op, T, T>, T>;

/// Returns `op`, but `plus<>` for `plus<half>` and the like, which would round each partial total.
DSTL_EITHER_SIDE
template <class T, class Op>
DSTL_FN auto without_rounding([[maybe_unused]] const Op& op) {
  if constexpr (totals_in_float<Op, T>) {
    return in_any_type<Op, T>{};
  } else {
    return op;
  }
}

/// Returns `op(old, total)`, which is rounded to a `T` only once.
template <class T, class Op, class Total>
DSTL_FN T with_total(Op& op, const T& old, const Total& total) {
  return detail::convert<T>(op(detail::convert<Total>(old), total));
}

template <class Totals, class Send>
struct send_full_slot {
  Totals totals;
  Send send;

  DSTL_FN void operator()(index i) {
    const auto& held = totals.slots[i - Totals::side_slots];
    if (held.is_full(Totals::side_slots > i)) send(held.key, held.value);
  }
};

/// Totals the values in the type that suits a destination of `T`s, and calls `send(key, total)`
/// once for each of up to `most_keys` distinct keys.
template <class Key, class T, allocating Executor, class Hash, class Equal, class Op, class Send>
void send_wide_totals(Executor executor, extent auto n, index most_keys, const Hash& hash,
                      const Equal& equal, auto keys, auto values, const Op& op, const Send& send) {
  using table = hash_table<Key, wide_total<Op, T, T>, Hash, Equal>;
  const scratch_table<table, Executor> memory(executor, smaller(most_of(n), most_keys));
  const table totals = memory.get(hash, equal);
  detail::accumulate_by_key(executor, n, totals, keys, values, op);
  detail::for_each_index(executor, table::side_slots + totals.slot_count,
                         send_full_slot<table, Send>{totals, send});
}

template <class Table, class Op>
struct send_to_table {
  using value_type = typename Table::mapped_type;
  Table table;
  Op op;

  template <class Total>
  DSTL_FN void operator()(const typename Table::key_type& key, const Total& total) {
    auto add = [&](const value_type& old, const value_type& /*rounded*/) {
      return detail::with_total(op, old, total);
    };
    table.accumulate(key, table.hash_of(key), detail::convert<value_type>(total), add);
  }
};

/// Like `accumulate_by_key`, but uses a wider running total where the table's values need one.
template <allocating Executor, class Table, class Keys, class Values, class Op>
void accumulate_in_table(Executor executor, extent auto n, const Table& table, Keys keys,
                         Values values, const Op& op) {
  if constexpr (totals_widely<Op, typename Table::mapped_type>) {
    // With room for a key in each slot, `table` is the one that reports too many keys.
    detail::send_wide_totals<typename Table::key_type, typename Table::mapped_type>(
        executor, n, table.slot_count, table.hash, table.equal, keys, values, op,
        send_to_table<Table, Op>{table, op});
  } else {
    detail::accumulate_by_key(executor, n, table, keys, values, op);
  }
}

}  // namespace dstl::detail
