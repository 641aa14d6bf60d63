#pragma once

#include <iosfwd>

#include <dstl/iterator/device_reference.hpp>

namespace dstl::detail {

/// Stands for a key's value, on the host. It finds the key at each use, because in `m[a] = m[b]`
/// the second insert may move the first's entry.
template <class Map, class Key, class Value>
class mapped_reference {
 public:
  mapped_reference(Map& map, const Key& key) : map_(map), key_(key) {}
  mapped_reference(const mapped_reference&) = default;
  ~mapped_reference() = default;

  [[nodiscard]] Value get() const { return element(); }
  operator Value() const { return get(); }

  const mapped_reference& operator=(const Value& value) const {
    element() = value;
    return *this;
  }
  const mapped_reference& operator=(const mapped_reference& other) const {
    return *this = other.get();
  }

#define DSTL_ON_ELEMENT(op)                                     \
  template <class U>                                            \
  const mapped_reference& operator op(const U& operand) const { \
    element() op value_in(operand);                             \
    return *this;                                               \
  }
  DSTL_ON_ELEMENT(+=)
  DSTL_ON_ELEMENT(-=)
  DSTL_ON_ELEMENT(*=)
  DSTL_ON_ELEMENT(/=)
  DSTL_ON_ELEMENT(%=)
  DSTL_ON_ELEMENT(&=)
  DSTL_ON_ELEMENT(|=)
  DSTL_ON_ELEMENT(^=)
  DSTL_ON_ELEMENT(<<=)
  DSTL_ON_ELEMENT(>>=)
#undef DSTL_ON_ELEMENT

  const mapped_reference& operator++() const { return *this += 1; }
  const mapped_reference& operator--() const { return *this -= 1; }
  Value operator++(int) const { return element()++; }
  Value operator--(int) const { return element()--; }

  /// A class's `==` may be a member or a template, which a conversion does not reach.
  bool operator==(const Value& other) const
    requires std::is_class_v<Value>
  {
    return get() == other;
  }
  friend void swap(mapped_reference a, mapped_reference b) { dstl::swap(a.element(), b.element()); }
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const mapped_reference& value) {
    return out << value.get();
  }

 private:
  [[nodiscard]] device_reference<Value> element() const { return map_.value_of(key_); }
  static Value value_in(const mapped_reference& other) { return other; }
  template <class U>
  static const U& value_in(const U& other) {
    return other;
  }

  Map& map_;
  Key key_;
};

}  // namespace dstl::detail
