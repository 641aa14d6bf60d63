// `dstl::tuple`, a tuple that works in both host and device code.
//
// dstl has its own because parts of `std::tuple` are host-only. libcu++'s tuple takes twice as long
// to compile and needs the CUDA Toolkit, which the host back end and the simulator do without.
#pragma once

#include <tuple>

#include <dstl/utility/storage.hpp>

namespace dstl {

template <class... Ts>
class tuple;
template <class T>
class device_reference;

/// \cond
/// A deleted function mentions one of these types, so that the compiler's error says how to fix the
/// call.
namespace cure {
struct write_v_at_i_itself_or_loop_over_host_access_or_name_the_type_to_copy;
struct call_swap_unqualified_or_assign_a_tuple_of_values;
struct give_the_result_of_host_access_a_name_first;
}  // namespace cure
/// \endcond

namespace detail {

/// Stores one member of a tuple. A tuple derives from one leaf for each member.
template <std::size_t Position, class T>
struct tuple_leaf {
  T value;
};

template <class Positions, class... Ts>
struct tuple_leaves;
template <std::size_t... Positions, class... Ts>
struct tuple_leaves<std::index_sequence<Positions...>, Ts...> : tuple_leaf<Positions, Ts>... {};

template <class T>
inline constexpr bool is_device_reference = false;
template <class T>
inline constexpr bool is_device_reference<device_reference<T>> = true;

/// A proxy for one element, such as a `device_reference`.
template <class T>
concept element_proxy = requires { typename std::remove_cvref_t<T>::is_element_proxy; };

/// Whether `T` is an element proxy, or a tuple that contains one.
template <class T>
inline constexpr bool holds_element_proxy = element_proxy<T>;
template <class... Ts>
inline constexpr bool holds_element_proxy<tuple<Ts...>> = (holds_element_proxy<Ts> || ...);

/// Whether `T` refers to a value stored elsewhere: a reference, an element proxy, or a tuple that
/// contains either.
template <class T>
inline constexpr bool is_proxy = std::is_reference_v<T> || element_proxy<T>;
template <class... Ts>
inline constexpr bool is_proxy<tuple<Ts...>> = (is_proxy<Ts> || ...);

template <class T>
struct referred : std::remove_cvref<T> {};
template <element_proxy T>
struct referred<T> : std::type_identity<typename std::remove_cvref_t<T>::value_type> {};
template <class... Ts>
struct referred<tuple<Ts...>> : std::type_identity<tuple<typename referred<Ts>::type...>> {};

/// The value type behind a reference, a proxy, or a tuple of references and proxies.
template <class T>
using referred_t = typename referred<T>::type;

/// The type of a structured binding to a tuple member of type `T`.
template <class T>
struct binding_to : std::type_identity<T> {};

/// The type that holds a copy of a `T`. For a proxy, it is the type of the element's value.
template <class T>
using copy_of = std::conditional_t<holds_element_proxy<T>, referred_t<T>, T>;

/// Returns a tuple's member in a form that can be assigned to. A proxy is returned as an rvalue,
/// because a named proxy cannot be assigned to.
template <std::size_t Position, class T>
DSTL_FN constexpr decltype(auto) member_to_write(const tuple_leaf<Position, T>& leaf) {
  if constexpr (holds_element_proxy<T>) {
    return static_cast<const T&&>(leaf.value);
  } else {
    return (leaf.value);
  }
}

}  // namespace detail

/// Returns the member of a tuple at `Position`.
///
/// @snippet doc/types.cu tuple
template <std::size_t Position, class T>
DSTL_FN constexpr T& get(detail::tuple_leaf<Position, T>& leaf) {
  return leaf.value;
}
template <std::size_t Position, class T>
DSTL_FN constexpr const T& get(const detail::tuple_leaf<Position, T>& leaf) {
  return leaf.value;
}
template <std::size_t Position, class T>
DSTL_FN constexpr T&& get(detail::tuple_leaf<Position, T>&& leaf) {
  return static_cast<T&&>(leaf.value);
}

/// A version of `std::tuple` that also works in kernels. Read its members with `dstl::get` or
/// structured bindings. It converts to and from `std::tuple`. Assigning to a tuple of references,
/// such as an element of a zipped range, writes to the objects that it refers to.
///
/// @snippet doc/types.cu tuple
template <class... Ts>
class tuple : public detail::tuple_leaves<std::index_sequence_for<Ts...>, Ts...> {
  using positions = std::index_sequence_for<Ts...>;
  using leaves = detail::tuple_leaves<positions, Ts...>;
  static constexpr bool is_proxy = (detail::is_proxy<Ts> || ...);

