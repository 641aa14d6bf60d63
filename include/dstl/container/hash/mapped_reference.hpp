// The proxy that `unordered_map::operator[]` and `at` return.
#pragma once

#include <dstl/iterator/device_reference.hpp>

namespace dstl::detail {

/// A host-side proxy for the value of one key. The proxy looks the key up again at each use,
/// because in `m[a] = m[b]` the second insert may move the entry that the first one found.
template <class Map, class Key, class Value>
class mapped_reference : public proxy<mapped_reference<Map, Key, Value>, Value> {
  using base = proxy<mapped_reference, Value>;

 public:
  /// Throws `std::out_of_range` if the key is not in the map. Any later use does the same check.
  mapped_reference(Map& map, const Key& key) : map_(map), key_(key) {
    load(this->seen());
    watch_.start(bytes_at(__builtin_addressof(map)));
  }
  mapped_reference(const mapped_reference&) = default;

  using base::operator=;
  const mapped_reference&& operator=(const mapped_reference& other) const&& {
    return this->write(other.get());
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it writes the element.
  const mapped_reference&& operator=(const mapped_reference&& other) const&& {
    return this->write(*other.seen());
  }

 private:
  friend base;

  [[nodiscard]] Value* address() const { return map_.address_of(key_); }
  bool load(Value* to) const {
    if (watch_.is_freed()) return false;
    detail::read_element(to, address(), use::reading);
    return true;
  }
  void store(const Value& value) const {
    if (watch_.is_freed()) throw std::logic_error("dstl: this proxy's map has been destroyed");
    copy_and_wait(address(), __builtin_addressof(value), size_of<Value>);
  }

  Map& map_;
  Key key_;
  memory_watch watch_;
};

}  // namespace dstl::detail
