// The members that `unordered_map` and `flat_map` share.
#pragma once

#include <dstl/container/hash/mapped_reference.hpp>
#include <dstl/container/keyed/container.hpp>

namespace dstl::detail {

/// A pair, or a tuple of two members.
template <class T>
concept two_members =
    (std::tuple_size<T>{}() == 2) || requires(T entry) { entry.first, entry.second; };
/// A range of pairs, or of tuples of two members.
template <class R>
concept range_of_entries = any_range<R> && two_members<value_of<iterator_of<R>>>;

/// Returns a copy of one member of a pair or tuple.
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

/// Implements a map's members that involve values. `Derived` is also a `keyed_container`.
template <class Derived, class Key, class Value, bool OwnsText>
class map_calls {
 public:
  using mapped_type = Value;
  using reference = mapped_reference<Derived, Key, Value>;

  /// Returns a proxy for the key's value, first inserting `Value()` if the key is absent. The proxy
  /// stays valid when the map grows.
  template <new_key_for<Key, OwnsText> Given = Key>
  reference operator[](const Given& key) {
    return reference_to(key, self().add_entry(single_call::insert, key, Value()));
  }
  /// Returns the key's value. Throws `std::out_of_range` if the key is absent.
  template <key_for<Key> Given = Key>
  reference at(const Given& key) {
    return reference_to(key, existing(key));
  }
  template <text_key<Key> Text>
    requires OwnsText
  reference at(const Text& key) {
    return reference_to(key, existing(key));
  }
  template <sought_key_for<Key> Given = Key>
  [[nodiscard]] Value at(const Given& key) const {
    return (*device_ptr(address_of(key))).get();
  }

  /// Adds the key unless it is already present. The returned pointer is valid until the next
  /// insert.
  template <new_key_for<Key, OwnsText> Given = Key>
  insert_result<device_ptr<Value>> insert(const Given& key, const Value& value) {
    return result_of(self().add_entry(single_call::insert, key, value));
  }
  template <entry_for<Key, Value> Entry = pair<Key, Value>>
  insert_result<device_ptr<Value>> insert(const Entry& entry) {
    if constexpr (requires { entry.first; }) {
      return insert(entry.first, entry.second);
    } else {
      return insert(static_cast<pair<Key, Value>>(entry));
    }
  }
  template <new_key_for<Key, OwnsText> Given = Key>
  insert_result<device_ptr<Value>> emplace(const Given& key, const Value& value) {
    return insert(key, value);
  }
  template <new_key_for<Key, OwnsText> Given = Key>
  insert_result<device_ptr<Value>> insert_or_assign(const Given& key, const Value& value) {
    return result_of(self().add_entry(single_call::insert_or_assign, key, value));
  }

  /// Adds each pair whose key is not already present. If a key is repeated, a `flat_map` stores
  /// its first value, and an `unordered_map` stores any one of its values.
  template <range_of_entries Entries>
  void insert_range(bulk_executor where, Entries&& entries) {
    self().add_in_bulk(where, std::forward<Entries>(entries),
                       [this](auto executor, auto n, auto in) {
                         self().insert_all(executor, n, detail::transformed(in, member_value<0>{}),
                                           detail::transformed(in, member_value<1>{}));
                       });
  }
  template <range_of_entries Entries>
  void insert_range(Entries&& entries) {
    insert_range(automatic_t{}, entries);
  }
  /// Adds each key that is not already present, with the matching element of `values`. `values` can
  /// be a range or an iterator.
  template <range_of<Key> Keys, sequence_of<Value> Values>
  void insert_range(bulk_executor where, Keys&& keys, Values&& values) {
    const auto body = [this](auto executor, auto n, auto in, auto& given) {
      self().insert_all(executor, n, in, given.open(n));
    };
    self().template add_in_bulk<takes::input_along>(where, std::forward<Keys>(keys), body,
                                                    std::forward<Values>(values));
  }
  template <range_of<Key> Keys, sequence_of<Value> Values>
  void insert_range(Keys&& keys, Values&& values) {
    insert_range(automatic_t{}, std::forward<Keys>(keys), values);
  }

  /// Uses `op` to combine each value with the value stored for its key. A new key starts with one
  /// of its own values, so no initial value is needed. The order and grouping are unspecified, so
  /// the last bits of a floating-point sum may differ between runs.
  template <range_of<Key> Keys, sequence_of<Value> Values, class Op = plus<>>
  void accumulate(bulk_executor where, Keys&& keys, Values&& values, Op op = {}) {
    const auto body = [this](auto executor, auto n, auto in, auto& given, auto combine) {
      self().accumulate_all(executor, n, in, given.open(n), combine);
    };
    self().template add_in_bulk<takes::input_along, takes::function>(
        where, std::forward<Keys>(keys), body, std::forward<Values>(values), op);
  }
  template <range_of<Key> Keys, sequence_of<Value> Values, class Op = plus<>>
  void accumulate(Keys&& keys, Values&& values, Op op = {}) {
    accumulate(automatic_t{}, std::forward<Keys>(keys), values, op);
  }

  /// Writes each key's value to `out`, or `missing` if the key is absent.
  template <range_of<Key> Keys, class Out, key_for<Value> Missing = Value>
  void find_each(bulk_executor where, Keys&& keys, Out&& out, const Missing& missing) const {
    // A numeric `missing` is converted straight to the output's type, which may be able to hold a
    // NaN or a -1 that `Value` cannot.
    using kept = std::conditional_t<number<Missing> && number<Value>, Missing, Value>;
    self().look_up_each(where, std::forward<Keys>(keys), std::forward<Out>(out),
                        detail::as_key<kept>(missing));
  }
  template <range_of<Key> Keys, class Out, key_for<Value> Missing = Value>
  void find_each(Keys&& keys, Out&& out, const Missing& missing) const {
    find_each(automatic_t{}, keys, out, missing);
  }

 private:
  friend reference;

  Derived& self() { return static_cast<Derived&>(*this); }
  [[nodiscard]] const Derived& self() const { return static_cast<const Derived&>(*this); }

  template <class Given>
  [[nodiscard]] located<Key, Value> existing(const Given& key) const {
    const located<Key, Value> entry = self().entry_of(key);
    if (entry.key == nullptr) throw std::out_of_range("dstl: the map does not hold this key");
    return entry;
  }
  template <class Given>
  [[nodiscard]] Value* address_of(const Given& key) const {
    return existing(key).value;
  }
  /// If the map owns its text, the proxy keeps the map's own key, which outlives the caller's.
  template <class Given>
  reference reference_to([[maybe_unused]] const Given& key,
                         [[maybe_unused]] const located<Key, Value>& entry) {
    if constexpr (OwnsText) {
      return {self(), (*device_ptr(entry.key)).get()};
    } else {
      return {self(), detail::as_key<Key>(key)};
    }
  }
  static insert_result<device_ptr<Value>> result_of(const located<Key, Value>& entry) {
    return {device_ptr<Value>(entry.value), entry.is_new};
  }
};

}  // namespace dstl::detail
