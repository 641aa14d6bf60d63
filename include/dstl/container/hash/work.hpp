// The function objects that GPU threads run when the host calls a hash container.
#pragma once

#include <dstl/container/hash/hash.hpp>
#include <dstl/container/hash/key.hpp>
#include <dstl/container/hash/stamp.hpp>
#include <dstl/container/keyed/container.hpp>
#include <dstl/primitive/count_distinct.hpp>
#include <dstl/primitive/hash_table.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// Runs first in each replay of a captured call, to check that the table still exists.
struct check_stamp {
  stamp validity;
  DSTL_FN void operator()(index /*only*/) const { validity.require_current(); }
};

/// Inserts into `seen` each key that is not in `table`, until `seen` is full.
template <class Table, class Keys>
struct collect_absent {
  Table table;
  Table seen;
  Keys keys;

  DSTL_FN void operator()(index i) const {
    const auto key = detail::convert<typename Table::key_type>(keys[i]);
    if (table.template find<others::read>(key) == nullptr && load_word(seen.counts->is_full) == 0)
      seen.template insert<others::insert>(key, slot<typename Table::mapped_type>::blank().value);
  }
};

/// A hash for counting distinct keys, which seldom gives two of them the same value. A user's hash
/// may be too poor for that. So unless dstl knows when the keys are equal, this hashes their bytes,
/// which can only make the count too high.
template <class Key, class Hash, class Equal>
struct counting_hash : library_function {
  static constexpr bool may_be_known =
      std::is_same_v<Equal, same_key> &&
      (std::is_same_v<Hash, hash<Key>> || scalar_key<Key> || std::is_same_v<Key, string_view>);

  template <class Given>
  DSTL_FN std::uint64_t operator()(const Given& given) const {
    const auto key = detail::convert<Key>(given);
    if constexpr (std::is_integral_v<Key> && sizeof(Key) <= sizeof(unsigned)) {
      // The sketch skips most hashes by their low bits, so those come from a cheaper mix.
      const bool is_sampled =
          quick_bits(quick_bits(static_cast<unsigned>(key))) <= UINT32_MAX / sketch_sampling;
      return is_sampled ? random_bits(static_cast<unsigned>(key), 0) * sketch_sampling : 1;
    } else if constexpr (std::conjunction_v<std::bool_constant<may_be_known>,
                                            is_fully_hashed<Key>>) {
      const std::uint64_t bits = hash<Key>{}(key);
      return has_key_members<Key> ? random_bits(bits, 0) : bits;
    } else {
      std::uint64_t bits = 0;
      for (const auto unit : same_bits<bytes_of<Key>>(key).units)
        bits = random_bits(bits ^ with_fixed_value(unit), 0);
      return bits;
    }
  }
};

template <class Table, class Keys>
struct erase_each {
  Table table;
  Keys keys;

  DSTL_FN void operator()(index i) const {
    using key_type = typename Table::key_type;
    if (detail::fits_key<key_type>(keys[i]))
      table.template erase<others::insert>(detail::convert<key_type>(keys[i]));
  }
};

/// Writes each key's value to `out`, or `missing` if the key is absent. If `Missing` is `no_value`,
/// writes whether the key is present instead.
template <class Table, class Keys, class Out, class Missing>
struct look_up {
  Table table;
  Keys keys;
  Out out;
  Missing missing;

  DSTL_FN void operator()(index i) const {
    using key_type = typename Table::key_type;
    const bool fits = detail::fits_key<key_type>(keys[i]);
    const auto key = detail::convert<key_type>(keys[i]);
    if constexpr (std::is_same_v<Missing, no_value>) {
      assign(out[i], fits && table.template find<others::read>(key) != nullptr);
    } else {
      slot<typename Table::mapped_type> found;
      const bool is_found = fits && table.read_value(key, found.value);
      detail::write_found(out, i, is_found, __builtin_addressof(found.value), missing);
    }
  }
};

#ifdef DSTL_HAS_KERNELS
// Each thread handles one key, because a second search would have to wait for the first.
template <class... Parts>
inline constexpr int indices_per_thread<collect_absent<Parts...>> = 1;
template <class... Parts>
inline constexpr int indices_per_thread<erase_each<Parts...>> = 1;
template <class... Parts>
inline constexpr int indices_per_thread<look_up<Parts...>> = 1;
#endif

/// Performs any one operation on a single key, so that all such operations share one kernel.
template <class Table>
struct on_one_key {
  Table table;
  single_call call;
  typename Table::key_type key;
  slot<typename Table::mapped_type> value;

