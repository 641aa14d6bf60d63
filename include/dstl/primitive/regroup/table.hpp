// Regroups a batch of keys by where they go in a hash table, and inserts each part into a copy of
// its slots in shared memory.
#pragma once

#include <dstl/primitive/hash_table.hpp>
#include <dstl/primitive/regroup.hpp>

namespace dstl::detail {

/// A table whose slots need no fence to be filled.
template <class Table>
concept has_packed_slots = requires { requires Table::side_slots > 0; };

/// The type in which a table's values are regrouped.
template <class Table, class Value = typename Table::mapped_type>
using regrouped_value = std::conditional_t<std::is_same_v<Value, no_value>, no_values, Value>;

/// Stands for the operator of a plain insert, which keeps the old value.
struct keep_old {};

/// Maps a key to the window that holds its home.
template <class Table>
struct window_of_key : library_function {
  Table table;
  int bits;

  DSTL_FN unsigned operator()(const typename Table::key_type& key) const {
    return static_cast<unsigned>(table.home_of(table.hash_of(key)) >> bits);
  }
};

/// Inserts a piece's items, and combines the values of equal keys with `op`. It leaves over the
/// keys that cannot stay within the window, and all those of a part that other blocks share.
template <has_packed_slots Table, class Op>
struct insert_through_window {
  using key_type = typename Table::key_type;
  using value_type = regrouped_value<Table>;
  using slot_type = typename Table::slot_type;

  Table table;
  int bits;
  /// 1 if the table was blank before the kernel started, so that its slots need not be read.
  device_size was_blank;
  mutable Op op;
  leftovers<key_type, value_type> left;

  __device__ void operator()(const piece_of_part<key_type, value_type>& piece) const {
    if (!piece.is_whole)
      return piece.template for_each<1>(
          [&](auto& key, const auto& value) { left.add(key, value); });
    auto* const copy = static_cast<slot_type*>(dynamic_shared_storage());
    const index first = index{piece.part} << bits;
    const index end = smaller(first + (index{1} << bits), table.slot_count);
    copy_slots(was_blank.settled() != 0 ? nullptr : table.slots + first, end - first, copy);
    __syncthreads();
    unsigned added = 0;
    piece.template for_each<2>([&](const key_type& key, const value_type& value) {
      const auto placed = table.insert_in_copy(copy, first, end, key, mapped(value));
      if (placed.slot == nullptr) return left.add(key, value);
      added += placed.is_new ? 1 : 0;
      if constexpr (!std::is_same_v<Op, keep_old>) {
        if (!placed.is_new) detail::update_aligned(placed.slot->value, value, op);
      }
    });
    added = warp_sum(added);
    if (lane_id() == 0 && added > 0) table.add_to_size(added);
    __syncthreads();
    copy_slots(copy, end - first, table.slots + first);
  }

  __device__ static decltype(auto) mapped([[maybe_unused]] const value_type& value) {
    if constexpr (std::is_same_v<value_type, no_values>) {
      return no_value{};
    } else {
      return value;
    }
  }

 private:
  /// If `from` is null, the slots become empty.
  __device__ static void copy_slots(const slot_type* from, index count, slot_type* to) {
    constexpr int in_flight = 4;
    const index packs = count * size_of<slot_type> / pack_bytes;
    DSTL_NO_UNROLL
    for (int at = thread_id(); at < packs; at += in_flight * regroup_tuning::threads) {
      const auto own = batch_within<in_flight>(at, regroup_tuning::threads, packs);
      auto held = from == nullptr ? own.load(constant_iterator(uint4{~0U, ~0U, ~0U, ~0U}))
                                  : own.load(reinterpret_cast<const uint4*>(from));
      own.store(reinterpret_cast<uint4*>(to), held);
    }
  }
};

template <class Table>
struct test_if_blank {
  Table table;
  DSTL_FN index operator()() const { return table.is_blank() ? 1 : 0; }
};

/// Returns whether it may pay to insert `n` items through windows.
template <has_packed_slots Table>
bool windows_may_pay(const Table& table, index n) {
  return n <= 2 * table.slot_count &&
         regroup_tuning::may_pay(n, table.slot_count * size_of<typename Table::slot_type>);
}

/// Inserts the items through windows, if the device finds them scattered. Calls `direct(n, keys,
/// values)` for those that it does not insert.
template <has_packed_slots Table, class Keys, class Values, class Op, class Direct>
void insert_by_windows(gpu_executor gpu, device_size n, const Table& table, const Keys& keys,
                       const Values& values, const Op& op, const Direct& direct) {
  using slot_type = typename Table::slot_type;
  const int bits = regroup_tuning::window_bits(size_of<slot_type>);
  const index slots = index{1} << bits;
  regrouped<typename Table::key_type, regrouped_value<Table>> items(gpu, n);
  items.consider(keys, values, window_of_key<Table>{{}, table, bits},
                 detail::transformed(keys, hash_in<Table>{table}),
                 {divide_up(table.slot_count, slots), true});
  direct(items.unmoved(), keys, values);
  if (!items.may_have_moved()) return;
  size_cells cells;
  const device_size was_blank = detail::computed_size(gpu, 1, test_if_blank<Table>{table});
  items.finish(3 * slots, slots * size_of<slot_type>,
               insert_through_window<Table, Op>{table, bits, was_blank, op, items.left()});
  const auto rest = read_from(items.left().items);
  direct(device_size{items.left().count, n.most}, rest.keys, rest.values);
}

}  // namespace dstl::detail
