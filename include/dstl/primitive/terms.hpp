// Helpers for adding up terms of one type into a total of another type.
//
// dstl's own operators add in the type of the total. A user's operator may treat a term and a total
// differently, so it must receive each unconverted. A thread's partial result then starts as a
// single term, and becomes a total at its first addition.
#pragma once

#include <dstl/utility/memberwise.hpp>

namespace dstl::detail {

/// A partial result, which is either a single term or a total.
template <class T, class Term>
struct total_or_term {
  slot<T> total = slot<T>::blank();
  slot<Term> term = slot<Term>::blank();
  bool is_term = false;

  DSTL_FN total_or_term(const Term& lone) : term(lone), is_term(true) {}
  DSTL_FN total_or_term(std::in_place_t /*tag*/, const T& sum) : total(sum) {}
  /// Every final result includes the initial value, so it is always a total.
  DSTL_FN operator T() const { return total.value; }
};

/// Applies `op` to two `total_or_term`s, converting a term only where that is needed.
template <class T, class Term, class Op>
struct join_terms {
  using either = total_or_term<T, Term>;
  Op op;

  DSTL_FN either operator()(either a, either b) {
    if (!a.is_term)
      return {std::in_place_t{},
              b.is_term ? join(a.total.value, b.term.value) : join(a.total.value, b.total.value)};
    return {std::in_place_t{},
            b.is_term ? join(a.term.value, b.term.value) : join(a.term.value, b.total.value)};
  }

 private:
  /// Whether `Op` can take these operands unconverted. A term on the left is converted if the
  /// result would otherwise be narrower than a total, as with a generic `a + b`.
  template <class A, class B>
  static constexpr bool takes = requires(Op& f, A& a, B& b, T& total) {
    f(a, b);
    requires std::is_same_v<A, T> || std::is_same_v<decltype(f(a, b)), decltype(f(total, total))> ||
                 !std::is_constructible_v<T, Term&>;
  };

  template <class A, class B>
  DSTL_FN T join(A a, B b) {
    if constexpr (takes<A, B> || (std::is_same_v<A, T> && std::is_same_v<B, T>)) {
      return detail::convert<T>(op(a, b));
    } else if constexpr (std::is_same_v<A, T>) {
      return join(a, detail::convert<T>(b));
    } else {
      return join(detail::convert<T>(a), b);
    }
  }
};

/// Whether a call of `Op` would convert both operands to `T` anyway.
template <class Op, class T>
concept takes_totals =
    from_library<Op> || (!is_device_lambda<typename innermost<Op>::type> && requires {
      requires std::is_same_v<parameters_of<Op>, type_list<T, T>> ||
                   std::is_same_v<parameters_of<Op>, type_list<const T&, const T&>>;
    });

/// Converts both operands to `T` before it applies `op`.
template <class T, class Op>
struct in_type_of_total : library_function {
  Op op;
  template <class A, class B>
  DSTL_FN T operator()(const A& a, const B& b) const {
    return detail::convert<T>(op(detail::convert<T>(a), detail::convert<T>(b)));
  }
};

/// Says how to carry a total of type `T` to which `Op` adds `Term`s. The total is held as a
/// `total`, starts as `start(initial)` and is combined with `join(op)`.
template <class T, class Term, class Op>
struct adding {
  using total = T;
  DSTL_FN static const T& start(const T& initial) { return initial; }
  DSTL_EITHER_SIDE
  DSTL_FN static auto join(const Op& op) {
    // If a term were added unconverted, the result could depend on how the terms are grouped.
    if constexpr (number<T> && number<Term> && !std::is_same_v<T, Term> && from_library<Op> &&
                  !can_regroup<Op, T, Term>) {
      return in_type_of_total<T, Op>{{}, op};
    } else {
      return op;
    }
  }
};

/// The transparent form of a sum or product of `T`s, for use with a total of another type.
template <class Op, class T>
using in_any_type = std::conditional_t<is_function<Op, plus, T>, plus<>, multiplies<>>;

/// Sums and products of 16-bit floats are carried as `float`s, and rounded when they are written.
template <class Op, class T>
concept totals_in_float =
    half_precision<T> && (is_function<Op, plus, T> || is_function<Op, multiplies, T>);

template <class T, number Term, class Op>
  requires totals_in_float<Op, T>
struct adding<T, Term, Op> {
  using total = float;
  DSTL_FN static in_any_type<Op, T> join(const Op& /*op*/) { return {}; }
  DSTL_FN static float start(const T& initial) { return detail::widened(initial); }
};

/// The type of the total in an algorithm that `std::` does not have: the wider of the term type and
/// the output type. If either is not a number, the result is `A`. With `memberwise`, each member is
/// widened.
template <class Op, class A, class B>
struct wide_total_of
    : std::conditional<is_function<Op, plus, void> || is_function<Op, multiplies, void>,
                       widened_t<wider_t<A, B>>, wider_t<A, B>> {};
template <class... Ops, template <class...> class Whole, class... As, class... Bs>
  requires(sizeof...(Ops) == sizeof...(As) && sizeof...(As) == sizeof...(Bs))
struct wide_total_of<memberwise_function<Ops...>, Whole<As...>, Whole<Bs...>>
    : std::type_identity<Whole<typename wide_total_of<Ops, As, Bs>::type...>> {};

template <class Op, class A, class B>
using wide_total = typename wide_total_of<Op, A, B>::type;

/// Returns `initial` as the first total of such an algorithm. For dstl's own operators it is
/// widened, so that a literal `0` does not make a sum of `float`s or `long`s an `int`. A user's
/// operator receives it unchanged.
DSTL_EITHER_SIDE
template <class Op, class Term, class Out, class T>
DSTL_FN auto widened_initial(const T& initial) {
  if constexpr (from_library<Op> && number<T> && number<Term>) {
    using total = wide_total<Op, Term, Out>;
    constexpr bool adds_range = floating<T> || (!floating<total> && sizeof(T) > sizeof(total));
    return detail::convert<std::conditional_t<adds_range, wide_total<Op, total, T>, total>>(
        initial);
  } else {
    return initial;
  }
}

/// Whether a left fold is totalled in `double`. A fold of narrower floats is regrouped to run in
/// parallel, and the extra precision means that the grouping seldom affects the result.
template <class Op, class T, class Term>
concept folds_in_double = can_regroup<Op, T, Term> && floating<T> && sizeof(T) < sizeof(double);

/// Returns the function that a dot product applies to each pair of elements. Two 16-bit floats are
/// multiplied as `float`s.
DSTL_EITHER_SIDE
template <class A, class B, class F>
DSTL_FN auto product_for([[maybe_unused]] const F& f) {
  if constexpr (are_one_half<A, B> && is_function<F, multiplies, void>) {
    return in_type_of_total<float, multiplies<>>{};
  } else {
    return f;
  }
}

/// Carries the total as a `total_or_term` for a user's operator. Larger types are excluded, because
/// they would exceed the limit on the size of a reduction's state.
template <class T, storable Term, class Op>
  requires(!std::is_same_v<T, Term> && !takes_totals<Op, T> && !totals_in_float<Op, T> &&
           sizeof(T) + sizeof(Term) <= 1000)
struct adding<T, Term, Op> {
  using total = total_or_term<T, Term>;
  DSTL_EITHER_SIDE
  DSTL_FN static join_terms<T, Term, Op> join(const Op& op) { return {op}; }
  DSTL_FN static total start(const T& initial) { return {std::in_place_t{}, initial}; }
};

}  // namespace dstl::detail
