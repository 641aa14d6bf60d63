// The base class of dstl's iterators, and small helpers that work on any iterator.
#pragma once

#include <dstl/iterator/footprint.hpp>
#include <dstl/iterator/traits.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl {
template <detail::random_access I>
class reverse_iterator;
}

namespace dstl::detail {

/// The type that an iterator declares as its `reference` when `*it` returns a `Reference`.
template <class Reference>
struct declared_reference : std::type_identity<Reference> {};

/// Builds the whole random-access iterator interface from two members of `Derived`: `operator*`,
/// and `cursor(it)`, which returns the one data member that changes when the iterator moves. An
/// iterator that moves in another way defines `advance(n)` and `distance_from(other)` instead of
/// `cursor`.
template <class Derived, class Value, class Reference, space Space>
class iterator_facade {
 public:
  using value_type = std::remove_cv_t<Value>;
  using reference = typename declared_reference<Reference>::type;
  using pointer = void;
  using difference_type = index;
  using iterator_category = std::random_access_iterator_tag;
  static constexpr space memory_space = Space;

  DSTL_EITHER_SIDE
  DSTL_FN void advance(index n) { Derived::cursor(self()) += n; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN index distance_from(const Derived& other) const {
    return Derived::cursor(static_cast<const Derived&>(*this)) - Derived::cursor(other);
  }

  DSTL_FN Reference operator[](index n) const { return *(static_cast<const Derived&>(*this) + n); }

  DSTL_FN Derived& operator+=(index n) {
    self().advance(n);
    return self();
  }
  DSTL_FN Derived& operator-=(index n) { return *this += -n; }
  DSTL_FN Derived& operator++() { return *this += 1; }
  DSTL_FN Derived& operator--() { return *this += -1; }
  DSTL_FN Derived operator++(int) { return (*this += 1) - 1; }
  DSTL_FN Derived operator--(int) { return (*this += -1) + 1; }

  DSTL_FN friend Derived operator+(Derived it, index n) { return it += n; }
  DSTL_FN friend Derived operator+(index n, Derived it) { return it += n; }
  DSTL_FN friend Derived operator-(Derived it, index n) { return it += -n; }
  DSTL_FN friend index operator-(const Derived& a, const Derived& b) { return a.distance_from(b); }

  // The comparisons are written out because device code cannot use `std::strong_ordering`.
  DSTL_FN friend bool operator==(const Derived& a, const Derived& b) { return a - b == 0; }
  DSTL_FN friend bool operator<(const Derived& a, const Derived& b) { return a - b < 0; }
  DSTL_FN friend bool operator>(const Derived& a, const Derived& b) { return a - b > 0; }
  DSTL_FN friend bool operator<=(const Derived& a, const Derived& b) { return a - b <= 0; }
  DSTL_FN friend bool operator>=(const Derived& a, const Derived& b) { return a - b >= 0; }

 private:
  friend Derived;
  iterator_facade() = default;

  DSTL_FN Derived& self() { return static_cast<Derived&>(*this); }
};

/// Returns an iterator to the same position that uses no proxies and does not check whether it is
/// in a kernel. Use the result only in code that runs where the elements live.
DSTL_EITHER_SIDE
template <class I>
DSTL_FN auto unwrap(const I& it) {
  if constexpr (requires { it.unwrapped(); }) {
    return it.unwrapped();
  } else if constexpr (made_by<I, std::move_iterator> && is_device_iterator_v<I>) {
    return detail::unwrap(it.base());
  } else if constexpr (made_by<I, std::reverse_iterator> && is_device_iterator_v<I>) {
    return dstl::reverse_iterator<decltype(detail::unwrap(it.base()))>(detail::unwrap(it.base()));
  } else {
    return it;
  }
}

template <class I>
using unwrapped_t = decltype(detail::unwrap(detail::declval<const I&>()));

DSTL_EITHER_SIDE
template <class I>
DSTL_FN I advanced(const I& it, index n) {
  if constexpr (random_access<I>) {
    return it + n;
  } else {
    return std::next(it, n);
  }
}

/// Turns a `T*` into a `const T*`, so that const and non-const inputs share one kernel. Any other
/// iterator is returned unchanged.
template <class I>
DSTL_FN auto read_only(const I& it) {
  if constexpr (std::is_pointer_v<I>) {
    return static_cast<const std::remove_pointer_t<I>*>(it);
  } else {
    return it;
  }
}

template <class A, class B>
DSTL_FN void swap_elements(const A& a, const B& b) {
  const value_of<A> from_a = *a;
  assign(*a, *b);
  assign(*b, from_a);
}

}  // namespace dstl::detail
