// `unordered_map`: a hash map in device memory.
#pragma once

#include <dstl/container/hash/container.hpp>
#include <dstl/container/keyed/map.hpp>
#include <dstl/primitive/accumulate_by_key/wide_totals.hpp>

namespace dstl {

/// A `std::unordered_map` in device memory. It differs from `std::unordered_map` in these ways:
///   - It has no iterators. `keys()`, `values()` and `entries()` return vectors instead.
///   - A host call on a single key launches up to three kernels, so prefer bulk calls or `view()`.
///   - Entries move when the map grows. A failed allocation leaves the map unchanged.
///   - All NaNs are the same key.
///   - If the key type is `string`, the map copies the text of each new key, and its calls take and
///     return `string_view`s.
///
/// Bulk calls accept host or device ranges, and optionally `dstl::on(stream)` as the first
/// argument.
///
/// @snippet doc/containers.cu word_count
template <class Key, class Value, class Hash = hash<Key>, class Equal = equal_to<Key>,
          class Allocator = device_allocator<pair<Key, Value>>>
class unordered_map
    : public detail::hash_container<unordered_map<Key, Value, Hash, Equal, Allocator>,
                                    detail::stored<Key>, Value, detail::stored<Hash>,
                                    detail::stored<Equal>, Allocator, detail::is_string<Key>>,
      public detail::map_calls<unordered_map<Key, Value, Hash, Equal, Allocator>,
                               detail::stored<Key>, Value, detail::is_string<Key>> {
  using base =
      detail::hash_container<unordered_map, detail::stored<Key>, Value, detail::stored<Hash>,
                             detail::stored<Equal>, Allocator, detail::is_string<Key>>;

 public:
  using value_type = pair<detail::stored<Key>, Value>;

  using base::base;
  unordered_map() = default;
  unordered_map(const unordered_map& other, const Allocator& allocator) : base(other, allocator) {}
  /// Constructs a map from a list. If a key is repeated, its first value is stored, as in
  /// `std::unordered_map`.
  unordered_map(std::initializer_list<pair<Key, Value>> entries,
                const Allocator& allocator = Allocator())
      : base(allocator) {
    if constexpr (detail::is_string<Key>) {
      for (const auto& entry : entries) this->insert(entry);
    } else {
      this->insert_range(entries);
      if (this->size() == entries.size()) return;
      for (auto it = std::rbegin(entries); it != std::rend(entries); ++it)
        this->insert_or_assign(it->first, it->second);
    }
  }
  /// Constructs a map from any host or device range of pairs.
  template <detail::range_of_entries Entries>
  explicit unordered_map(Entries&& entries, const Allocator& allocator = Allocator())
      : base(allocator) {  // NOLINT(bugprone-forwarding-reference-overload)
    this->insert_range(entries);
  }
  template <std::input_iterator I>
    requires detail::two_members<detail::value_of<I>>
  unordered_map(I first, I last, const Allocator& allocator = Allocator())
      : unordered_map(std::ranges::subrange(first, last), allocator) {}
  template <detail::range_of<detail::stored<Key>> Keys, detail::sequence_of<Value> Values>
  unordered_map(Keys&& keys, Values&& values, const Allocator& allocator = Allocator())
      : base(allocator) {
    this->insert_range(std::forward<Keys>(keys), values);
  }

  /// Returns a view to pass to a kernel or capture in a lambda. Call `reserve` first if the kernel
  /// will insert.
  [[nodiscard]] map_view<Key, Value, Hash, Equal> view() { return *this; }
  [[nodiscard]] map_view<Key, const Value, Hash, Equal> view() const { return *this; }

  /// Returns a copy of the values, in the same order as `keys()`.
  [[nodiscard]] vector<Value> values() const {
    return this->template listed<Value, detail::entry_part::value>();
  }
  /// Returns a copy of the key-value pairs, in the same order as `keys()`.
  [[nodiscard]] vector<value_type> entries() const {
    return this->template listed<value_type, detail::entry_part::both>();
  }

 private:
  friend detail::map_calls<unordered_map, detail::stored<Key>, Value, detail::is_string<Key>>;

  template <class Executor, class Keys, class Terms, class Op>
  void accumulate_all(Executor executor, detail::extent auto length, Keys given, Terms terms,
                      Op op) {
    this->with_lasting_keys(executor, length, given, [&](auto n, auto keys) {
      this->with_room_for(executor, n, keys, [&](const auto& table) {
        accumulate_in_table(executor, n, table, keys, terms, detail::without_rounding<Value>(op));
      });
    });
  }
};

}  // namespace dstl