 public:
  DSTL_EITHER_SIDE
  DSTL_FN constexpr tuple()
    requires(std::is_default_constructible_v<Ts> && ...)
      : leaves() {}
  DSTL_EITHER_SIDE
  DSTL_FN constexpr tuple(const Ts&... values) : leaves{{values}...} {}
  tuple(const tuple&) = default;
  template <class... Us>
    requires(std::is_convertible_v<const Us&, Ts> && ...)
  DSTL_FN constexpr tuple(const tuple<Us...>& other) : tuple(positions{}, other) {}
  template <class... Us>
    requires(std::is_convertible_v<const Us&, Ts> && ...)
  constexpr tuple(const std::tuple<Us...>& other)
      : tuple(std::make_from_tuple<tuple<Us...>>(other)) {}
  ~tuple() = default;

  tuple& operator=(const tuple&)
    requires(!is_proxy)
  = default;
  DSTL_FN const tuple& operator=(const tuple& other) const
    requires is_proxy
  {
    return assign_each(positions{}, other);
  }
  template <class... Us>
    requires is_proxy && (sizeof...(Us) == sizeof...(Ts))
  DSTL_FN const tuple& operator=(const tuple<Us...>& other) const {
    return assign_each(positions{}, other);
  }

  template <class Pair>
    requires is_proxy && (sizeof...(Ts) == 2) && requires { typename Pair::first_type; }
  DSTL_FN const tuple& operator=(const Pair& other) const {
    detail::assign(detail::member_to_write<0>(*this), other.first);
    detail::assign(detail::member_to_write<1>(*this), other.second);
    return *this;
  }

  /// \cond
  template <
      class Other,
      class Cure = cure::write_v_at_i_itself_or_loop_over_host_access_or_name_the_type_to_copy>
    requires detail::holds_element_proxy<tuple>
  void operator=(Other&&) & = delete;
  // Deleted because `std::swap` would exchange two tuples of references through a third such tuple,
  // and so lose one of the values.
  template <std::same_as<tuple> Other,
            class Cure = cure::call_swap_unqualified_or_assign_a_tuple_of_values>
    requires is_proxy && (!detail::holds_element_proxy<tuple>)
  void operator=(Other&&) & = delete;
  /// \endcond

  template <class... Us>
    requires(std::is_convertible_v<const Ts&, Us> && ...)
  constexpr operator std::tuple<Us...>() const {
    return as<std::tuple<Us...>>(positions{});
  }

 private:
  DSTL_EITHER_SIDE
  template <std::size_t... Positions, class Other>
  DSTL_FN constexpr tuple(std::index_sequence<Positions...> /*each*/, const Other& other)
      : leaves{{static_cast<Ts>(dstl::get<Positions>(other))}...} {}

  template <std::size_t... Positions, class Other>
  DSTL_FN const tuple& assign_each(std::index_sequence<Positions...> /*each*/,
                                   const Other& other) const {
    using values = detail::referred_t<Other>;
    // `other` may refer to the same objects in another order, so all of them are read first.
    if constexpr (detail::is_proxy<Other> && storable<values> &&
                  std::is_convertible_v<const Other&, values>) {
      return assign_each(positions{}, values(other));
    } else {
      (detail::assign(detail::member_to_write<Positions>(*this), dstl::get<Positions>(other)), ...);
      return *this;
    }
  }

