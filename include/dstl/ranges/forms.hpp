// The parameter lists of the `std::ranges` algorithms. Each list is shared by the algorithms that
// have the same parameters.
//
// A list combines the projections with the user's function, and calls
// `Body::run(executor, ranges..., rest...)`. Every overload is written out, rather than taking a
// parameter pack, because an argument written as `{}` cannot be forwarded.
#pragma once

#include <dstl/dispatch/algorithm.hpp>

namespace dstl::detail {

/// A range made from two iterators of any type.
template <class I>
struct bounds {
  I first;
  I last;

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN I begin() const { return first; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN I end() const { return last; }
};

}  // namespace dstl::detail

/// \cond
template <class I>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::detail::bounds<I>> = true;
/// \endcond

namespace dstl::detail {

/// A sentinel that can end a range starting at `I`. The length of a range must be known before it
/// is read, so a sentinel of another type must be reachable, and `I` must then be multi-pass.
template <class S, class I>
concept end_for = std::same_as<S, I> || (std::sentinel_for<S, I> && multi_pass<I> &&
                                         !std::same_as<S, std::unreachable_sentinel_t>);

/// Converts an iterator and a sentinel to a pair of iterators, walking to the end if necessary.
DSTL_EITHER_SIDE
template <class I, class S>
DSTL_FN bounds<I> between(const I& first, const S& last) {
  if constexpr (std::is_convertible_v<S, I>) {
    return {first, last};
  } else if constexpr (random_access<I> && std::sized_sentinel_for<S, I>) {
    return {first, first + (last - first)};
  } else {
    I end = first;
    while (end != last) ++end;
    return {first, end};
  }
}

/// Forwards a range. For a bounded one, waits for its size and returns its present elements.
DSTL_EITHER_SIDE
template <class R>
DSTL_FN decltype(auto) as_it_is_now(std::remove_reference_t<R>& range) {
  if constexpr (bounded_range<R>) {
    return detail::between(range.begin(), range.end());
  } else {
    return static_cast<R&&>(range);
  }
}

/// Prepares a value for comparison with projected elements. Unless the projection is the identity,
/// the value is marked so that the comparison does not project it too.
DSTL_EITHER_SIDE
template <class Projection, class T>
DSTL_FN decltype(auto) marked_unless_identity(const T& value) {
  if constexpr (is_identity<Projection>) {
    return (value);
  } else {
    return mark_as_second<value_for<T>>{}(value);
  }
}

/// The type that a function receives when an element of `R` is passed through `Projection`.
template <class Projection, class R>
using projection_of = std::invoke_result_t<callable_for<Projection>&,
                                           std::iter_reference_t<unwrapped_t<iterator_of<R>>>&>;

/// Whether one of the functions is a `__device__` lambda. The host cannot see the parameter or
/// result types of such a lambda, so the constraints below accept it unchecked.
template <class... Fs>
concept any_is_hidden = (is_device_lambda<Fs> || ...);

/// Whether `F` can be called with a projected element of `R`.
template <class F, class Projection, class R>
concept takes_projected =
    any_is_hidden<F, Projection> || std::invocable<callable_for<F>&, projection_of<Projection, R>>;

/// Whether `F` can be called with an element of `A` projected by `First`, and an element of `B`
/// projected by `Second`.
template <class F, class First, class A, class Second = First, class B = A>
concept relates_projected = any_is_hidden<F, First, Second> ||
                            std::invocable<F&, projection_of<First, A>, projection_of<Second, B>>;

/// Whether `F` can be called with a projected element of `R` and a `T`, in at least one order.
template <class F, class Projection, class R, class T>
concept relates_to_value = any_is_hidden<F, Projection> ||
                           std::invocable<F&, projection_of<Projection, R>, const referred_t<T>&> ||
                           std::invocable<F&, const referred_t<T>&, projection_of<Projection, R>>;

#define DSTL_LIST(...) __VA_ARGS__
#define DSTL_MORE(...) __VA_OPT__(, ) __VA_ARGS__

// Defines one call operator twice: without an executor, and with an executor as its first argument.
#define DSTL_FORM(types, constraint, parameters, arguments)          \
  DSTL_EITHER_SIDE                                                   \
  template <DSTL_LIST types>                                         \
    requires(DSTL_LIST constraint)                                   \
  DSTL_FN auto operator()(DSTL_LIST parameters) const {              \
    return Body::run(automatic_t{}, DSTL_LIST arguments);            \
  }                                                                  \
  DSTL_EITHER_SIDE                                                   \
  template <executor Where, DSTL_LIST types>                         \
    requires(DSTL_LIST constraint)                                   \
  DSTL_FN auto operator()(Where where, DSTL_LIST parameters) const { \
    return Body::run(where, DSTL_LIST arguments);                    \
  }

// Defines the overloads that start with a range `R`, or with an iterator and a sentinel.
#define DSTL_ONE_RANGE(types, constraint, parameters, arguments)                             \
  DSTL_FORM((any_range R DSTL_MORE types), constraint, (R && range DSTL_MORE parameters),    \
            (std::forward<R>(range) DSTL_MORE arguments))                                    \
  DSTL_FORM((any_iterator I, end_for<I> S DSTL_MORE types, class R = bounds<I>), constraint, \
            (I first, S last DSTL_MORE parameters),                                          \
            (detail::between(first, last) DSTL_MORE arguments))

// Like `DSTL_ONE_RANGE`, but the overloads also take `middle`, an iterator into the range.
#define DSTL_AROUND_MIDDLE(types, constraint, parameters, arguments)                         \
  DSTL_FORM((any_range R DSTL_MORE types), constraint,                                       \
            (R && range, std::ranges::iterator_t<R&> middle DSTL_MORE parameters),           \
            (std::forward<R>(range), middle DSTL_MORE arguments))                            \
  DSTL_FORM((any_iterator I, end_for<I> S DSTL_MORE types, class R = bounds<I>), constraint, \
            (I first, I middle, S last DSTL_MORE parameters),                                \
            (detail::between(first, last), middle DSTL_MORE arguments))

// Like `DSTL_ONE_RANGE`, but the overloads start with two ranges, `A` and `B`.
#define DSTL_TWO_RANGES(types, constraint, parameters, arguments)                              \
  DSTL_FORM((any_range A, any_range B DSTL_MORE types), constraint,                            \
            (A && a, B && b DSTL_MORE parameters),                                             \
            (detail::as_it_is_now<A>(a), detail::as_it_is_now<B>(b) DSTL_MORE arguments))      \
  DSTL_FORM((any_iterator I1, end_for<I1> S1, any_iterator I2, end_for<I2> S2 DSTL_MORE types, \
             class A = bounds<I1>, class B = bounds<I2>),                                      \
            constraint, (I1 first1, S1 last1, I2 first2, S2 last2 DSTL_MORE parameters),       \
            (detail::between(first1, last1), detail::between(first2, last2) DSTL_MORE arguments))

// clang-format off
template <class Body>
struct range_alone {
  DSTL_ONE_RANGE((), (true), (), ())
};

template <class Body>
struct with_output {
  DSTL_ONE_RANGE((any_iterator O), (true), (O out), (out))
};

template <class Body>
struct with_value {
  DSTL_ONE_RANGE((class T), (true), (const T& value), (value))
};

/// Takes a range, and a generator or a random number engine.
template <class Body>
struct with_source {
  DSTL_ONE_RANGE((class G), (any_is_hidden<std::decay_t<G>> || std::invocable<G&>), (G&& source), (source))
};

template <class Body>
struct with_function {
  DSTL_ONE_RANGE((class F, class P = std::identity), (takes_projected<F, P, R>),
                 (F function, P projection = {}), (detail::through(function, projection)))
};

template <class Body>
struct with_output_and_function {
  DSTL_ONE_RANGE((any_iterator O, class F, class P = std::identity), (takes_projected<F, P, R>),
                 (O out, F function, P projection = {}), (out, detail::through(function, projection)))
};

/// Takes a range and a value to look for. The body receives a predicate that tests for the value.
template <class Body>
struct with_sought {
  DSTL_ONE_RANGE((class T, class P = std::identity), (relates_to_value<std::ranges::equal_to, P, R, T>),
                 (const T& value, P projection = {}),
                 (detail::through(detail::equal_to_value(value), projection)))
};

template <class Body, class Default>
struct with_relation {
  DSTL_ONE_RANGE((class F = Default, class P = std::identity), (relates_projected<F, P, R>),
                 (F relation = {}, P projection = {}), (detail::through(relation, projection)))
};
template <class Body>
using with_order = with_relation<Body, std::ranges::less>;
template <class Body>
using with_equality = with_relation<Body, std::ranges::equal_to>;

template <class Body>
struct with_middle_and_order {
  DSTL_AROUND_MIDDLE((class Less = std::ranges::less, class P = std::identity), (relates_projected<Less, P, R>),
                     (Less less = {}, P projection = {}), (detail::through(less, projection)))
};

template <class Body>
struct with_value_and_order {
  DSTL_ONE_RANGE((class T, class Less = std::ranges::less, class P = std::identity), (relates_to_value<Less, P, R, T>),
                 (const T& value, Less less = {}, P projection = {}),
                 (detail::marked_unless_identity<P>(value),
                  detail::through<sides::by_mark>(less, projection, std::identity{})))
};

/// Takes two ranges, for algorithms that always pass the first range's element to `equal` first.
/// The position of an operand therefore decides which projection applies.
template <class Body>
struct two_with_equality {
  DSTL_TWO_RANGES((class Equal = std::ranges::equal_to, class P1 = std::identity, class P2 = std::identity),
                  (relates_projected<Equal, P1, A, P2, B>),
                  (Equal equal = {}, P1 projection1 = {}, P2 projection2 = {}),
                  (detail::through<sides::by_position>(equal, projection1, projection2)))
};

/// Takes two ranges, for algorithms that may pass elements to `relation` in either order. The body
/// receives the projections separately.
template <class Body, class Default = std::ranges::less>
struct two_with_relation {
  DSTL_TWO_RANGES((class F = Default, class P1 = std::identity, class P2 = std::identity),
                  (relates_projected<F, P1, A, P2, B>),
                  (F relation = {}, P1 projection1 = {}, P2 projection2 = {}),
                  (relation, projection1, projection2))
};

template <class Body>
struct two_with_output_and_order {
  DSTL_TWO_RANGES((any_iterator O, class Less = std::ranges::less, class P1 = std::identity, class P2 = std::identity),
                  (relates_projected<Less, P1, A, P2, B>),
                  (O out, Less less = {}, P1 projection1 = {}, P2 projection2 = {}),
                  (less, projection1, projection2, out))
};

// Each list below belongs to the algorithm that it is named after. Some also serve a closely
// related algorithm, as `as_fill_n` serves `generate_n`.

/// Has no overload for an iterator and a sentinel, because `min` treats two iterators as two values
/// to compare.
template <class Body>
struct as_min {
  DSTL_FORM((any_range R, class Less = std::ranges::less, class P = std::identity), (relates_projected<Less, P, R>),
            (R&& range, Less less = {}, P projection = {}), (std::forward<R>(range), detail::through(less, projection)))
};

template <class Body>
struct as_for_each_n {
  DSTL_FORM((multi_pass I, class F, class P = std::identity), (takes_projected<F, P, bounds<I>>),
            (I first, std::iter_difference_t<I> n, F function, P projection = {}),
            (bounds<I>{first, detail::advanced(first, larger(n, 0))}, detail::through(function, projection)))
};

template <class Body>
struct as_copy_n {
  DSTL_FORM((multi_pass I, any_iterator O), (true), (I first, std::iter_difference_t<I> n, O out),
            (bounds<I>{first, detail::advanced(first, larger(n, 0))}, out))
};

template <class Body>
struct as_fill_n {
  DSTL_FORM((any_iterator O, class T), (true), (O out, index n, const T& value), (out, n, value))
};

template <class Body>
struct as_search_n {
  DSTL_ONE_RANGE((class T, class Equal = std::ranges::equal_to, class P = std::identity), (relates_to_value<Equal, P, R, T>),
                 (index count, const T& value, Equal equal = {}, P projection = {}),
                 (count, value, detail::through<sides::by_position>(equal, projection, std::identity{})))
};

template <class Body>
struct as_swap_ranges {
  DSTL_TWO_RANGES((), (true), (), ())
};

template <class Body>
struct as_binary_transform {
  DSTL_TWO_RANGES((any_iterator O, class F, class P1 = std::identity, class P2 = std::identity),
                  (relates_projected<F, P1, A, P2, B>),
                  (O out, F function, P1 projection1 = {}, P2 projection2 = {}),
                  (out, detail::through<sides::by_position>(function, projection1, projection2)))
};

template <class Body>
struct as_replace {
  DSTL_ONE_RANGE((class T, class U, class P = std::identity), (relates_to_value<std::ranges::equal_to, P, R, T>),
                 (const T& old_value, const U& new_value, P projection = {}),
                 (detail::through(detail::equal_to_value(old_value), projection), new_value))
};

template <class Body>
struct as_replace_if {
  DSTL_ONE_RANGE((class F, class T, class P = std::identity), (takes_projected<F, P, R>),
                 (F predicate, const T& new_value, P projection = {}),
                 (detail::through(predicate, projection), new_value))
};

template <class Body>
struct as_replace_copy {
  DSTL_ONE_RANGE((any_iterator O, class T, class U, class P = std::identity), (relates_to_value<std::ranges::equal_to, P, R, T>),
                 (O out, const T& old_value, const U& new_value, P projection = {}),
                 (out, detail::through(detail::equal_to_value(old_value), projection), new_value))
};

template <class Body>
struct as_replace_copy_if {
  DSTL_ONE_RANGE((any_iterator O, class F, class T, class P = std::identity), (takes_projected<F, P, R>),
                 (O out, F predicate, const T& new_value, P projection = {}),
                 (out, detail::through(predicate, projection), new_value))
};

template <class Body>
struct as_remove_copy {
  DSTL_ONE_RANGE((any_iterator O, class T, class P = std::identity), (relates_to_value<std::ranges::equal_to, P, R, T>),
                 (O out, const T& value, P projection = {}),
                 (out, detail::through(detail::equal_to_value(value), projection)))
};

template <class Body>
struct as_unique_copy {
  DSTL_ONE_RANGE((any_iterator O, class Equal = std::ranges::equal_to, class P = std::identity), (relates_projected<Equal, P, R>),
                 (O out, Equal equal = {}, P projection = {}), (out, detail::through(equal, projection)))
};

template <class Body>
struct as_rotate {
  DSTL_AROUND_MIDDLE((), (true), (), ())
};

template <class Body>
struct as_rotate_copy {
  DSTL_AROUND_MIDDLE((any_iterator O), (true), (O out), (out))
};

template <class Body>
struct as_sample {
  DSTL_ONE_RANGE((any_iterator O, class G), (std::invocable<G&>), (O out, index n, G&& engine), (out, n, engine))
};

template <class Body>
struct as_partition_copy {
  DSTL_ONE_RANGE((any_iterator O1, any_iterator O2, class F, class P = std::identity), (takes_projected<F, P, R>),
                 (O1 matching, O2 others, F predicate, P projection = {}),
                 (matching, others, detail::through(predicate, projection)))
};
// clang-format on

#undef DSTL_TWO_RANGES
#undef DSTL_AROUND_MIDDLE
#undef DSTL_ONE_RANGE
#undef DSTL_FORM
#undef DSTL_MORE
#undef DSTL_LIST

}  // namespace dstl::detail
