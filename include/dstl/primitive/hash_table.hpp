// An open-addressing hash table that any number of threads may use at once. It owns nothing.
//
// An insert takes no lock if it meets an empty slot near its key's home, with no erased one before
// it. To take any other slot, it holds its key's lock, and first marks the empty slots near home as
// erased. So two threads can never put one key in two slots, even while a third erases.
#pragma once

#include <dstl/primitive/hash_table/slots.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// Starts as zeros.
struct table_counts {
  index size;
  index erased_slots;
  index longest_probe;  ///< No key is further from its home, except within the first window.
  index refusals;
};

template <class Key, class Value, class Hash, class Equal>
struct hash_table {
  using key_type = Key;
  using mapped_type = Value;
  using slot_type = slot_for<Key, Value, Equal>;

  /// The slots near home. At half load, very few inserts go further.
  static constexpr index window = 32;
  /// Before slot 0 come the side slots, and before them a spare one that holds no entry.
  static constexpr index side_slots = slot_type::side_slots;

  struct placed {
    slot_type* slot;  ///< Null if the table is full.
    bool is_new;
  };

  table_counts* counts = nullptr;
  unsigned* locks = nullptr;
  slot_type* slots = nullptr;
  index slot_count = 0;
  Hash hash;
  Equal equal;

  DSTL_FN static constexpr index locks_for(index count) { return smaller(count / 16 + 1, 1 << 16); }

  /// The size salts it, or one table's order would crowd the start of a smaller one.
  [[nodiscard]] DSTL_FN std::uint64_t hash_of(const Key& key) const {
    return random_bits(static_cast<std::uint64_t>(detail::for_kernels(hash)(key)), slot_count);
  }
  [[nodiscard]] DSTL_FN slot_type& spare() const { return slots[-side_slots - 1]; }

  template <others Others>
  [[nodiscard]] DSTL_FN slot_type* find(const Key& key) const {
    return slot_count == 0 ? nullptr : search<Others>({key, hash_of(key), equal}).slot;
  }

  template <others Others>
  DSTL_FN placed insert(const Key& key, const Value& value) const {
    return insert<Others>(key, hash_of(key), value);
  }
  template <others Others>
  DSTL_FN placed insert(const Key& key, std::uint64_t hashed, const Value& value) const {
    const placed result = place<Others>({key, hashed, equal}, value);
    if (result.is_new) add(counts->size, 1);
    return result;
  }

  /// Inserts, or replaces the key's value by `op(old, value)`.
  template <class Op>
  DSTL_FN void accumulate(const Key& key, std::uint64_t hashed, const Value& value, Op& op) const {
    const placed result = insert<others::insert>(key, hashed, value);
    if (result.is_new || result.slot == nullptr) return;
    if constexpr (fits_a_word<Value>) {
      detail::update_atomically(result.slot->value, value, op);
    } else {
      for (bool is_done = false; !is_done;) {
        if (!try_lock(lock_for(hashed))) continue;
        const Value old = result.slot->value;
        assign(result.slot->value, static_cast<Value>(op(old, value)));
        unlock(lock_for(hashed));
        is_done = true;
      }
    }
  }

  template <others Others>
  DSTL_FN bool erase(const Key& key) const {
    if (slot_count == 0) return false;
    const sought wanted{key, hash_of(key), equal};
    for (found entry = search<Others>(wanted); entry.slot != nullptr;
         entry = search<Others>(wanted)) {
      if (!entry.slot->vacate(entry.seen, slots > entry.slot)) continue;
      add(counts->size, -1);
      if (entry.slot >= slots) add(counts->erased_slots, 1);
      return true;
    }
    return false;
  }

 private:
  using sought = sought_key<Key, Equal>;
  using word = typename slot_type::word;
  struct found {
    slot_type* slot;
    word seen;
  };

  DSTL_FN static void add(index& count, index n) { update_atomically(count, n, plus<>{}); }
  DSTL_FN static index read(const index& count) { return static_cast<index>(load_word(count)); }

  [[nodiscard]] DSTL_FN index home_of(const sought& wanted) const {
    return random_below(slot_count, wanted.hash);
  }
  [[nodiscard]] DSTL_FN index after(index at) const { return at + 1 == slot_count ? 0 : at + 1; }
  [[nodiscard]] DSTL_FN unsigned& lock_for(std::uint64_t hashed) const {
    return locks[random_below(locks_for(slot_count), hashed)];
  }

  template <others Others>
  [[nodiscard]] DSTL_FN found search(const sought& wanted) const {
    if (const index side = slot_type::side_slot_of(wanted.key); side < 0) {
      const auto seen = slots[side].template look<Others>(wanted);
      return {seen.what == holding::this_key ? slots + side : nullptr, seen.word};
    }
    for (index at = home_of(wanted), probe = 1;; at = after(at), ++probe) {
      const auto seen = slots[at].template look<Others>(wanted);
      if (seen.what == holding::this_key) return {slots + at, seen.word};
      if (seen.what == holding::nothing ||
          (probe % window == 0 && probe > read(counts->longest_probe)))
        return {};
    }
  }

  template <others Others>
  DSTL_FN placed place(const sought& wanted, const Value& value) const {
    const index side = slot_type::side_slot_of(wanted.key);
    index at = side < 0 ? side : home_of(wanted);
    for (index probe = 0; probe < window;) {
      const auto seen = slots[at].template look<Others>(wanted);
      if (seen.what == holding::this_key) return {slots + at, false};
      if (seen.what == holding::erased) break;
      if (seen.what == holding::other_key && side == 0) {
        at = after(at);
        ++probe;
      } else if (slots[at].claim(seen.word, wanted, value)) {
        return {slots + at, true};
      }
    }
    for (;;) {
      if (slot_type* const slot = search<Others>(wanted).slot) return {slot, false};
      if (!try_lock(lock_for(wanted.hash))) continue;
      const placed result = place_locked<Others>(wanted, value);
      unlock(lock_for(wanted.hash));
      return result;
    }
  }

  template <others Others>
  DSTL_FN placed place_locked(const sought& wanted, const Value& value) const {
    for (index at = home_of(wanted), probe = 0; probe < window; at = after(at), ++probe) {
      const auto seen = slots[at].template look<Others>(wanted);
      if (seen.what == holding::nothing && slots[at].vacate(seen.word, false))
        add(counts->erased_slots, 1);
    }
    order_memory();
    if (slot_type* const slot = search<Others>(wanted).slot) return {slot, false};

    // A table that is nearly full refuses a long probe, which every later search would repeat.
    for (index at = home_of(wanted), probe = 0; probe < slot_count; at = after(at), ++probe) {
      if (probe > 0 && probe % window == 0) {
        if (read(counts->size) >= slot_count - slot_count / 4) break;
        update_atomically(counts->longest_probe, probe, maximum<>{});
        order_memory();
      }
      for (auto seen = slots[at].template look<Others>(wanted); holding::other_key > seen.what;
           seen = slots[at].template look<Others>(wanted)) {
        if (!slots[at].claim(seen.word, wanted, value)) continue;
        if (seen.what == holding::erased) add(counts->erased_slots, -1);
        return {slots + at, true};
      }
    }
    add(counts->refusals, 1);
    return {};
  }
};

}  // namespace dstl::detail
