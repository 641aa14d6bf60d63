// Versions of the function objects in <functional> that kernels can call.
#pragma once

#include <type_traits>
#include <utility>

#include <dstl/utility/callable.hpp>
#include <dstl/utility/pair.hpp>

// Algorithms also accept the `std::` function objects of the same names. <string> declares those,
// and compiles in a fraction of the time that <functional> takes.
#include <string>

namespace dstl {
namespace detail {

/// Returns `value` in a form whose operators work in device code. The operators of `std::pair` are
/// host-only, and a 16-bit float may have no operators at all.
template <class T>
DSTL_FN constexpr decltype(auto) operand(const T& value) {
  return detail::widened(value);
}
template <class A, class B>
DSTL_FN constexpr pair<A, B> operand(const std::pair<A, B>& value) {
  return value;
}

/// Two 16-bit floats of the same type. Arithmetic on them returns that type.
template <class A, class B>
concept are_one_half = half_precision<A> && std::is_same_v<A, B>;

/// Maps a standard function object, such as `std::plus`, to dstl's equivalent, which kernels can
/// call. Any other function maps to itself.
template <class F>
struct device_twin {
  DSTL_FN static constexpr const F& of(const F& function) { return function; }
};

}  // namespace detail

#define DSTL_TWIN_OF_STANDARD(name)                                                      \
  template <class T>                                                                     \
  struct detail::device_twin<std::name<T>> {                                             \
    DSTL_FN static constexpr name<T> of(const std::name<T>& /*function*/) { return {}; } \
  };

#define DSTL_BINARY_FUNCTION(name, op, Result)                                  \
  template <class T = void>                                                     \
  struct name : detail::library_function {                                      \
    DSTL_FN constexpr Result operator()(const T& a, const T& b) const {         \
      return detail::convert<Result>(detail::operand(a) op detail::operand(b)); \
    }                                                                           \
  };                                                                            \
  template <>                                                                   \
  struct name<void> : detail::library_function {                                \
    template <class A, class B>                                                 \
    DSTL_FN constexpr auto operator()(const A& a, const B& b) const {           \
      if constexpr (detail::are_one_half<A, B>) {                               \
        return name<A>{}(a, b);                                                 \
      } else {                                                                  \
        return detail::operand(a) op detail::operand(b);                        \
      }                                                                         \
    }                                                                           \
  };                                                                            \
  DSTL_TWIN_OF_STANDARD(name)

#define DSTL_UNARY_FUNCTION(name, op, Result)                \
  template <class T = void>                                  \
  struct name : detail::library_function {                   \
    DSTL_FN constexpr Result operator()(const T& a) const {  \
      return detail::convert<Result>(op detail::widened(a)); \
    }                                                        \
  };                                                         \
  template <>                                                \
  struct name<void> : detail::library_function {             \
    template <class A>                                       \
    DSTL_FN constexpr auto operator()(const A& a) const {    \
      if constexpr (detail::half_precision<A>) {             \
        return name<A>{}(a);                                 \
      } else {                                               \
        return op a;                                         \
      }                                                      \
    }                                                        \
  };                                                         \
  DSTL_TWIN_OF_STANDARD(name)

// Like the standard's function objects, these accept operands of mixed signedness without a
// warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
// nvcc reports a host-only operator twice. The first report names nothing and would hide the
// second, which names the operator, so suppress the first.
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20014
#endif
// clang-format off
DSTL_BINARY_FUNCTION(plus, +, T)
DSTL_BINARY_FUNCTION(minus, -, T)
DSTL_BINARY_FUNCTION(multiplies, *, T)
DSTL_BINARY_FUNCTION(divides, /, T)
DSTL_BINARY_FUNCTION(modulus, %, T)
DSTL_BINARY_FUNCTION(bit_and, &, T)
DSTL_BINARY_FUNCTION(bit_or, |, T)
DSTL_BINARY_FUNCTION(bit_xor, ^, T)
DSTL_BINARY_FUNCTION(equal_to, ==, bool)
DSTL_BINARY_FUNCTION(not_equal_to, !=, bool)
DSTL_BINARY_FUNCTION(less, <, bool)
DSTL_BINARY_FUNCTION(greater, >, bool)
DSTL_BINARY_FUNCTION(less_equal, <=, bool)
DSTL_BINARY_FUNCTION(greater_equal, >=, bool)
DSTL_BINARY_FUNCTION(logical_and, &&, bool)
DSTL_BINARY_FUNCTION(logical_or, ||, bool)
DSTL_UNARY_FUNCTION(negate, -, T)
DSTL_UNARY_FUNCTION(bit_not, ~, T)
DSTL_UNARY_FUNCTION(logical_not, !, bool)
// clang-format on
#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop

#undef DSTL_UNARY_FUNCTION
#undef DSTL_BINARY_FUNCTION
#undef DSTL_TWIN_OF_STANDARD

/// A function object that returns a copy of its argument.
struct identity : detail::library_function {
  template <class T>
  DSTL_FN constexpr T operator()(const T& value) const {
    return value;
  }
};

namespace detail {

/// Returns whether `first` is a NaN and `second` is not.
template <class T>
DSTL_FN constexpr bool only_first_is_nan([[maybe_unused]] const T& first,
                                         [[maybe_unused]] const T& second) {
  if constexpr (floating<T>) {
    return !equal_to<>{}(first, first) && equal_to<>{}(second, second);
  } else {
    return false;
  }
}

}  // namespace detail

/// A function object that returns the smaller of two values, or the first if neither is smaller.
/// Like `fmin`, it prefers any number to a NaN, so a reduction can group its terms in any way.
template <class T = void>
struct minimum : detail::library_function {
  template <class A, class B,
            class Result = std::conditional_t<std::is_void_v<T>, detail::common_number<A, B>, T>>
  DSTL_FN constexpr Result operator()(const A& a, const B& b) const {
    const auto first = detail::convert<Result>(a);
    const auto second = detail::convert<Result>(b);
    return less<Result>{}(second, first) || detail::only_first_is_nan(first, second) ? second
                                                                                     : first;
  }
};

/// A function object that returns the larger of two values, or the first if neither is larger.
/// Like `fmax`, it prefers any number to a NaN.
template <class T = void>
struct maximum : detail::library_function {
  template <class A, class B,
            class Result = std::conditional_t<std::is_void_v<T>, detail::common_number<A, B>, T>>
  DSTL_FN constexpr Result operator()(const A& a, const B& b) const {
    const auto first = detail::convert<Result>(a);
    const auto second = detail::convert<Result>(b);
    return less<Result>{}(first, second) || detail::only_first_is_nan(first, second) ? second
                                                                                     : first;
  }
};

namespace detail {

template <>
struct device_twin<std::identity> {
  DSTL_FN static constexpr identity of(std::identity /*function*/) { return {}; }
};
#define DSTL_TWIN_OF_RANGES(name)                                                     \
  template <>                                                                         \
  struct device_twin<std::ranges::name> {                                             \
    DSTL_FN static constexpr name<> of(std::ranges::name /*function*/) { return {}; } \
  };
DSTL_TWIN_OF_RANGES(equal_to)
DSTL_TWIN_OF_RANGES(not_equal_to)
DSTL_TWIN_OF_RANGES(less)
DSTL_TWIN_OF_RANGES(greater)
DSTL_TWIN_OF_RANGES(less_equal)
DSTL_TWIN_OF_RANGES(greater_equal)
#undef DSTL_TWIN_OF_RANGES

template <class F>
struct kernel_checked;

template <class F>
struct without_check : std::type_identity<F> {};
template <class F>
struct without_check<kernel_checked<F>> : std::type_identity<F> {};

/// `F` without its `kernel_checked` wrapper, if it has one.
template <class F>
using unchecked_t = typename without_check<F>::type;

template <class F>
using twin_of = std::remove_cvref_t<decltype(device_twin<F>::of(detail::declval<const F&>()))>;

/// Whether `F` is `Function<>` or `Function<T>`, ignoring any `kernel_checked` wrapper.
template <class F, template <class> class Function, class T>
concept is_function =
    std::is_same_v<unchecked_t<F>, Function<void>> || std::is_same_v<unchecked_t<F>, Function<T>>;

/// Like `identity`, but returns an lvalue argument by reference instead of copying it.
struct forwarding : library_function {
  template <class T>
  DSTL_FN T operator()(T&& value) const {
    return static_cast<T&&>(value);
  }
};

template <class F>
struct negated {
  using wrapped_function = F;
  F function;

