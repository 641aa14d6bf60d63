// Turns `less` and `greater` into strict weak orders, by giving NaNs a fixed place.
//
// A NaN sorts beyond the infinity of the same sign, which is where a radix sort puts it. Pairs,
// tuples and arrays are compared member by member under the same rule.
#pragma once

#include <array>

#include <dstl/utility/number_code.hpp>
#include <dstl/utility/projection.hpp>

namespace dstl {

template <class T, std::size_t N>
struct inline_array;

namespace detail {

/// Describes the members of a type whose `<` compares them lexicographically. `count` is 0 for any
/// other type.
template <class T>
struct ordered_members {
  static constexpr std::size_t count = 0;
  static constexpr bool have_floats = false;
};

template <class T>
inline constexpr bool has_floats =
    floating<std::remove_cvref_t<T>> || ordered_members<std::remove_cvref_t<T>>::have_floats;

template <std::size_t Count, class... Members>
struct members_of_types {
  static constexpr std::size_t count = Count;
  static constexpr bool have_floats = (has_floats<Members> || ...);
};

template <class A, class B>
struct ordered_members<pair<A, B>> : members_of_types<2, A, B> {};
template <class A, class B>
struct ordered_members<std::pair<A, B>> : members_of_types<2, A, B> {};
template <class... Ts>
struct ordered_members<tuple<Ts...>> : members_of_types<sizeof...(Ts), Ts...> {};
template <class... Ts>
struct ordered_members<std::tuple<Ts...>> : members_of_types<sizeof...(Ts), Ts...> {};
template <class T, std::size_t N>
struct ordered_members<inline_array<T, N>> : members_of_types<N, T> {};
template <class T, std::size_t N>
struct ordered_members<std::array<T, N>> : members_of_types<N, T> {};

/// Two types that are compared member by member, and that have the same number of members.
template <class A, class B>
concept compares_members =
    ordered_members<A>::count > 0 && ordered_members<A>::count == ordered_members<B>::count;

/// Returns -1 for a negative NaN, 1 for a positive NaN, and 0 for any other number.
template <number T>
DSTL_FN int side_of_nan([[maybe_unused]] const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return 0;
  } else if constexpr (radix_sortable<T>) {
    return equal_to<>{}(value, value)
               ? 0
               : (same_bits<std::make_signed_t<word_of<T>>>(value) < 0 ? -1 : 1);
  } else {
    return detail::side_of_nan(static_cast<double>(value));
  }
}

/// Returns `a < b`, with NaNs ordered at the two ends. A member that is not a number may have a
/// host-only operator, which `kernel_checked` checks separately.
DSTL_EITHER_SIDE
template <std::size_t Member = 0, class A, class B>
DSTL_FN bool is_totally_less(const A& a, const B& b) {
  if constexpr (std::is_same_v<A, B> && radix_sortable<A>) {
    return detail::rank_of_number(a) < detail::rank_of_number(b);
  } else if constexpr (number<A> && number<B>) {
    return detail::side_of_nan(a) < detail::side_of_nan(b) || less<>{}(a, b);
  } else if constexpr (!compares_members<A, B>) {
    return static_cast<bool>(a < b);
  } else if constexpr (requires { a[0], b[0]; }) {
    for (std::size_t i = 0; i != ordered_members<A>::count; ++i) {
      if (detail::is_totally_less(a[i], b[i])) return true;
      if (detail::is_totally_less(b[i], a[i])) return false;
    }
    return false;
  } else {
    constexpr element_at<Member> member{};  // With a temporary, g++ 13 warns of a dangling result.
    const auto& of_a = member(a);
    const auto& of_b = member(b);
    if constexpr (Member + 1 == ordered_members<A>::count) {
      return detail::is_totally_less(of_a, of_b);
    } else {
      return detail::is_totally_less(of_a, of_b) ||
             (!detail::is_totally_less(of_b, of_a) && detail::is_totally_less<Member + 1>(a, b));
    }
  }
}

/// Like `less<T>`, or `greater<T>` if `Ascending` is false, but with NaNs ordered at the two ends.
template <bool Ascending, class T>
struct total_order : library_function {
  DSTL_EITHER_SIDE
  template <class A, class B>
  DSTL_FN bool operator()(const A& a, const B& b) const {
    if constexpr (!std::is_void_v<T> && !(std::is_same_v<A, T> && std::is_same_v<B, T>)) {
      return (*this)(detail::convert<T>(a), detail::convert<T>(b));
    } else if constexpr (Ascending) {
      return detail::is_totally_less(a, b);
    } else if constexpr ((number<A> && number<B>) || compares_members<A, B>) {
      return detail::is_totally_less(b, a);
    } else {
      return static_cast<bool>(a > b);
    }
  }
};

/// Selects the element types in which an algorithm gives NaNs a place in the order.
enum class nans_in : unsigned char {
  nothing,
  /// Only pairs, tuples and arrays. Plain numbers use `<`, under which a NaN is unordered.
  members,
  anything
};

/// The comparison to use for operands of types `Ts` when the user passes an `F`. If `F` is `less`
/// or `greater` and an operand may contain a NaN, it is a `total_order`. Otherwise it is `F`.
template <nans_in Where, class F, class... Ts>
struct total_form {
  using type = F;
};

template <nans_in Where, class... Ts>
concept may_hold_nans = Where != nans_in::nothing &&
                        ((has_floats<Ts> && (Where == nans_in::anything || !floating<Ts>)) || ...);

template <nans_in Where, class F, class... Ts>
struct total_form<Where, kernel_checked<F>, Ts...>
    : std::type_identity<kernel_checked<typename total_form<Where, F, Ts...>::type>> {};

template <nans_in Where, class T, class... Ts>
  requires may_hold_nans<Where, Ts...>
struct total_form<Where, less<T>, Ts...> : std::type_identity<total_order<true, T>> {};

template <nans_in Where, class T, class... Ts>
  requires may_hold_nans<Where, Ts...>
struct total_form<Where, greater<T>, Ts...> : std::type_identity<total_order<false, T>> {};

/// The type that `Projection` returns for a `T`. If the host cannot see that type, the result is
/// `void*`, so that it does not count as a number.
template <class Projection, class T>
using projected_key = typename visible_result<void*, Projection, T&>::type;

/// Returns the `total_form` of the comparison `given`. If `given` has a projection, `First` is the
/// type that the projection is applied to.
DSTL_EITHER_SIDE
template <nans_in Where, class First, class... Others, class Given>
DSTL_FN auto made_total([[maybe_unused]] const Given& given) {
  if constexpr (is_projected<Given>) {
    using key = projected_key<decltype(given.projection), First>;
    return detail::through(detail::made_total<Where, key>(given.function), given.projection);
  } else if constexpr (requires { typename Given::sides_told; }) {  // A `projected_apart`.
    // It is not known here which operand gets which projection, so assume that any key may be a
    // float.
    return detail::through<typename Given::sides_told>(
        detail::made_total<Where, float>(given.function), given.first, given.second);
  } else {
    using function = twin_of<Given>;
    using total = typename total_form<Where, function, First, Others...>::type;
    if constexpr (std::is_same_v<total, function>) {
      return given;
    } else {
      return total{};
    }
  }
}

}  // namespace detail
}  // namespace dstl
