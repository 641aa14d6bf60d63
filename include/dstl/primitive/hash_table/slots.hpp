// The two kinds of slot in a hash table. In both, a slot whose bits are all ones is empty, and both
// have these members:
//
//   look<Others>(sought)         returns what the slot holds, as a `sighting`
//   look_on<Others>(sought, p)   the same for the first slot of a `group` that ends a search
//   claim(seen, sought, value)   fills a vacant slot, unless it has changed since it was seen
//   vacate(seen, is_side)        marks a slot as erased, on the same condition
//
// If `p` is true, `look_on` passes over erased slots.
#pragma once

#include <dstl/simt/atomic.hpp>
#include <dstl/simt/intended_race.hpp>
#include <dstl/utility/kernel_checked.hpp>

namespace dstl::detail {

/// The mapped type of a set.
struct no_value {};

/// What other threads may do to the table during a call. The less they may do, the cheaper the
/// call.
enum class others : unsigned char { read, insert, do_anything };

/// What a slot holds. A search ends at an empty slot, but continues past an erased one.
enum class holding : unsigned char { nothing, erased, other_key, this_key };

/// The result of looking at a slot, with the word that was read from it.
template <class Word>
struct sighting {
  holding what;
  Word word;
  int place = 0;  ///< The slot's position within its group.
};

template <class Key, class Equal>
struct sought_key {
  const Key& key;
  std::uint64_t hash;
  const Equal& equal;
};

template <class Key, class Value>
struct key_and_value {
  Key key;
  /// A value that has the size of a word is aligned as one, so that it can be updated without a
  /// lock.
  alignas(word_sized<Value> ? sizeof(Value) : alignof(Value)) Value value;

  [[nodiscard]] DSTL_FN const Value& mapped() const { return value; }
  DSTL_FN void set(const Key& new_key, const Value& new_value) {
    assign(key, new_key);
    assign(value, new_value);
  }
};

/// A set's entry has no value member. `[[no_unique_address]]` cannot be used instead, because
/// nvcc's kernels then step through an array by the wrong size.
template <class Key>
struct key_and_value<Key, no_value> {
  Key key;

  [[nodiscard]] DSTL_FN no_value mapped() const { return {}; }
  DSTL_FN void set(const Key& new_key, no_value /*none*/) { assign(key, new_key); }
};

template <class Key, class Value>
inline constexpr std::size_t packed_bytes = sizeof(key_and_value<Key, Value>) <= 4   ? 4
                                            : sizeof(key_and_value<Key, Value>) <= 8 ? 8
                                                                                     : 16;

/// A slot of up to 16 bytes with no separate state: reserved key patterns, called marks, mean
/// empty, erased or being written. One compare-and-swap inserts an entry of up to 8 bytes, or
/// reserves the slot for a single store of 16 bytes. A real key that equals a mark is kept in a
/// side slot of its own, whose key is 0 while it is vacant and 1 while it is being written.
///
/// These functions access whole slots atomically, while a user may be writing a value in the
/// ordinary way. They use only the key's bits, so that race is harmless.
template <class Key, class Value>
struct alignas(packed_bytes<Key, Value>) packed_slot : key_and_value<Key, Value> {
  static constexpr bool is_wide = packed_bytes<Key, Value> > 8;
  /// The first word of the slot, which contains the key.
  using word = unsigned_of<is_wide ? 8 : packed_bytes<Key, Value>>;
  using key_bits = word_of<Key>;
  static constexpr int side_slots = is_wide ? 3 : 2;
  /// Reading 32 bytes of memory costs the same as reading one.
  static constexpr int group = 32 / packed_bytes<Key, Value>;
  static constexpr auto empty = static_cast<key_bits>(-1);
  static constexpr auto erased = static_cast<key_bits>(-2);
  static constexpr auto least_mark = static_cast<key_bits>(-side_slots);

  /// Returns the position of the key's side slot, which is negative, or zero for an ordinary key.
  DSTL_FN static index side_slot_of(const Key& sought) {
    const auto bits = same_bits<key_bits>(sought);
    return bits >= least_mark ? -1 - static_cast<index>(empty - bits) : 0;
  }
  [[nodiscard]] DSTL_FN bool is_full(bool is_side) const {
    return (same_bits<key_bits>(this->key) >= least_mark) == is_side;
  }

  template <others Others, class Equal>
  [[nodiscard]] DSTL_FN sighting<word> look(const sought_key<Key, Equal>& sought) const {
    [[maybe_unused]] const intended_race race{};
    for (;; let_others_run()) {
      const word seen = load_start();
      if (!is_wide || static_cast<key_bits>(seen) != being_written(sought.key))
        return sighting_of<Others>(seen, 0, sought.key);
    }
  }

  template <others Others, class Equal>
  [[nodiscard]] DSTL_FN sighting<word> look_on(const sought_key<Key, Equal>& sought,
                                               bool passes_erased) const {
    [[maybe_unused]] const intended_race race{};
    constexpr int words = 32 / sizeof(word);
    for (;; let_others_run()) {
      word all[words];
      detail::load_words<Others != others::read, sizeof(packed_slot)>(&start(), all);
      word seen = all[words - words / group];
      int place = group - 1;
      DSTL_UNROLL
      for (int i = group - 2; i >= 0; --i) {
        const auto bits = static_cast<key_bits>(all[i * (words / group)]);
        const bool is_mark = bits >= least_mark && !(passes_erased && bits == erased);
        if (!is_mark && bits != same_bits<key_bits>(sought.key)) continue;
        seen = all[i * (words / group)];
        place = i;
      }
      if (!is_wide || static_cast<key_bits>(seen) != least_mark)
        return sighting_of<Others>(seen, place, sought.key);
    }
  }

