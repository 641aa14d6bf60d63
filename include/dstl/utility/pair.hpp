// `dstl::pair`, a pair that works in both host and device code.
//
// dstl has its own because parts of `std::pair` are host-only. libcu++'s pair takes twice as long
// to compile and needs the CUDA Toolkit, which the host back end and the simulator do without.
#pragma once

#include <type_traits>
#include <utility>

#include <dstl/utility/number.hpp>

namespace dstl {

/// A version of `std::pair` that also works in kernels. It converts to and from `std::pair`.
///
/// @snippet doc/types.cu tuple
template <class First, class Second>
struct pair {
  using first_type = First;
  using second_type = Second;

  First first{};
  Second second{};

  pair()
    requires std::is_default_constructible_v<First> && std::is_default_constructible_v<Second>
  = default;
  DSTL_EITHER_SIDE
  DSTL_FN constexpr pair(const First& a, const Second& b) : first(a), second(b) {}
  template <class A, class B>
  DSTL_FN constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}
  template <class A, class B>
  DSTL_FN constexpr pair(const std::pair<A, B>& other) : first(other.first), second(other.second) {}

  template <class A, class B>
  constexpr operator std::pair<A, B>() const {
    return {first, second};
  }

  DSTL_FN friend constexpr bool operator==(const pair& a, const pair& b) {
    return detail::widened(a.first) == detail::widened(b.first) &&
           detail::widened(a.second) == detail::widened(b.second);
  }
  DSTL_FN friend constexpr bool operator<(const pair& a, const pair& b) {
    return detail::widened(a.first) < detail::widened(b.first) ||
           (!(detail::widened(b.first) < detail::widened(a.first)) &&
            detail::widened(a.second) < detail::widened(b.second));
  }
  DSTL_FN friend constexpr bool operator>(const pair& a, const pair& b) { return b < a; }
  DSTL_FN friend constexpr bool operator<=(const pair& a, const pair& b) { return !(b < a); }
  DSTL_FN friend constexpr bool operator>=(const pair& a, const pair& b) { return !(a < b); }
};

template <class First, class Second>
pair(First, Second) -> pair<First, Second>;

/// Returns a `pair` that holds copies of the arguments.
///
/// @snippet doc/types.cu tuple
template <class First, class Second>
DSTL_FN constexpr pair<First, Second> make_pair(First first, Second second) {
  return {first, second};
}

}  // namespace dstl
