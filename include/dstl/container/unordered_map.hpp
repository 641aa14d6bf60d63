#pragma once

#include <dstl/container/hash/container.hpp>
#include <dstl/container/hash/mapped_reference.hpp>
#include <dstl/primitive/accumulate_by_key.hpp>

namespace dstl {
namespace detail {

/// A pair, or a tuple of two.
template <class T>
concept two_members =
    (std::tuple_size<T>{}() == 2) || requires(T entry) { entry.first, entry.second; };
/// A range of pairs, or of tuples of two.
template <class R>
concept range_of_entries = any_range<R> && two_members<value_of<iterator_of<R>>>;

}  // namespace detail

/// `std::unordered_map` in device memory. It differs from the standard's in that
///   - it has no iterators: `keys()`, `values()` and `entries()` give vectors;
///   - a call on one key from the host launches up to three kernels, so work in bulk or through
///     `view()`;
///   - entries move when it grows, and a failed allocation leaves it unchanged;
///   - all NaNs are one key.
///
/// Bulk calls take host or device ranges, and `dstl::on(stream)` first.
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
  /// Of repeated keys in a list the first wins, as in the standard's.
  unordered_map(std::initializer_list<value_type> entries, const Allocator& allocator = Allocator())
      : base(allocator) {
    insert_range(entries);
    if (this->size() == entries.size()) return;
    for (auto it = std::rbegin(entries); it != std::rend(entries); ++it)
      insert_or_assign(it->first, it->second);
  }
  /// From any range of pairs, on the host or the device.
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

  /// What a kernel takes or a lambda captures. `reserve` first, if it is to insert.
  [[nodiscard]] map_view<Key, Value, Hash, Equal> view() { return *this; }
  [[nodiscard]] map_view<Key, const Value, Hash, Equal> view() const { return *this; }

  /// A proxy for the key's value, which starts as `Value()`. It stays valid when the map grows.
  template <detail::key_for<Key> Given = Key>
  reference operator[](const Given& given) {
    const Key key = detail::new_key<Key>(given);
    insert(key, Value());
    return {*this, key};
  }
  /// The key's value, or `std::out_of_range`.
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

  /// Adds the key unless it is there. The pointer lasts until the next insert.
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

  /// Adds the pairs whose keys are not there. If a key is repeated, one of its values is stored.
  template <detail::range_of_entries Entries>
  void insert_range(detail::bulk_executor where, Entries&& entries) {
    this->add_in_bulk(
        where, std::forward<Entries>(entries), [this](auto executor, index n, auto in) {
          this->insert_all(executor, n, detail::transformed(in, detail::member_value<0>{}),
                           detail::transformed(in, detail::member_value<1>{}));
        });
  }
  template <detail::range_of_entries Entries>
  void insert_range(Entries&& entries) {
    insert_range(automatic_t{}, entries);
  }
  /// The same from a range of keys, and a range or iterator of values.
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values>
  void insert_range(detail::bulk_executor where, Keys&& keys, Values&& values) {
    const auto body = [this](auto executor, index n, auto in, auto& given) {
      this->insert_all(executor, n, in, given.open(n));
    };
    this->template add_in_bulk<detail::takes::input_along>(where, std::forward<Keys>(keys), body,
                                                           std::forward<Values>(values));
  }
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values>
  void insert_range(Keys&& keys, Values&& values) {
    insert_range(automatic_t{}, std::forward<Keys>(keys), values);
  }

  /// Combines each value into its key's by `op`; a new key starts with its first. The order and
  /// grouping are unspecified, so a floating-point sum may differ in its last bits between runs.
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values, class Op = plus<>>
  void accumulate(detail::bulk_executor where, Keys&& keys, Values&& values, Op op = {}) {
    const auto body = [this](auto executor, index n, auto in, auto& given, auto combine) {
      const auto terms = given.open(n);
      this->with_room_for(executor, n, in, [&](const auto& table) {
        accumulate_by_key(executor, n, table, in, terms, combine);
      });
    };
    this->template add_in_bulk<detail::takes::input_along, detail::takes::function>(
        where, std::forward<Keys>(keys), body, std::forward<Values>(values), op);
  }
  template <detail::range_of<Key> Keys, detail::sequence_of<Value> Values, class Op = plus<>>
  void accumulate(Keys&& keys, Values&& values, Op op = {}) {
    accumulate(automatic_t{}, std::forward<Keys>(keys), values, op);
  }

  /// Writes to `out` each key's value, or `missing`.
  template <detail::range_of<Key> Keys, class Out, detail::key_for<Value> Missing = Value>
  void find_each(detail::bulk_executor where, Keys&& keys, Out&& out,
                 const Missing& missing) const {
    // A number goes straight to the output's type, which may hold a NaN or a -1 that `Value`
    // cannot.
    using kept =
        std::conditional_t<detail::number<Missing> && detail::number<Value>, Missing, Value>;
    this->look_up_each(where, std::forward<Keys>(keys), std::forward<Out>(out),
                       detail::as_key<kept>(missing));
  }
  template <detail::range_of<Key> Keys, class Out, detail::key_for<Value> Missing = Value>
  void find_each(Keys&& keys, Out&& out, const Missing& missing) const {
    find_each(automatic_t{}, keys, out, missing);
  }

  /// A copy of the values, in the order of `keys()`.
  [[nodiscard]] vector<Value> values() const {
    return this->template listed<Value, detail::entry_part::value>();
  }
  /// A copy of the keys with their values, in that order too.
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