  template <class Result, std::size_t... Positions>
  [[nodiscard]] constexpr Result as(std::index_sequence<Positions...> /*each*/) const {
    return Result(dstl::get<Positions>(*this)...);
  }
};

template <class... Ts>
tuple(Ts...) -> tuple<detail::copy_of<Ts>...>;

/// Returns a `tuple` that holds copies of the arguments. For a proxy, it holds the element's value.
///
/// @snippet doc/types.cu tuple
template <class... Ts>
DSTL_FN constexpr tuple<detail::copy_of<Ts>...> make_tuple(Ts... values) {
  return {values...};
}

namespace detail {

/// Calls `f` with the members of a tuple as its arguments, and returns the result.
DSTL_EITHER_SIDE
template <std::size_t... Positions, class... Ts, class F>
DSTL_FN auto with_members(const tuple_leaves<std::index_sequence<Positions...>, Ts...>& all,
                          F&& f) {
  return f(get<Positions>(all)...);
}

template <class A, class B, std::size_t... Positions>
DSTL_FN constexpr bool are_equal(const A& a, const B& b,
                                 std::index_sequence<Positions...> /*each*/) {
  return ((detail::widened(get<Positions>(a)) == detail::widened(get<Positions>(b))) && ...);
}

template <class A, class B, std::size_t... Positions>
DSTL_FN constexpr bool is_before(const A& a, const B& b,
                                 std::index_sequence<Positions...> /*each*/) {
  bool less = false;
  return ((less = detail::widened(get<Positions>(a)) < detail::widened(get<Positions>(b)),
           less || detail::widened(get<Positions>(b)) < detail::widened(get<Positions>(a))) ||
          ...) &&
         less;
}

}  // namespace detail

/// Tuples are compared member by member, like `std::tuple`.
template <class... Ts, class... Us>
DSTL_FN constexpr bool operator==(const tuple<Ts...>& a, const tuple<Us...>& b) {
  return detail::are_equal(a, b, std::index_sequence_for<Ts...>{});
}
template <class... Ts, class... Us>
DSTL_FN constexpr bool operator<(const tuple<Ts...>& a, const tuple<Us...>& b) {
  return detail::is_before(a, b, std::index_sequence_for<Ts...>{});
}
template <class... Ts, class... Us>
DSTL_FN constexpr bool operator>(const tuple<Ts...>& a, const tuple<Us...>& b) {
  return b < a;
}
template <class... Ts, class... Us>
DSTL_FN constexpr bool operator<=(const tuple<Ts...>& a, const tuple<Us...>& b) {
  return !(b < a);
}
template <class... Ts, class... Us>
DSTL_FN constexpr bool operator>=(const tuple<Ts...>& a, const tuple<Us...>& b) {
  return !(a < b);
}

/// Swaps the values that two tuples of references refer to.
template <class... Ts>
  requires(detail::is_proxy<Ts> && ...)
DSTL_FN void swap(tuple<Ts...> a, tuple<Ts...> b) {
  const tuple<detail::referred_t<Ts>...> first = a;
  static_cast<tuple<Ts...>&&>(a) = b;
  static_cast<tuple<Ts...>&&>(b) = first;
}

}  // namespace dstl

/// \cond
template <class... Ts>
struct std::tuple_size<dstl::tuple<Ts...>> : std::integral_constant<std::size_t, sizeof...(Ts)> {};

template <std::size_t Position, class... Ts>
struct std::tuple_element<Position, dstl::tuple<Ts...>>
    : dstl::detail::binding_to<std::tuple_element_t<Position, std::tuple<Ts...>>> {};

// The iterator concepts require a common reference type for a zip iterator's references and values.
// That type is a tuple of values.
template <class... Ts, class... Us, template <class> class TQualified,
          template <class> class UQualified>
  requires(sizeof...(Ts) == sizeof...(Us))
struct std::basic_common_reference<dstl::tuple<Ts...>, dstl::tuple<Us...>, TQualified, UQualified> {
  using type = dstl::tuple<
      std::common_type_t<dstl::detail::referred_t<Ts>, dstl::detail::referred_t<Us>>...>;
};
/// \endcond
