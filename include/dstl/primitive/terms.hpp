// Adding up terms of one type into a total of another.
//
// dstl's own operators add in the total's type. A user's operator may treat a term and a total
// differently, so it gets each as it is. A thread's part then starts as a lone term.
#pragma once

#include <dstl/utility/functional.hpp>

namespace dstl::detail {

template <class T, class Term>
struct total_or_term {
  slot<T> total = slot<T>::blank();
  slot<Term> term = slot<Term>::blank();
  bool is_term = false;

  DSTL_FN total_or_term(const Term& lone) : term(lone), is_term(true) {}
  DSTL_FN total_or_term(std::in_place_t /*tag*/, const T& sum) : total(sum) {}
  /// Every result includes the initial value, so it is a total.
  DSTL_FN operator T() const { return total.value; }
};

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
  /// A term on the left is converted if the result would be narrower, as with a generic `a + b`.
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

template <class T, class Op>
struct in_type_of_total : library_function {
  Op op;
  template <class A, class B>
  DSTL_FN T operator()(const A& a, const B& b) const {
    return detail::convert<T>(op(detail::convert<T>(a), detail::convert<T>(b)));
  }
};

/// How to carry a `T` that `Op` adds `Term`s to: as a `total`, with the operator `join(op)`.
template <class T, class Term, class Op>
struct adding {
  using total = T;
  DSTL_FN static const T& start(const T& initial) { return initial; }
  DSTL_EITHER_SIDE
  DSTL_FN static auto join(const Op& op) {
    // A term that joined unconverted could make the result depend on the grouping.
    if constexpr (number<T> && number<Term> && !std::is_same_v<T, Term> && from_library<Op> &&
                  !can_regroup<Op, T, Term>) {
      return in_type_of_total<T, Op>{{}, op};
    } else {
      return op;
    }
  }
};

/// A sum or a product of `T`s, for a total of another type.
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

/// The type of a total in a call that `std::` lacks: the wider of its terms' and its output's. If
/// either is not a number, it is `A`.
template <class Op, class A, class B>
using wide_total =
    std::conditional_t<is_function<Op, plus, void> || is_function<Op, multiplies, void>,
                       widened_t<wider_t<A, B>>, wider_t<A, B>>;

/// `initial` as the first total of such a call. dstl's own operators widen it, so that a literal
/// `0` does not make a sum of `float`s or `long`s an `int`. A user's operator gets it as it is.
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

/// A left fold of narrow floats is regrouped to run in parallel, so it totals in `double`. The
/// grouping then seldom shows in the result.
template <class Op, class T, class Term>
concept folds_in_double = can_regroup<Op, T, Term> && floating<T> && sizeof(T) < sizeof(double);

/// The function of two ranges' elements in a dot product. Two 16-bit floats multiply as `float`s.
DSTL_EITHER_SIDE
template <class A, class B, class F>
DSTL_FN auto product_for([[maybe_unused]] const F& f) {
  if constexpr (are_one_half<A, B> && is_function<F, multiplies, void>) {
    return in_type_of_total<float, multiplies<>>{};
  } else {
    return f;
  }
}

/// Larger ones would pass the limit on a reduction's state.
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
