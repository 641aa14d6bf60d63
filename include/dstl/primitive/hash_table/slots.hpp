// The two ways that a hash table's slot holds an entry. In both, a slot of all ones is empty.
//
//   look<Others>(sought)         what the slot holds, as a `sighting`
//   claim(seen, sought, value)   fills a vacant slot, unless it has changed since it was seen
//   vacate(seen, is_side)        marks a slot erased, on the same condition
#pragma once

#include <dstl/simt/atomic.hpp>
#include <dstl/utility/kernel_checked.hpp>

namespace dstl::detail {

/// A set's mapped type.
struct no_value {};

/// What other threads may do to a table during a call. The less, the cheaper the call.
enum class others : unsigned char { read, insert, do_anything };

/// A search ends at an empty slot, and goes on past an erased one.
enum class holding : unsigned char { nothing, erased, other_key, this_key };

template <class Word>
struct sighting {
  holding what;
  Word word;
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
  [[no_unique_address]] Value value;
};

/// An entry in one word, which one compare-and-swap inserts. Two keys would look like vacant slots,
/// so each has a side slot, which is vacant while it holds zero.
template <class Key, class Value>
struct alignas(sizeof(key_and_value<Key, Value>) <= 4 ? 4 : 8) packed_slot
    : key_and_value<Key, Value> {
  using word = unsigned_of<sizeof(key_and_value<Key, Value>) <= 4 ? 4 : 8>;
  using key_bits = word_of<Key>;
  static constexpr int side_slots = 2;
  static constexpr auto empty = static_cast<key_bits>(-1);
  static constexpr auto erased = static_cast<key_bits>(-2);

  /// The side slot's position, which is negative, or zero for an ordinary key.
  DSTL_FN static index side_slot_of(const Key& sought) {
    const auto bits = same_bits<key_bits>(sought);
    return bits == empty ? -1 : (bits == erased ? -2 : 0);
  }
  [[nodiscard]] DSTL_FN bool is_full(bool is_side) const {
    const auto bits = static_cast<key_bits>(same_bits<word>(*this));
    return (bits >= erased) == is_side;
  }

  template <others Others, class Equal>
  [[nodiscard]] DSTL_FN sighting<word> look(const sought_key<Key, Equal>& sought) const {
    const word seen = Others == others::read ? same_bits<word>(*this) : load_word(*this);
    const auto bits = static_cast<key_bits>(seen);
    if (bits == same_bits<key_bits>(sought.key)) return {holding::this_key, seen};
    if (bits < erased) return {holding::other_key, seen};
    return {bits == empty ? holding::nothing : holding::erased, seen};
  }

  template <class Equal>
  DSTL_FN bool claim(word seen, const sought_key<Key, Equal>& sought, const Value& initial) {
    auto entry = slot<packed_slot>::blank();
    assign(entry.value.key, sought.key);
    if constexpr (!std::is_empty_v<Value>) assign(entry.value.value, initial);
    return swap_word_if(*this, seen, same_bits<word>(entry.value)) == seen;
  }
  DSTL_FN bool vacate(word seen, bool is_side) {
    return swap_word_if(*this, seen, is_side ? 0 : erased) == seen;
  }
};

/// Any entry, behind a word that says whether it is there and holds 30 bits of its hash. A thread
/// waits for a slot that is being written only if those bits are its own key's.
template <class Key, class Value>
struct tagged_slot {
  using word = unsigned;
  static constexpr int side_slots = 0;
  static constexpr word empty = ~0U;
  static constexpr word erased = ~1U;
  static constexpr word being_written = 1U << 30U;

  word tag;
  Key key;
  [[no_unique_address]] Value value;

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
      const Key held = key;
      if (Others == others::do_anything) {
        order_memory();
        if (load_word(tag) != seen) continue;  // It was erased, so the copy may be torn.
      }
      const bool is_same = detail::for_kernels(sought.equal)(held, sought.key);
      return {is_same ? holding::this_key : holding::other_key, seen};
    }
  }

  template <class Equal>
  DSTL_FN bool claim(word seen, const sought_key<Key, Equal>& sought, const Value& initial) {
    const auto bits = static_cast<word>(sought.hash % being_written);
    if (swap_word_if(tag, seen, being_written | bits) != seen) return false;
    if (seen == erased) order_memory();
    assign(key, sought.key);
    if constexpr (!std::is_empty_v<Value>) assign(value, initial);
    order_memory();
    update_atomically(tag, bits, replacement{});
    return true;
  }
  DSTL_FN bool vacate(word seen, bool /*is_side*/) {
    return swap_word_if(tag, seen, erased) == seen;
  }
};

/// Packing needs keys that are equal only if their bits are.
template <class Key, class Value, class Equal>
concept packs = (std::is_integral_v<Key> || std::is_enum_v<Key> || std::is_pointer_v<Key>) &&
                from_library<Equal> && sizeof(key_and_value<Key, Value>) <= 8;

template <class Key, class Value, class Equal>
using slot_for =
    std::conditional_t<packs<Key, Value, Equal>, packed_slot<Key, Value>, tagged_slot<Key, Value>>;

}  // namespace dstl::detail