  template <class... Args>
  DSTL_FN bool operator()(Args&&... args) {
    return !function(std::forward<Args>(args)...);
  }
};

/// Calls a comparison with its two operands swapped.
template <class F>
struct flipped {
  using wrapped_function = F;
  F function;

  template <class A, class B>
  DSTL_FN bool operator()(A&& a, B&& b) {
    return static_cast<bool>(function(std::forward<B>(b), std::forward<A>(a)));
  }
};

/// Wraps a function and converts its result to `Result`. The return type is then known to the host,
/// which cannot see that of a `__device__` lambda.
template <class Result, class F = identity>
struct returning {
  using wrapped_function = F;
  mutable F function{};

  template <class... Args>
    requires std::is_invocable_v<F&, Args...> || is_device_lambda<F>
  DSTL_FN Result operator()(Args&&... args) const {
    return detail::convert<Result>(function(std::forward<Args>(args)...));
  }
};

/// A predicate on one element that returns `relation(element, value)`.
template <class T, class Relation = equal_to<>>
struct compared_with {
  using is_made_of_parts = void;
  using wrapped_function = Relation;
  T value;
  Relation relation{};

  DSTL_EITHER_SIDE
  template <class Element>
  DSTL_FN bool operator()(Element&& element) {
    return static_cast<bool>(relation(static_cast<Element&&>(element), value));
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN compared_with<T, decltype(Adapt::of(relation))> with_parts() const {
    return {value, Adapt::of(relation)};
  }
};

template <class F>
DSTL_FN negated<F> negation(const F& function) {
  return {function};
}

template <class T, class Less>
DSTL_FN compared_with<T, Less> is_below(const T& value, const Less& less) {
  return {value, less};
}

template <class T, class Less>
DSTL_FN compared_with<T, negated<flipped<Less>>> is_not_above(const T& value, const Less& less) {
  return {value, {{less}}};
}

/// Whether combining `T`s produces the same bits however the operations are grouped. A type that
/// may contain a float is recognised by its lack of unique object representations.
template <class T>
inline constexpr bool adds_exactly = std::has_unique_object_representations_v<T> && !floating<T>;

/// Whether folding `Term`s into a `T` with `Op` has the same result however the operations are
/// grouped, apart from rounding.
template <class Op, class T, class Term>
concept can_regroup =
    number<T> && !std::is_same_v<T, bool> && number<Term> &&
    (floating<T> || std::is_integral_v<Term>) &&
    (is_function<Op, plus, T> || is_function<Op, multiplies, T> || is_function<Op, bit_and, T> ||
     is_function<Op, bit_or, T> || is_function<Op, bit_xor, T>);

/// Whether folding `Term`s into a `T` with `Op` picks the least or the greatest of them.
template <class Op, class T, class Term>
concept picks_extreme = number<T> && number<Term> && holds_every<T, Term> &&
                        (is_function<Op, minimum, T> || is_function<Op, maximum, T>);

}  // namespace detail
}  // namespace dstl