  template <class Equal>
  DSTL_FN bool claim(word seen, const sought_key<Key, Equal>& sought, const Value& initial) {
    [[maybe_unused]] const intended_race race{};
    auto entry = slot<packed_slot>::blank();
    entry.value.set(sought.key, initial);
    if constexpr (is_wide) {
      if (swap_word_if(start(), seen, being_written(sought.key)) != seen) return false;
      detail::store_two_words(*this, entry.value);
      return true;
    } else {
      return swap_word_if(start(), seen, same_bits<word>(entry.value)) == seen;
    }
  }
  DSTL_FN bool vacate(word seen, bool is_side) {
    [[maybe_unused]] const intended_race race{};
    return swap_word_if(start(), seen, is_side ? 0 : erased) == seen;
  }

 private:
  DSTL_FN word& start() const { return *reinterpret_cast<word*>(const_cast<packed_slot*>(this)); }
  [[nodiscard]] DSTL_FN word load_start() const {
    if constexpr (is_wide) {
      word both[2];
      detail::load_words<true, sizeof(packed_slot)>(&start(), both);
      return both[0];
    } else {
      return load_word(start());
    }
  }

  DSTL_FN static key_bits being_written(const Key& sought) {
    return side_slot_of(sought) < 0 ? 1 : least_mark;
  }

  template <others Others>
  [[nodiscard]] DSTL_FN sighting<word> sighting_of(word seen, int place, const Key& sought) const {
    const auto bits = static_cast<key_bits>(seen);
    if (bits != same_bits<key_bits>(sought)) {
      const holding mark = bits == empty ? holding::nothing : holding::erased;
      return {bits < least_mark ? holding::other_key : mark, seen, place};
    }
    // The caller will read the entry with ordinary loads, so this multiprocessor's cache must not
    // be stale.
    if (Others == others::do_anything && same_bits<key_bits>(this[place].key) != bits)
      order_memory();
    return {holding::this_key, seen, place};
  }
};

struct slot_tag {
  unsigned tag;
};

/// A slot for any entry. A tag word holds the slot's state and 30 bits of the key's hash. A thread
/// waits for a slot that is being written only if those bits match its own key's hash.
template <class Key, class Value>
struct tagged_slot : slot_tag, key_and_value<Key, Value> {
  using word = unsigned;
  static constexpr int side_slots = 0;
  static constexpr int group = 1;
  static constexpr word empty = ~0U;
  static constexpr word erased = ~1U;
  static constexpr word being_written = 1U << 30U;

  DSTL_FN static index side_slot_of(const Key& /*sought*/) { return 0; }
  [[nodiscard]] DSTL_FN bool is_full(bool /*is_side*/) const { return tag < being_written; }

  template <others Others, class Equal>
  [[nodiscard]] DSTL_FN sighting<word> look(const sought_key<Key, Equal>& sought) const {
    for (;; let_others_run()) {
      const word seen = Others == others::read ? tag : load_word(tag);
      if (seen >= erased) return {seen == empty ? holding::nothing : holding::erased, seen};
      if (seen % being_written != sought.hash % being_written) return {holding::other_key, seen};
      if (seen >= being_written) continue;
      if (Others != others::read) order_memory();
      [[maybe_unused]] const intended_race race{};  // A torn copy of the key is detected below.
      const Key held = this->key;
      if (Others == others::do_anything) {
        order_memory();
        // If the tag has changed, the entry was erased and the copy of its key may be torn.
        if (load_word(tag) != seen) continue;
      }
      const bool is_same = detail::for_kernels(sought.equal)(held, sought.key);
      return {is_same ? holding::this_key : holding::other_key, seen};
    }
  }

  template <others Others, class Equal>
  [[nodiscard]] DSTL_FN sighting<word> look_on(const sought_key<Key, Equal>& sought,
                                               bool /*passes_erased*/) const {
    return look<Others>(sought);
  }

  template <class Equal>
  DSTL_FN bool claim(word seen, const sought_key<Key, Equal>& sought, const Value& initial) {
    const auto bits = static_cast<word>(sought.hash % being_written);
    if (swap_word_if(tag, seen, being_written | bits) != seen) return false;
    if (seen == erased) order_memory();
    this->set(sought.key, initial);
    order_memory();
    update_atomically(tag, bits, replacement{});
    return true;
  }
  DSTL_FN bool vacate(word seen, bool /*is_side*/) {
    return swap_word_if(tag, seen, erased) == seen;
  }
};

struct same_key;

/// Whether entries can use `packed_slot`, which needs keys that are equal only if their bits are.
template <class Key, class Value, class Equal>
concept packs = (std::is_integral_v<Key> || std::is_enum_v<Key> || std::is_pointer_v<Key>) &&
                (std::is_same_v<Equal, same_key> || std::is_same_v<Equal, equal_to<>>) &&
                sizeof(Key) <= 8 && sizeof(key_and_value<Key, Value>) <= 16;

template <class Key, class Value, class Equal>
using slot_for =
    std::conditional_t<packs<Key, Value, Equal>, packed_slot<Key, Value>, tagged_slot<Key, Value>>;

}  // namespace dstl::detail
