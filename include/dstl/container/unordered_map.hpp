// `unordered_map`: a hash map in device memory.
#pragma once

#include <dstl/container/hash/container.hpp>
#include <dstl/container/hash/mapped_reference.hpp>
#include <dstl/primitive/accumulate_by_key/wide_totals.hpp>

namespace dstl {
namespace detail {

/// A pair, or a tuple of two members.
template <class T>
concept two_members =
    (std::tuple_size<T>{}() == 2) || requires(T entry) { entry.first, entry.second; };
/// A range of pairs, or of tuples of two members.
template <class R>
concept range_of_entries = any_range<R> && two_members<value_of<iterator_of<R>>>;

}  // namespace detail

/// A `std::unordered_map` in device memory. It differs from `std::unordered_map` in these ways:
///   - It has no iterators. `keys()`, `values()` and `entries()` return vectors instead.
///   - A host call on a single key launches up to three kernels, so prefer bulk calls or `view()`.
///   - Entries move when the map grows. A failed allocation leaves the map unchanged.
///   - All NaNs are the same key.
///
/// Bulk calls accept host or device ranges, and optionally `dstl::on(stream)` as the first
/// argument.
///
/// @snippet doc/containers.cu word_count
template <class Key, class Value, class Hash = hash<Key>, class Equal = equal_to<Key>,
          class Allocator = device_allocator<pair<Key, Value>>>
class unordered_map
    : public detail::hash_container<unordered_map<Key, Value, Hash, Equal, Allocator>, Key, Value,
                                    Hash, Equal, Allocator> {
  using base = detail::hash_container<unordered_map, Key, Value, Hash, Equal, Allocator>;
  using index = detail::index;

 public:
  using mapped_type = Value;
  using value_type = pair<Key, Value>;
  using reference = detail::mapped_reference<unordered_map, Key, Value>;

  using base::base;
  unordered_map() = default;
  unordered_map(const unordered_map& other, const Allocator& allocator) : base(other, allocator) {}
  /// Constructs a map from a list. If a key is repeated, its first value is stored, as in
  /// `std::unordered_map`.
  unordered_map(std::initializer_list<value_type> entries, const Allocator& allocator = Allocator())
      : base(allocator) {
    insert_range(entries);
    if (this->size() == entries.size()) return;
    for (auto it = std::rbegin(entries); it != std::rend(entries); ++it)
      insert_or_assign(it->first, it->second);
  }
  /// Constructs a map from any host or device range of pairs.
  template <detail::range_of_entries Entries>
  explicit unordered_map(Entries&& entries, const Allocator& allocator = Allocator())
      : base(allocator) {  // NOLINT(bugprone-forwarding-reference-overload)
    insert_range(entries);
  }
  template <std::input_iterator I>
    requires detail::two_members<detail::value_of<I>>
  unordered_map(I first, I last, const Allocator& allocator = Allocator())
      : unordered_map(std::ranges::subrange(first, last), allocator) {}
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values>
  unordered_map(Keys&& keys, Values&& values, const Allocator& allocator = Allocator())
      : base(allocator) {
    insert_range(std::forward<Keys>(keys), values);
  }

  /// Returns a view to pass to a kernel or capture in a lambda. Call `reserve` first if the kernel
  /// will insert.
  [[nodiscard]] map_view<Key, Value, Hash, Equal> view() { return *this; }
  [[nodiscard]] map_view<Key, const Value, Hash, Equal> view() const { return *this; }

  /// Returns a proxy for the key's value, first inserting `Value()` if the key is absent. The proxy
  /// stays valid when the map grows.
  template <detail::key_for<Key> Given = Key>
  reference operator[](const Given& given) {
    const Key key = detail::new_key<Key>(given);
    insert(key, Value());
    return {*this, key};
  }
  /// Returns the key's value. Throws `std::out_of_range` if the key is absent.
  template <detail::key_for<Key> Given = Key>
  reference at(const Given& key) {
    static_cast<void>(address_of(key));
    return {*this, detail::as_key<Key>(key)};
  }
  template <detail::key_for<Key> Given = Key>
  [[nodiscard]] Value at(const Given& key) const {
    return value_of(key);
  }
  template <detail::text_key<Key> Text>
  [[nodiscard]] Value at(const Text& text) const {
    const auto copy = base::upload(text);
    return value_of(Key(copy));
  }

  /// Adds the key unless it is already present. The returned pointer is valid until the next
  /// insert.
  template <detail::key_for<Key> Given = Key>
  insert_result<device_ptr<Value>> insert(const Given& key, const Value& value) {
    return result_of(this->place(detail::single_call::insert, detail::new_key<Key>(key), value));
  }
  template <detail::entry_for<Key, Value> Entry = value_type>
  insert_result<device_ptr<Value>> insert(const Entry& entry) {
    if constexpr (requires { entry.first; }) {
      return insert(entry.first, entry.second);
    } else {
      return insert(static_cast<value_type>(entry));
    }
  }
  template <detail::key_for<Key> Given = Key>
  insert_result<device_ptr<Value>> emplace(const Given& key, const Value& value) {
    return insert(key, value);
  }
  template <detail::key_for<Key> Given = Key>
  insert_result<device_ptr<Value>> insert_or_assign(const Given& key, const Value& value) {
    return result_of(
        this->place(detail::single_call::insert_or_assign, detail::new_key<Key>(key), value));
  }

  /// Adds each pair whose key is not already present. If a key is repeated, one of its values is
  /// stored. Which one is unspecified.
  template <detail::range_of_entries Entries>
  void insert_range(detail::bulk_executor where, Entries&& entries) {
    this->add_in_bulk(
        where, std::forward<Entries>(entries), [this](auto executor, auto n, auto in) {
          this->insert_all(executor, n, detail::transformed(in, detail::member_value<0>{}),
                           detail::transformed(in, detail::member_value<1>{}));
        });
  }
  template <detail::range_of_entries Entries>
  void insert_range(Entries&& entries) {
    insert_range(automatic_t{}, entries);
  }
  /// Adds each key that is not already present, with the matching element of `values`. `values` can
  /// be a range or an iterator.
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values>
  void insert_range(detail::bulk_executor where, Keys&& keys, Values&& values) {
    const auto body = [this](auto executor, auto n, auto in, auto& given) {
      this->insert_all(executor, n, in, given.open(n));
    };
    this->template add_in_bulk<detail::takes::input_along>(where, std::forward<Keys>(keys), body,
                                                           std::forward<Values>(values));
  }
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values>
  void insert_range(Keys&& keys, Values&& values) {
    insert_range(automatic_t{}, std::forward<Keys>(keys), values);
  }

  /// Uses `op` to combine each value with the value stored for its key. A new key starts with one
  /// of its own values, so no initial value is needed. The order and grouping are unspecified, so
  /// the last bits of a floating-point sum may differ between runs.
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values, class Op = plus<>>
  void accumulate(detail::bulk_executor where, Keys&& keys, Values&& values, Op op = {}) {
    const auto body = [this](auto executor, auto n, auto in, auto& given, auto combine) {
      const auto terms = given.open(n);
      this->with_room_for(executor, n, in, [&](const auto& table) {
        accumulate_in_table(executor, n, table, in, terms,
                            detail::without_rounding<Value>(combine));
      });
    };
    this->template add_in_bulk<detail::takes::input_along, detail::takes::function>(
        where, std::forward<Keys>(keys), body, std::forward<Values>(values), op);
  }
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values, class Op = plus<>>
  void accumulate(Keys&& keys, Values&& values, Op op = {}) {
    accumulate(automatic_t{}, std::forward<Keys>(keys), values, op);
  }

  /// Writes each key's value to `out`, or `missing` if the key is absent.
  template <detail::range_of<Key> Keys, class Out, detail::key_for<Value> Missing = Value>
  void find_each(detail::bulk_executor where, Keys&& keys, Out&& out,
                 const Missing& missing) const {
    // A numeric `missing` is converted straight to the output's type, which may be able to hold a
    // NaN or a -1 that `Value` cannot.
    using kept =
        std::conditional_t<detail::number<Missing> && detail::number<Value>, Missing, Value>;
    this->look_up_each(where, std::forward<Keys>(keys), std::forward<Out>(out),
                       detail::as_key<kept>(missing));
  }
  template <detail::range_of<Key> Keys, class Out, detail::key_for<Value> Missing = Value>
  void find_each(Keys&& keys, Out&& out, const Missing& missing) const {
    find_each(automatic_t{}, keys, out, missing);
  }

  /// Returns a copy of the values, in the same order as `keys()`.
  [[nodiscard]] vector<Value> values() const {
    return this->template listed<Value, detail::entry_part::value>();
  }
  /// Returns a copy of the key-value pairs, in the same order as `keys()`.
  [[nodiscard]] vector<value_type> entries() const {
    return this->template listed<value_type, detail::entry_part::both>();
  }

 private:
  friend reference;

  template <class Given>
  [[nodiscard]] Value value_of(const Given& key) const {
    return (*device_ptr(address_of(key))).get();
  }
  template <class Given>
  [[nodiscard]] Value* address_of(const Given& key) const {
    auto* slot = this->slot_of(key);
    if (slot == nullptr) throw std::out_of_range("dstl: the map does not hold this key");
    return std::addressof(slot->value);
  }
  static insert_result<device_ptr<Value>> result_of(const auto& placed) {
    return {device_ptr<Value>(std::addressof(placed.slot->value)), placed.is_new};
  }
};

}  // namespace dstl
