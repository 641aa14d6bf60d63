// An open-addressing hash table that any number of threads may use at once. It does not own its
// memory.
//
// A key's home is the slot that its hash selects, and its window is the first few slots from there.
// An insert takes no lock if it finds an empty slot in the window with no erased slot before it. To
// take any other slot while other threads may erase, an insert holds its key's lock, and first
// marks the empty slots in the window as erased. Two threads can therefore never put the same key
// in two slots.
#pragma once

#include <dstl/primitive/hash_table/slots.hpp>
#include <dstl/runtime/failure.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl {
template <class T>
struct hash;
}  // namespace dstl

namespace dstl::detail {

/// The tuning constants of the hash table.
struct hash_tuning {
  /// The number of slots that count as near a key's home. At half load, very few inserts go
  /// further.
  template <index Group>
  static constexpr index window = larger(32, 16 * Group);
  /// The number of locks. With more locks, fewer keys share one, but the table takes more memory.
  /// The keys of a small table are the busiest, so it has a lock for each slot.
  DSTL_FN static constexpr index locks_for(index slots) { return smaller(slots, 1 << 16); }
  /// The most copies of `table_counts`. More copies take more atomic updates at once, but `size`
  /// must read them all.
  static constexpr int most_counts = 64;
  /// The number of copies that a table uses, which must be a power of two.
  DSTL_FN static constexpr int counts_for(index slots) {
    return slots >= 1 << 18 ? most_counts : (slots >= 1 << 14 ? 8 : 1);
  }
};

/// A table's counters, which start as zeros. A large table has several copies, spaced apart so that
/// their atomic updates run in parallel. `size` and `erased_slots` are sums over all the copies.
struct table_counts {
  index size;
  index erased_slots;
  /// No key outside its first window is further than this from its home.
  index longest_probe;
  index is_full;  ///< Nonzero once an insert has found no room.
  index spacing[28];
};

template <class Key, class Value, class Hash, class Equal>
struct hash_table {
  using key_type = Key;
  using mapped_type = Value;
  using slot_type = slot_for<Key, Value, Equal>;

  /// The number of slots that a search reads at a time. The slot count is a multiple of it.
  static constexpr index group = slot_type::group;
  /// The number of slots in a key's window.
  static constexpr index window = hash_tuning::window<group>;
  /// The side slots (see `packed_slot`) come before slot 0. Before them is a spare slot that never
  /// holds an entry.
  static constexpr index side_slots = slot_type::side_slots;

  struct placed {
    slot_type* slot;  ///< Null if the table is full.
    bool is_new;
  };

  table_counts* counts = nullptr;
  unsigned* locks = nullptr;
  slot_type* slots = nullptr;
  index slot_count = 0;
  /// Where to report an insert that finds no room. It may be null.
  deferred_failures failures;
  Hash hash;
  Equal equal;

  /// Returns the key's mixed hash. It is salted with the slot count, because otherwise inserting
  /// keys in one table's order would crowd the start of a smaller table.
  [[nodiscard]] DSTL_FN std::uint64_t hash_of(const Key& key) const {
    if constexpr (hashes_words) {
      // The default hash would only mix the bits a second time.
      return random_bits(static_cast<std::uint64_t>(key), slot_count);
    } else {
      return random_bits(static_cast<std::uint64_t>(detail::for_kernels(hash)(key)), slot_count);
    }
  }
  /// Returns a cheaper hash, which does not depend on the high bits of `hash_of`.
  [[nodiscard]] DSTL_FN unsigned quick_hash_of(const Key& key) const {
    if constexpr (hashes_words && sizeof(Key) <= 4) {
      return quick_bits(static_cast<unsigned>(key));
    } else {
      return static_cast<unsigned>(hash_of(key));
    }
  }
  [[nodiscard]] DSTL_FN index size() const {
    index total = 0;
    for (int i = 0; i < hash_tuning::counts_for(slot_count); ++i) total += read(counts[i].size);
    return total;
  }
  /// Returns whether every slot is empty.
  [[nodiscard]] DSTL_FN bool is_blank() const {
    index erased = 0;
    for (int i = 0; i < hash_tuning::counts_for(slot_count); ++i)
      erased += read(counts[i].erased_slots);
    return erased == 0 && size() == 0;
  }
  [[nodiscard]] index most_keys() const { return slot_count / 2; }
  [[nodiscard]] DSTL_FN slot_type& spare() const { return slots[-side_slots - 1]; }

  template <others Others>
  [[nodiscard]] DSTL_FN slot_type* find(const Key& key) const {
    return slot_count == 0 ? nullptr : search<Others>({key, hash_of(key), equal}).slot;
  }

