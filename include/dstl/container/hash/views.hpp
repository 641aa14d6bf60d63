// `map_view` and `set_view`, through which kernels use a hash container.
#pragma once

#include <dstl/container/hash/hash.hpp>
#include <dstl/container/hash/key.hpp>
#include <dstl/container/hash/stamp.hpp>
#include <dstl/container/keyed/container.hpp>
#include <dstl/primitive/hash_table.hpp>

namespace dstl {

namespace detail {

/// The equality that a table really uses. `equal_to` is replaced by `same_key`, so that all NaNs
/// are one key.
template <class Key, class Equal>
using key_equality =
    std::conditional_t<is_function<twin_of<Equal>, equal_to, Key>, same_key, Equal>;

template <class Key, class Value, class Hash, class Equal>
using table_for =
    hash_table<stored<std::remove_const_t<Key>>, std::remove_const_t<Value>, stored<Hash>,
               key_equality<stored<std::remove_const_t<Key>>, stored<Equal>>>;

/// The base class that `map_view` and `set_view` share.
template <class Table, bool IsConst>
class table_view {
 public:
  using key_type = typename Table::key_type;

  template <key_for<key_type> Given = key_type>
  [[nodiscard]] DSTL_FN bool contains(const Given& key) const {
    return slot_of(key) != nullptr;
  }
  template <key_for<key_type> Given = key_type>
  [[nodiscard]] DSTL_FN std::size_t count(const Given& key) const {
    return contains(key) ? 1 : 0;
  }
  /// Removes the key. Returns 1 if this call removed it, and otherwise 0.
  template <key_for<key_type> Given = key_type>
  DSTL_FN std::size_t erase(const Given& key) const
    requires(!IsConst)
  {
    if (!detail::fits_key<key_type>(key)) return 0;
    return table().template erase<others::do_anything>(detail::as_key<key_type>(key)) ? 1 : 0;
  }

 protected:
  table_view() = default;
  template <class Container,
            class Lender = std::conditional_t<IsConst, const Container&, Container&>>
  explicit table_view(Container& container) : table_view(Lender(container).lend(), 0) {}

  [[nodiscard]] DSTL_FN const Table& table() const {
    require_device_code();
    validity_.require_current();
    return table_;
  }
  template <class Given>
  [[nodiscard]] DSTL_FN typename Table::slot_type* slot_of(const Given& key) const {
    if (!detail::fits_key<key_type>(key)) return nullptr;
    return table().template find<others::do_anything>(detail::as_key<key_type>(key));
  }

  template <class Given>
  DSTL_FN typename Table::placed place(const Given& key,
                                       const typename Table::mapped_type& value) const {
    if (detail::fits_key<key_type>(key))
      return table().template insert<others::do_anything>(detail::as_key<key_type>(key), value);
    table().failures.report(failure::key_does_not_fit, size_of<key_type>);
    return {};
  }

 private:
  table_view(const auto& loan, int /*tag*/) : table_(loan.table), validity_(loan.validity) {}

