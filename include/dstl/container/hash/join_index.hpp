// The index that `join` builds on one side's keys.
#pragma once

#include <dstl/container/hash/hash.hpp>
#include <dstl/container/hash/key.hpp>
#include <dstl/primitive/hash_table/scratch_table.hpp>
#include <dstl/primitive/insert_each.hpp>
#include <dstl/primitive/sort.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// What a key finds in an index. It is the position of the only equal key, or `no_partner`. Below
/// that, it stands for a group of several equal keys.
using join_match = int;
inline constexpr join_match no_partner = -1;

/// The most keys, for which positions fit an `int` and slot numbers an `unsigned`.
inline constexpr index most_joined = 2'000'000'000;

/// The positions of the keys that repeat, with equal keys together.
struct join_groups {
  const int* positions;
  const int* lengths;  ///< The length of each group, at the group's first place.

  DSTL_FN static join_match match_at(index place) {
    return static_cast<int>(no_partner - 1 - place);
  }
  [[nodiscard]] DSTL_FN int length_of(join_match group) const {
    return lengths[no_partner - 1 - group];
  }
  [[nodiscard]] DSTL_FN int member(join_match group, index turn) const {
    return positions[no_partner - 1 - group + turn];
  }
};

template <class Table>
struct find_match : library_function {
  Table table;

  template <class Given>
  DSTL_FN join_match operator()(const Given& given) const {
    using key = typename Table::key_type;
    join_match found = no_partner;
    if (detail::fits_key<key>(given)) table.read_value(detail::as_key<key>(given), found);
    return found;
  }
};

/// Returns `n` if the table has fewer keys than `stored`, and otherwise 0.
template <class Table, extent N>
struct if_keys_repeat {
  Table table;
  N stored;
  N n;

  DSTL_FN index operator()() const {
    return table.size() < detail::settled(stored) ? detail::settled(n) : 0;
  }
};

/// The slot number of a key that is not equal to itself, and so cannot be found.
inline constexpr unsigned no_slot = UINT32_MAX;

/// Returns the number of a stored key's slot, counted from the first side slot.
template <class Table>
struct slot_number : library_function {
  Table table;

  DSTL_FN unsigned operator()(const typename Table::key_type& key) const {
    const auto* found = table.template find<others::read>(key);
    return found == nullptr ? no_slot
                            : static_cast<unsigned>(found - table.slots + Table::side_slots);
  }
};

/// At the start of each group in the sorted slot numbers, makes the slot stand for that group.
template <class Table, extent N>
struct enter_group {
  Table table;
  N n;
  const unsigned* slots;
  int* lengths;

  DSTL_FN void operator()(index i) const {
    const unsigned own = slots[i];
    if (own == no_slot || (i > 0 && slots[i - 1] == own)) return;
    const index others = detail::gallop(detail::settled(n) - i - 1,
                                        [&](index k) { return slots[i + 1 + k] == own; });
    if (others == 0) return;
    lengths[i] = static_cast<int>(others + 1);
    table.slots[index{own} - Table::side_slots].value = join_groups::match_at(i);
  }
};

/// A hash table from each key to its `join_match`. Only if the device finds that some key repeats
/// does it sort the positions into groups.
template <class Key, allocating Executor, extent N>
class join_index {
  using table_type = hash_table<Key, join_match, hash<Key>, same_key>;
  template <class T>
  using array = decltype(scratch<T>(detail::declval<Executor>(), 0));

 public:
  template <class Keys>
  join_index(Executor executor, N n, Keys keys)
      : executor_(executor),
        n_(n),
        memory_(executor, most_of(n)),
        positions_(scratch<int>(executor, 0)),
        lengths_(scratch<int>(executor, 0)) {
    detail::insert_each(executor, n, table(), keys, counting_iterator<int>());

    const N grouped = if_any_repeats(n);
    const auto slots = scratch<unsigned>(executor, n);
    detail::map(executor, grouped, slots.data(), slot_number<table_type>{{}, table()}, keys);
    positions_ = detail::scratch_copy(executor, grouped, counting_iterator<int>());
    detail::sort_as<true>(executor, grouped, zip_iterator(slots.data(), positions_.data()),
                          by_key<numeric_order<true>>{});
    lengths_ = scratch<int>(executor, n);
    detail::for_each_index(
        executor, grouped,
        enter_group<table_type, N>{table(), grouped, slots.data(), lengths_.data()});
  }

  [[nodiscard]] find_match<table_type> finder() const { return {{}, table()}; }
  [[nodiscard]] join_groups groups() const { return {positions_.data(), lengths_.data()}; }
  /// Returns `length` if there are any groups, and otherwise 0.
  [[nodiscard]] N if_any_repeats(N length) const {
    return detail::length_from(executor_, most_of(length),
                               if_keys_repeat<table_type, N>{table(), n_, length});
  }

 private:
  [[nodiscard]] table_type table() const { return memory_.get(); }

  Executor executor_;
  N n_;
  scratch_table<table_type, Executor> memory_;
  array<int> positions_;
  array<int> lengths_;
};

}  // namespace dstl::detail
