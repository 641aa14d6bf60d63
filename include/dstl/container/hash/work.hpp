// What one thread does for each of a hash container's calls from the host.
#pragma once

#include <dstl/container/hash/key.hpp>
#include <dstl/container/hash/stamp.hpp>
#include <dstl/primitive/hash_table.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// A copy of one member of a pair or tuple.
template <int Position>
struct member_value {
  template <class Element>
  DSTL_FN auto operator()(const Element& element) const {
    if constexpr (!requires { element.first; }) {
      return dstl::get<Position>(element);
    } else if constexpr (Position == 0) {
      return element.first;
    } else {
      return element.second;
    }
  }
};

/// Reports the keys that do not keep their values in the table's type.
template <class Key, class Keys>
struct check_key {
  Keys keys;
  deferred_failures failures;

  DSTL_FN void operator()(index i) const {
    if (!detail::fits_key<Key>(keys[i])) failures.report(failure::key_does_not_fit, size_of<Key>);
  }
};

/// Starts each replay of a captured call.
struct check_stamp {
  stamp validity;
  DSTL_FN void operator()(index /*only*/) const { validity.require_current(); }
};

/// Adds to `seen` the keys that `table` lacks, until `seen` is full.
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

template <class Table>
struct hash_in {
  Table table;
  template <class Key>
  DSTL_FN std::uint64_t operator()(const Key& key) const {
    return table.hash_of(detail::convert<typename Table::key_type>(key));
  }
};

template <class Table, class Keys, class Values>
struct insert_each {
  Table table;
  Keys keys;
  Values values;

  DSTL_FN void operator()(index i) const {
    table.template insert<others::insert>(detail::convert<typename Table::key_type>(keys[i]),
                                          detail::convert<typename Table::mapped_type>(values[i]));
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

/// A key's value, or `missing`; for a `Missing` of `no_value`, whether the key is there.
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
      using result = std::conditional_t<number<Missing> && number<value_of<Out>>, value_of<Out>,
                                        typename Table::mapped_type>;
      assign(out[i], fits && table.read_value(key, found.value)
                         ? detail::convert<result>(found.value)
                         : detail::convert<result>(missing));
    }
  }
};

#ifdef DSTL_HAS_KERNELS
// A thread's second search would wait for its first.
template <class... Parts>
inline constexpr int indices_per_thread<insert_each<Parts...>> = 1;
template <class... Parts>
inline constexpr int indices_per_thread<collect_absent<Parts...>> = 1;
template <class... Parts>
inline constexpr int indices_per_thread<erase_each<Parts...>> = 1;
template <class... Parts>
inline constexpr int indices_per_thread<look_up<Parts...>> = 1;
#endif

enum class single_call : unsigned char { find, insert, insert_or_assign, erase };

/// All calls on one key share a kernel.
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

/// The functions below count a table's slots from its first side slot.
template <class Table>
struct slots_of {
  Table table;

  [[nodiscard]] DSTL_FN index size() const {
    return table.slot_count == 0 ? 0 : table.slot_count + Table::side_slots;
  }
  DSTL_FN const auto& operator[](index i) const { return table.slots[i - Table::side_slots]; }
  /// As a selector, keeps those that hold an entry.
  template <class In>
  DSTL_FN bool operator()(const In& /*positions*/, index i) const {
    return (*this)[i].is_full(Table::side_slots > i);
  }
};

template <class Table>
struct move_entry {
  slots_of<Table> from;
  Table to;

  DSTL_FN void operator()(index i) const {
    if (from(i, i)) to.template insert<others::insert>(from[i].key, from[i].mapped());
  }
};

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
