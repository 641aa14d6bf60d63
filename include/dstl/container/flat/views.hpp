// `flat_map_view` and `flat_set_view`, through which kernels search a sorted container.
#pragma once

#include <dstl/container/flat/work.hpp>
#include <dstl/container/hash/stamp.hpp>

namespace dstl {
namespace detail {

/// The base class that `flat_map_view` and `flat_set_view` share.
template <class Key, class Less>
class sorted_view {
 public:
  using key_type = Key;

  [[nodiscard]] DSTL_FN std::size_t size() const { return static_cast<std::size_t>(sorted_.size); }
  [[nodiscard]] DSTL_FN bool empty() const { return size() == 0; }
  /// Returns the keys, in order.
  [[nodiscard]] DSTL_FN dstl::view<const Key> keys() const { return {sorted().data, size()}; }

  template <key_for<Key> Given = Key>
  [[nodiscard]] DSTL_FN bool contains(const Given& key) const {
    return position_of(key) >= 0;
  }
  template <key_for<Key> Given = Key>
  [[nodiscard]] DSTL_FN std::size_t count(const Given& key) const {
    return contains(key) ? 1 : 0;
  }
  /// Returns an iterator into `keys()`, to the first key that is not before `key`.
  template <key_for<Key> Given = Key>
  [[nodiscard]] DSTL_FN auto lower_bound(const Given& key) const {
    return keys().begin() + sorted().lower(bound(key));
  }
  /// Returns an iterator into `keys()`, to the first key that is after `key`.
  template <key_for<Key> Given = Key>
  [[nodiscard]] DSTL_FN auto upper_bound(const Given& key) const {
    const pair<index, bool> found = sorted().search(bound(key));
    return keys().begin() + (found.first + (found.second ? 1 : 0));
  }

 protected:
  sorted_view() = default;
  template <class Container>
  explicit sorted_view(const Container& container)
      : sorted_(container.sorted()), validity_(container.lend()) {}

  [[nodiscard]] DSTL_FN const sorted_keys<Key, Less>& sorted() const {
    DSTL_IF_IN_KERNEL(require_current();)
    DSTL_ELSE_ON_HOST(if (is_host_backend) require_current();)
    return sorted_;
  }
  /// Returns the key's position, or -1 if it is absent.
  template <class Given>
  [[nodiscard]] DSTL_FN index position_of(const Given& key) const {
    require_device_code();
    if (!detail::fits_key<Key>(key)) return -1;
    const pair<index, bool> found = sorted().search(detail::as_key<Key>(key));
    return found.second ? found.first : -1;
  }

 private:
  template <class Given>
  DSTL_FN static Key bound(const Given& key) {
    require_device_code();
    if (!detail::fits_key<Key>(key))
      fail<std::length_error>("dstl: a bound does not fit a key of %lld bytes", size_of<Key>);
    return detail::as_key<Key>(key);
  }
  DSTL_FN void require_current() const {
    if (validity_.cell != nullptr && *validity_.cell != validity_.value)
      fail<std::logic_error>(
          "dstl: this view is of a flat_map or flat_set whose keys have since changed, or that has "
          "been destroyed; take the view again");
  }

  sorted_keys<Key, Less> sorted_;
  stamp validity_;
};

/// A `flat_map` or `flat_set` with the view's key type and order.
template <class Container, class Key, class Less>
concept sorted_by = requires { typename Container::allocator_type; } &&
                    std::is_same_v<typename Container::key_type, stored<Key>> &&
                    std::is_same_v<typename Container::key_compare, stored<Less>>;

/// A map with the view's value type. A const map can only have a const view.
template <class Map, class Value>
concept lends_values = std::is_same_v<typename Map::mapped_type, std::remove_const_t<Value>> &&
                       (std::is_const_v<Value> || !std::is_const_v<Map>);

}  // namespace detail

/// A view through which a kernel searches a `flat_map` and writes its values. A const `Value` makes
/// a view of a const map. The view cannot add or remove keys. A kernel that uses it after the map's
/// keys have changed stops with an error message.
///
/// @snippet doc/more_containers.cu flat_map_view
template <class Key, class Value, class Less = less<Key>>
class flat_map_view : public detail::sorted_view<detail::stored<Key>, detail::stored<Less>> {
  using stored_key = detail::stored<Key>;

 public:
  using mapped_type = Value;

  /// Makes a view with no keys.
  flat_map_view() = default;
  /// Makes a view of `map`, which must outlive the view.
  template <detail::sorted_by<Key, Less> Map>
    requires detail::lends_values<Map, Value>
  flat_map_view(Map& map)
      : detail::sorted_view<stored_key, detail::stored<Less>>(map), values_(map.values().data()) {}

  /// Returns the values, in the order of their keys.
  [[nodiscard]] DSTL_FN dstl::view<Value> values() const { return {values_, this->sorted().size}; }
  /// Returns a pointer to the key's value, or null if the key is absent.
  template <detail::key_for<stored_key> Given = stored_key>
  [[nodiscard]] DSTL_FN Value* find(const Given& key) const {
    const detail::index position = this->position_of(key);
    return position < 0 ? nullptr : values_ + position;
  }
  /// Returns the key's value. If the key is absent, the kernel stops with an error message.
  template <detail::key_for<stored_key> Given = stored_key>
  [[nodiscard]] DSTL_FN Value& at(const Given& key) const {
    Value* value = find(key);
    if (value == nullptr) detail::fail<std::out_of_range>("dstl: the map does not hold this key");
    return *value;
  }

 private:
  Value* values_ = nullptr;
};

/// A view through which a kernel searches a `flat_set`. The rules of `flat_map_view` apply.
template <class Key, class Less = less<Key>>
class flat_set_view : public detail::sorted_view<detail::stored<Key>, detail::stored<Less>> {
  using stored_key = detail::stored<Key>;

 public:
  /// Makes a view with no keys.
  flat_set_view() = default;
  /// Makes a view of `set`, which must outlive the view.
  template <detail::sorted_by<Key, Less> Set>
  flat_set_view(Set& set) : detail::sorted_view<stored_key, detail::stored<Less>>(set) {}

  [[nodiscard]] DSTL_FN auto begin() const { return this->keys().begin(); }
  [[nodiscard]] DSTL_FN auto end() const { return this->keys().end(); }
  /// Returns a pointer to the set's own copy of the key, or null if the key is absent.
  template <detail::key_for<stored_key> Given = stored_key>
  [[nodiscard]] DSTL_FN const stored_key* find(const Given& key) const {
    const detail::index position = this->position_of(key);
    return position < 0 ? nullptr : this->sorted().data + position;
  }
};

}  // namespace dstl
