// Function objects that apply a projection, such as taking one member, to each element before using
// it.
#pragma once

#include <dstl/utility/functional.hpp>

namespace dstl::detail {

/// Turns a pointer to a member into a function object. The argument may be an object, or a pointer
/// to one.
template <class Pointer>
struct member_at;
template <class Member, class Class>
struct member_at<Member Class::*> {
  // Without `type_identity_t`, nvcc rewrites this declaration in a form that g++ warns about.
  std::type_identity_t<Member Class::*> pointer;

  DSTL_EITHER_SIDE
  template <class T>
    requires std::is_invocable_v<Member Class::*, T>
  DSTL_FN std::invoke_result_t<Member Class::*, T> operator()(T&& object) const {
    if constexpr (requires { object.get().*pointer; } && !requires { object.*pointer; }) {
      return (*this)(object.get());
    } else if constexpr (!std::is_same_v<Class, std::remove_cvref_t<T>> &&
                         !std::is_base_of_v<Class, std::remove_cvref_t<T>>) {
      return (*this)(*object);
    } else if constexpr (std::is_function_v<Member>) {
      return (static_cast<T&&>(object).*pointer)();
    } else {
      return static_cast<T&&>(object).*pointer;
    }
  }
};

/// Whether `F` holds the address of a function. An address taken on the host can be called only on
/// the host, and likewise for the device.
template <class F>
inline constexpr bool is_address_of_code = std::is_pointer_v<F>;
template <class Pointer>
inline constexpr bool is_address_of_code<member_at<Pointer>> =
    std::is_member_function_pointer_v<Pointer>;

/// The function object type in which to store an `F`, which may be anything that `std::invoke`
/// accepts.
template <class F>
using callable_for = std::conditional_t<std::is_member_pointer_v<F>, member_at<F>, F>;

/// A function object that returns member number `Position` of a pair, a tuple or an array.
template <std::size_t Position>
struct element_at : library_function {
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN decltype(auto) operator()(T&& whole) const {
    if constexpr (std::is_lvalue_reference_v<T>) {
      return of(whole);
    } else if constexpr (requires { typename T::first_type; }) {
      return std::remove_cvref_t<decltype(of(whole))>(of(whole));
    } else {
      return static_cast<std::tuple_element_t<Position, T>>(of(whole));
    }
  }

 private:
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN static decltype(auto) of(T& whole) {
    if constexpr (!requires { typename T::first_type; }) {
      using dstl::get;
      return get<Position>(whole);
    } else if constexpr (Position == 0) {
      return (whole.first);
    } else {
      static_assert(Position == 1, "dstl: a pair has two members");
      return (whole.second);
    }
  }
};

/// A function object that returns `function(projection(operands)...)`.
template <class F, class Projection>
struct projected {
  using is_made_of_parts = void;
  using wrapped_function = Projection;
  mutable F function;
  mutable Projection projection;

  DSTL_EITHER_SIDE
  template <class... Args>
  DSTL_FN auto operator()(Args&&... args) const {
    return function(projection(static_cast<Args&&>(args))...);
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return projected<decltype(Adapt::of(function)), decltype(Adapt::of(projection))>{
        Adapt::of(function), Adapt::of(projection)};
  }
};

template <class F>
concept is_projected = instance_of<F, projected>;

/// Marks an operand as not coming from the first range of a call. It converts to the original
/// value, so it can be written to an output in that value's place.
template <class T>
struct from_second {
  T value;

  [[nodiscard]] DSTL_FN const T& unmarked() const { return value; }
  DSTL_EITHER_SIDE
  template <class U>
    requires std::is_convertible_v<const T&, U>
  DSTL_FN operator U() const {
    return static_cast<U>(value);
  }
};
template <class T>
  requires(std::is_class_v<T> && !std::is_final_v<T>)
struct from_second<T> : T {
  [[nodiscard]] DSTL_FN const T& unmarked() const { return *this; }
};

template <class T>
concept is_from_second = instance_of<T, from_second>;

template <class T>
struct mark_as_second : library_function {
  DSTL_EITHER_SIDE
  template <class Element>
  DSTL_FN from_second<T> operator()(const Element& element) const {
    return {static_cast<T>(element)};
  }
};

/// Tags for the ways in which `projected_apart` can tell which range an operand comes from: by its
/// position among the arguments, by a `from_second` mark, or by its type.
struct sides {
  struct by_position;
  struct by_mark;
  template <class First>
  struct by_type;
};

/// Calls `function` on two operands, after applying to each the projection of the range that it
/// comes from. `Told` is one of the tags in `sides`.
template <class Told, class F, class First, class Second>
struct projected_apart {
  using is_made_of_parts = void;
  using sides_told = Told;
  mutable F function;
  mutable First first;
  mutable Second second;

  DSTL_EITHER_SIDE
  template <class A, class B>
  DSTL_FN auto operator()(A&& a, B&& b) const {
    if constexpr (std::is_same_v<Told, sides::by_position>) {
      return function(first(static_cast<A&&>(a)), second(static_cast<B&&>(b)));
    } else {
      return function(project(a), project(b));
    }
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return projected_apart<Told, decltype(Adapt::of(function)), decltype(Adapt::of(first)),
                           decltype(Adapt::of(second))>{Adapt::of(function), Adapt::of(first),
                                                        Adapt::of(second)};
  }

 private:
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN decltype(auto) project(T& operand) const {
    if constexpr (is_from_second<std::remove_const_t<T>>) {
      return second(operand.unmarked());
    } else if constexpr (std::is_same_v<Told, sides::by_mark> ||
                         std::is_same_v<Told, sides::by_type<referred_t<std::remove_const_t<T>>>>) {
      return first(operand);
    } else {
      return second(operand);
    }
  }
};

/// The type in which to store a value that the user passed. A proxy becomes its element's type, and
/// a string literal becomes a pointer.
template <class T>
using value_for = referred_t<std::decay_t<const T>>;

DSTL_EITHER_SIDE
template <class T>
DSTL_FN compared_with<value_for<T>, std::equal_to<>> equal_to_value(const T& value) {
  return {static_cast<value_for<T>>(value)};
}

template <class F>
concept is_identity = std::is_same_v<F, std::identity> || std::is_same_v<F, identity>;

/// Returns a function that applies `projection` to each operand and then calls `f`. For the
/// identity projection it returns `f` itself, so that the fast paths still recognise `f`.
DSTL_EITHER_SIDE
template <class F, class Projection>
DSTL_FN auto through(const F& f, [[maybe_unused]] const Projection& projection) {
  if constexpr (is_identity<Projection>) {
    return callable_for<F>{f};
  } else {
    return projected<callable_for<F>, callable_for<Projection>>{{f}, {projection}};
  }
}

DSTL_EITHER_SIDE
template <class Told, class F, class First, class Second>
DSTL_FN auto through(const F& f, [[maybe_unused]] const First& first,
                     [[maybe_unused]] const Second& second) {
  if constexpr (is_identity<First> && is_identity<Second>) {
    return f;
  } else {
    return projected_apart<Told, F, callable_for<First>, callable_for<Second>>{
        f, {first}, {second}};
  }
}

}  // namespace dstl::detail