  /// Sets `to` to the key's value if the key is present, and returns whether it is. No thread may
  /// be changing the table.
  DSTL_FN bool read_value(const Key& key, Value& to) const {
    if (slot_count == 0) return false;
    const found entry = search<others::read>({key, hash_of(key), equal});
    if (entry.slot == nullptr) return false;
    if constexpr (sizeof entry.seen == sizeof(slot_type)) {
      assign(to, same_bits<slot_type>(entry.seen).value);
    } else {
      assign(to, entry.slot->value);
    }
    return true;
  }

  template <others Others>
  DSTL_FN placed insert(const Key& key, const Value& value) const {
    return insert<Others>(key, hash_of(key), value);
  }
  template <others Others>
  DSTL_FN placed insert(const Key& key, std::uint64_t hashed, const Value& value) const {
    const placed result = place<Others>({key, hashed, equal}, value);
    if (result.is_new) step_counter(own_counts().size, 1);
    return result;
  }

  [[nodiscard]] DSTL_FN index home_of(std::uint64_t hashed) const {
    return random_below(slot_count, hashed) & -group;
  }
  /// Inserts into `copy`, which stands for the slots `[first, end)` and holds the key's home.
  /// Returns no slot if the insert would need any others. The caller must add the new keys to the
  /// size.
  DSTL_FN placed insert_in_copy(slot_type* copy, index first, index end, const Key& key,
                                const Value& value) const {
    if (slot_type::side_slot_of(key) < 0) return {};
    const sought wanted{key, hash_of(key), equal};
    const index home = home_of(wanted.hash);
    return place_near<others::insert>(wanted, value, copy, home - first,
                                      smaller(window, end - home));
  }
  DSTL_FN void add_to_size(index keys) const {
    update_atomically(own_counts().size, keys, plus<>{});
  }

  /// Inserts the entry if the key is absent, and otherwise replaces its value with
  /// `op(old, value)`.
  template <class Op>
  DSTL_FN void accumulate(const Key& key, std::uint64_t hashed, const Value& value, Op& op) const {
    placed result{};
    // A plain search comes first, because it reads a frequent key from the L1 cache. A stale slot
    // can only hide a key, which the insert then finds.
    if constexpr (sizeof(word) == sizeof(slot_type))
      result.slot = search<others::read>({key, hashed, equal}).slot;
    if (result.slot == nullptr) result = insert<others::insert>(key, hashed, value);
    if (result.is_new || result.slot == nullptr) return;
#ifdef __CUDA_ARCH__
    // This lets an atomic sum proceed without waiting for its result.
    result.slot = detail::as_new_base(result.slot);
#endif
    if constexpr (word_sized<Value>) {
      detail::update_aligned(result.slot->value, value, op);
    } else {
      detail::update_shared_element(__builtin_addressof(result.slot->value), value, op,
                                    [&]() -> unsigned& { return lock_for(hashed); });
    }
  }

  template <others Others>
  DSTL_FN bool erase(const Key& key) const {
    if (slot_count == 0) return false;
    const sought wanted{key, hash_of(key), equal};
    for (found entry = search<Others>(wanted); entry.slot != nullptr;
         entry = search<Others>(wanted)) {
      if (!entry.slot->vacate(entry.seen, slots > entry.slot)) continue;
      step_counter(own_counts().size, -1);
      if (entry.slot >= slots) step_counter(own_counts().erased_slots, 1);
      return true;
    }
    return false;
  }

 private:
  static constexpr bool hashes_words = std::is_same_v<Hash, dstl::hash<Key>> &&
                                       from_library<Hash> && std::is_integral_v<Key> &&
                                       sizeof(Key) <= 8;
  using sought = sought_key<Key, Equal>;
  using word = typename slot_type::word;
  struct found {
    slot_type* slot;
    word seen;
  };

  DSTL_FN static index read(const index& count) { return static_cast<index>(load_word(count)); }

  [[nodiscard]] DSTL_FN table_counts& own_counts() const {
#ifdef DSTL_HAS_KERNELS
    DSTL_IF_IN_KERNEL(
        return counts[(blockIdx.x + blockIdx.y) & (hash_tuning::counts_for(slot_count) - 1)];)
#endif
    return *counts;
  }

  [[nodiscard]] DSTL_FN index after(index at) const {
    return at + group == slot_count ? 0 : at + group;
  }
  [[nodiscard]] DSTL_FN unsigned& lock_for(std::uint64_t hashed) const {
    return locks[random_below(hash_tuning::locks_for(slot_count), hashed)];
  }