  Table table_{};
  stamp validity_;
};

/// A map or set of the type that the view refers to. A const container can only have a const view.
template <class Container, class Table, bool IsConst, class Key>
concept lends =
    requires { typename Container::allocator_type; } &&
    std::is_same_v<typename Container::table_type, Table> &&
    (IsConst || (!std::is_const_v<Container> && Container::owns_text == is_string<Key>));

}  // namespace detail

/// A view through which a kernel uses an `unordered_map`. A const `Value` makes a view of a const
/// map. Any number of threads may call any of its members concurrently.
///
/// The view has only the room that the map has reserved. A kernel that uses the view after the map
/// has grown or been destroyed stops with an error message. A pointer or reference to a value stays
/// valid until its key is erased. If the key type is `string`, the view cannot insert, because a
/// kernel cannot allocate room for the text.
///
/// @snippet doc/containers.cu map_view
template <class Key, class Value, class Hash = hash<Key>, class Equal = equal_to<Key>>
class map_view : public detail::table_view<detail::table_for<Key, Value, Hash, Equal>,
                                           std::is_const_v<Value>> {
  using table_type = detail::table_for<Key, Value, Hash, Equal>;
  static constexpr bool is_const = std::is_const_v<Value>;
  static constexpr bool can_insert = !is_const && !detail::is_string<Key>;
  using stored_key = typename table_type::key_type;

 public:
  using mapped_type = Value;

  /// Makes a view of nothing, which must be assigned to before it is used.
  map_view() = default;
  /// Makes a view of `map`, which must outlive the view.
  template <detail::lends<table_type, is_const, Key> Map>
  map_view(Map& map) : detail::table_view<table_type, is_const>(map) {}

  /// Returns a pointer to the key's value, or null if the key is absent.
  template <detail::key_for<stored_key> Given = stored_key>
  [[nodiscard]] DSTL_FN Value* find(const Given& key) const {
    auto* slot = this->slot_of(key);
    return slot == nullptr ? nullptr : __builtin_addressof(slot->value);
  }
  /// Adds the key unless it is already present. If there is no room, the host's next wait throws.
  template <detail::key_for<stored_key> Given = stored_key>
  DSTL_FN insert_result<Value*> insert(const Given& key, const Value& value) const
    requires(can_insert)
  {
    const auto placed = this->place(key, value);
    return {placed.slot == nullptr ? nullptr : __builtin_addressof(placed.slot->value),
            placed.is_new};
  }
  template <detail::entry_for<Key, Value> Entry = pair<Key, Value>>
  DSTL_FN insert_result<Value*> insert(const Entry& entry) const
    requires(can_insert)
  {
    if constexpr (requires { entry.first; }) {
      return insert(entry.first, entry.second);
    } else {
      return insert(pair<Key, Value>(entry));
    }
  }
  /// Returns the key's value, first inserting `Value()` if the key is absent. If there is no room,
  /// the result refers to a dummy value, and the host's next wait throws.
  template <detail::key_for<stored_key> Given = stored_key>
  DSTL_FN Value& operator[](const Given& key) const
    requires(can_insert)
  {
    Value* value = insert(key, Value()).first;
    return value != nullptr ? *value : this->table().spare().value;
  }
};

/// A view through which a kernel uses an `unordered_set`. A const `Key` makes a view of a const
/// set. The rules of `map_view` apply.
template <class Key, class Hash = hash<std::remove_const_t<Key>>,
          class Equal = equal_to<std::remove_const_t<Key>>>
class set_view : public detail::table_view<detail::table_for<Key, detail::no_value, Hash, Equal>,
                                           std::is_const_v<Key>> {
  using table_type = detail::table_for<Key, detail::no_value, Hash, Equal>;
  static constexpr bool is_const = std::is_const_v<Key>;
  static constexpr bool can_insert = !is_const && !detail::is_string<Key>;
  using stored_key = typename table_type::key_type;

 public:
  /// Makes a view of nothing, which must be assigned to before it is used.
  set_view() = default;
  /// Makes a view of `set`, which must outlive the view.
  template <detail::lends<table_type, is_const, Key> Set>
  set_view(Set& set) : detail::table_view<table_type, is_const>(set) {}

  /// Returns a pointer to the set's own copy of the key, or null if the key is absent.
  template <detail::key_for<stored_key> Given = stored_key>
  [[nodiscard]] DSTL_FN const stored_key* find(const Given& key) const {
    auto* slot = this->slot_of(key);
    return slot == nullptr ? nullptr : __builtin_addressof(slot->key);
  }
  /// Adds the key unless it is already present. If there is no room, the host's next wait throws.
  template <detail::key_for<stored_key> Given = stored_key>
  DSTL_FN insert_result<const stored_key*> insert(const Given& key) const
    requires(can_insert)
  {
    const auto placed = this->place(key, {});
    return {placed.slot == nullptr ? nullptr : __builtin_addressof(placed.slot->key),
            placed.is_new};
  }
};

}  // namespace dstl