  DSTL_FN typename Table::placed operator()() const {
    if (call == single_call::find) return {table.template find<others::read>(key), false};
    if (call == single_call::erase) return {nullptr, table.template erase<others::insert>(key)};
    const auto placed = table.template insert<others::insert>(key, value.value);
    if constexpr (!std::is_empty_v<typename Table::mapped_type>) {
      if (call == single_call::insert_or_assign && placed.slot != nullptr)
        assign(placed.slot->value, value.value);
    }
    return placed;
  }
};

/// Presents all of a table's slots as one array. Index 0 is the first side slot, and the function
/// objects below use the same numbering.
template <class Table>
struct slots_of {
  Table table;

  [[nodiscard]] DSTL_FN index size() const {
    return table.slot_count == 0 ? 0 : table.slot_count + Table::side_slots;
  }
  DSTL_FN const auto& operator[](index i) const { return table.slots[i - Table::side_slots]; }
  /// Returns whether slot `i` holds an entry. The signature lets `compact` use this as its
  /// selector.
  template <class In>
  DSTL_FN bool operator()(const In& /*positions*/, index i) const {
    return (*this)[i].is_full(Table::side_slots > i);
  }
};

/// Returns the address of a slot's value, or null for a set.
template <class Value, class Slot>
DSTL_FN Value* value_in_slot([[maybe_unused]] const Slot& slot) {
  if constexpr (std::is_same_v<std::remove_const_t<Value>, no_value>) {
    return nullptr;
  } else {
    return const_cast<Value*>(__builtin_addressof(slot.value));
  }
}

/// Calls a function on the entry in slot `i`, if there is one. `Value` may be const.
template <class Table, class Value, class F>
struct visit_slot {
  slots_of<Table> slots;
  F function;

  DSTL_FN void operator()(index i) {
    if (slots(i, i))
      detail::call_on_entry(function, slots[i].key, detail::value_in_slot<Value>(slots[i]));
  }
};

/// Erases the entry in slot `i`, if there is one and it matches.
template <class Table, class Predicate>
struct erase_slot_if {
  slots_of<Table> slots;
  Predicate matches;

  DSTL_FN void operator()(index i) {
    if (!slots(i, i)) return;
    const typename Table::key_type key = slots[i].key;
    const auto* value = detail::value_in_slot<const typename Table::mapped_type>(slots[i]);
    if (detail::call_on_entry(matches, key, value)) slots.table.template erase<others::insert>(key);
  }
};

/// Returns the address of the text key in slot `i`, or null if the slot is vacant.
template <class Table>
struct key_in_slot {
  slots_of<Table> slots;

  DSTL_FN string_view* operator()(index i) const {
    return slots(i, i) ? const_cast<string_view*>(&slots[i].key) : nullptr;
  }
};

/// Returns the table's own copy of a key, or the key itself if the table does not hold it.
template <class Table>
struct copy_in_table {
  Table table;

  DSTL_FN string_view operator()(const string_view& key) const {
    const auto* slot = table.template find<others::read>(key);
    return slot == nullptr ? key : slot->key;
  }
};

/// Inserts the entry in slot `i`, if there is one, into another table.
template <class Table>
struct move_entry {
  slots_of<Table> from;
  Table to;

  DSTL_FN void operator()(index i) const {
    if (from(i, i)) to.template insert<others::insert>(from[i].key, from[i].mapped());
  }
};

/// Returns whether slot `i` holds an entry that `other` lacks, or has with a different value.
template <class Table>
struct is_unmatched {
  slots_of<Table> own;
  Table other;

  DSTL_FN bool operator()(index i) const {
    if (!own(i, i)) return false;
    const auto* slot = other.template find<others::read>(own[i].key);
    if constexpr (std::is_same_v<typename Table::mapped_type, no_value>) {
      return slot == nullptr;
    } else {
      return slot == nullptr || !detail::for_kernels(equal_to<>{})(own[i].value, slot->value);
    }
  }
};

enum class entry_part : unsigned char { key, value, both };

/// Returns the key, the value or both from slot `i`.
template <class Table, entry_part Part>
struct read_entry {
  slots_of<Table> slots;

  DSTL_FN auto operator()(index i) const {
    if constexpr (Part == entry_part::key) {
      return slots[i].key;
    } else if constexpr (Part == entry_part::value) {
      return slots[i].value;
    } else {
      return pair<typename Table::key_type, typename Table::mapped_type>(slots[i].key,
                                                                         slots[i].value);
    }
  }
};

}  // namespace dstl::detail