  template <others Others>
  [[nodiscard]] DSTL_FN found search(const sought& wanted) const {
    if (const index side = slot_type::side_slot_of(wanted.key); side < 0) {
      const auto seen = slots[side].template look<Others>(wanted);
      return {seen.what == holding::this_key ? slots + side : nullptr, seen.word};
    }
    for (index at = home_of(wanted.hash), probe = group;; at = after(at), probe += group) {
      const auto seen = slots[at].template look_on<Others>(wanted, true);
      if (seen.what == holding::this_key) return {slots + at + seen.place, seen.word};
      if (seen.what == holding::nothing ||
          (probe % window == 0 && probe > read(counts->longest_probe)))
        return {};
    }
  }

  /// Returns the key's slot, and fills a vacant one if the key is absent.
  template <others Others>
  DSTL_FN placed place(const sought& wanted, const Value& value) const {
    if (const index side = slot_type::side_slot_of(wanted.key); side < 0) {
      for (;;) {
        const auto seen = slots[side].template look<Others>(wanted);
        if (seen.what == holding::this_key) return {slots + side, false};
        if (slots[side].claim(seen.word, wanted, value)) return {slots + side, true};
      }
    }
    if (const placed near = place_near<Others>(wanted, value, slots, home_of(wanted.hash), window);
        near.slot != nullptr)
      return near;
    for (;;) {
      if (slot_type* const slot = search<Others>(wanted).slot) return {slot, false};
      // If no thread erases, no lock is needed: threads with the same key meet at the first vacant
      // slot.
      if constexpr (Others != others::do_anything) return place_anywhere<Others>(wanted, value);
      if (!try_lock(lock_for(wanted.hash))) continue;
      const bool is_absent = close_window<Others>(wanted) && search<Others>(wanted).slot == nullptr;
      const placed result = is_absent ? place_anywhere<Others>(wanted, value) : placed{};
      unlock(lock_for(wanted.hash));
      if (is_absent) return result;
    }
  }

  /// Does the work of `place` within `probes` slots of `all`, from position `at`. Gives up at an
  /// erased slot.
  template <others Others>
  DSTL_FN placed place_near(const sought& wanted, const Value& value, slot_type* all, index at,
                            index probes) const {
    for (index probe = 0; probe < probes;) {
      const auto seen = all[at].template look_on<Others>(wanted, false);
      slot_type* const slot = all + at + seen.place;
      if (seen.what == holding::this_key) return {slot, false};
      if (seen.what == holding::erased) break;
      if (seen.what == holding::other_key) {
        at = after(at);
        probe += group;
      } else if (slot->claim(seen.word, wanted, value)) {
        return {slot, true};
      }
    }
    return {};
  }

  /// Marks the empty slots in the key's window as erased. Returns false if it finds the key there.
  template <others Others>
  DSTL_FN bool close_window(const sought& wanted) const {
    for (index at = home_of(wanted.hash), probe = 0; probe < window;) {
      const auto seen = slots[at].template look_on<Others>(wanted, true);
      if (seen.what == holding::this_key) return false;
      if (seen.what != holding::nothing) {
        at = after(at);
        probe += group;
      } else if (slots[at + seen.place].vacate(seen.word, false)) {
        step_counter(own_counts().erased_slots, 1);
      }
    }
    order_memory();
    return true;
  }

  /// Takes the first vacant slot from the key's home onwards, or reports that the table is full.
  template <others Others>
  DSTL_FN placed place_anywhere(const sought& wanted, const Value& value) const {
    for (index at = home_of(wanted.hash), probe = 0; probe < slot_count;
         at = after(at), probe += group) {
      // A nearly full table refuses a long probe, because every later search would have to repeat
      // it.
      if (probe > 0 && probe % window == 0) {
        if (size() >= slot_count - slot_count / 4) break;
        update_atomically(counts->longest_probe, probe, maximum<>{});
        if (Others == others::do_anything) order_memory();
      }
      for (;;) {
        const auto seen = slots[at].template look_on<Others>(wanted, false);
        slot_type* const slot = slots + at + seen.place;
        if (seen.what == holding::this_key) return {slot, false};
        if (seen.what == holding::other_key) break;
        if (!slot->claim(seen.word, wanted, value)) continue;
        if (seen.what == holding::erased) step_counter(own_counts().erased_slots, -1);
        return {slot, true};
      }
    }
    update_atomically(counts->is_full, index{1}, replacement{});
    if (failures.record != nullptr) failures.report(failure::table_is_full, slot_count / 2);
    return {};
  }
};

/// Returns the hash that `table` uses for a key.
template <class Table>
struct hash_in {
  Table table;
  template <class Key>
  DSTL_FN std::uint64_t operator()(const Key& key) const {
    return table.hash_of(detail::convert<typename Table::key_type>(key));
  }
};

}  // namespace dstl::detail
