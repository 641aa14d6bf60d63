// Algorithms that combine a range into one value.
#pragma once

#include <numeric>

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/in_turn.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl {
namespace detail {

/// The type with which an element of `I` is passed to a user's function.
template <class I>
using operand_of = std::add_lvalue_reference_t<std::iter_reference_t<I>>;

/// A reduction that combines the values `function(elements...)` into a `T` with `op`, and finally
/// combines `initial` with that total. A sum of numbers starts at zero. Any other total starts
/// empty, because `op` has no known identity.
template <class T, class Op, class F>
struct operator_reduction {
  using state = maybe<T>;
  using wrapped_function = F;
  static constexpr bool starts_at_zero = std::is_arithmetic_v<T> && is_function<Op, plus, T>;
  static constexpr reduction_hooks hooks{.finish = true, .sum_in = starts_at_zero};
  T initial;
  Op op;
  F function;

  [[nodiscard]] DSTL_FN state start() const {
    if constexpr (starts_at_zero) {
      return {detail::convert<T>(-0.0), true};  // Starting at +0.0 would turn -0.0 into +0.0.
    } else {
      return {initial, false};
    }
  }
  template <class... Elements>
  DSTL_FN void add(state& total, index /*position*/, Elements&&... elements) {
    if (starts_at_zero || total.present) {
      assign(total.held.value, op(total.held.value, function(elements...)));
    } else {
      total = {detail::convert<T>(function(elements...)), true};
    }
  }
  DSTL_FN state merge(const state& a, const state& b) {
    if (!starts_at_zero && !(a.present && b.present)) return a.present ? a : b;
    return {detail::convert<T>(op(a.held.value, b.held.value)), true};
  }
  DSTL_FN static T& sum_in(state& total) { return total.held.value; }
  DSTL_FN void finish(state& total) { total = merge({initial, true}, total); }
};

/// Returns the `operator_reduction` of `f` over the elements of `In...`. Its total may have another
/// type than `T`, but converts to `T`.
DSTL_EITHER_SIDE
template <class... In, class T, class Op, class F>
DSTL_FN auto reduction_of(const T& initial, const Op& op, const F& f) {
  using term = typename visible_result<T, F, operand_of<In>...>::type;
  if constexpr (is_proxy<term> && !std::is_same_v<term, T>) {
    // A term may be kept for later, so it must not refer to a zip's elements.
    return detail::reduction_of<In...>(initial, op, returning<referred_t<term>, F>{f});
  } else {
    using how = adding<T, term, Op>;
    return operator_reduction<typename how::total, decltype(how::join(op)), F>{how::start(initial),
                                                                               how::join(op), f};
  }
}

/// Combines `initial` and the `n` values `f(in[i]...)` with `op`, in any order.
DSTL_EITHER_SIDE
template <class T, class Op, class F, class... In>
DSTL_FN T reduce_elements(auto executor, index n, const T& initial, Op op, F f, In... in) {
  if (n == 0) return initial;
  return detail::convert<T>(
      detail::reduce(executor, n, detail::reduction_of<In...>(initial, op, f), in...).held.value);
}

/// Returns `initial`, or `Default{}` if the caller left the initial value out.
DSTL_EITHER_SIDE
template <class Default, class T>
DSTL_FN auto initial_or([[maybe_unused]] const T& initial) {
  if constexpr (std::is_same_v<T, absent>) {
    return Default{};
  } else {
    return initial;
  }
}

struct reduce_definition : signature<takes::input, takes::initial, takes::sum> {
  DSTL_STANDARD(reduce)
  DSTL_BODY static auto run(auto executor, sequence auto& in, const auto& initial, auto op) {
    return reduce_elements(executor, in.size(), initial_or<element_of<decltype(in)>>(initial), op,
                           identity{}, in.begin());
  }
};

struct transform_reduce_definition
    : overloads<form<takes::input, takes::value, takes::function, takes::unary>,
                form<takes::input, takes::input_along, takes::value, takes::sum, takes::product>> {
  DSTL_STANDARD(transform_reduce)
  DSTL_BODY static auto run(auto executor, sequence auto& in, const auto& initial, auto op,
                            auto f) {
    return reduce_elements(executor, in.size(), initial, op, f, in.begin());
  }
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, const auto& initial,
                            auto op, auto f) {
    return reduce_elements(executor, a.size(), initial, op,
                           product_for<element_of<decltype(a)>, element_of<decltype(b)>>(f),
                           a.begin(), b.open(a.size()));
  }
};

template <class T, class Out>
struct store_total {
  Out out;

  template <class Total>
  DSTL_FN void operator()(const maybe<Total>& total) const {
    assign(*out, detail::convert<T>(total.held.value));
  }
};

struct transform_reduce_into_definition
    : extension<never_waits<overlap_safe<
          overloads<form<takes::input, takes::output, takes::value, takes::function, takes::unary>,
                    form<takes::input, takes::input_along, takes::output, takes::value, takes::sum,
                         takes::product>>>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out,
                            const auto& initial, auto op, auto f) {
    return into(executor, in.size(), out, initial, op, f, in.begin());
  }
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, sequence auto& out,
                            const auto& initial, auto op, auto f) {
    const auto n = detail::within(executor, a.size(), b.size());
    return into(executor, n, out, initial, op,
                product_for<element_of<decltype(a)>, element_of<decltype(b)>>(f), a.begin(),
                b.open(n));
  }

 private:
  DSTL_EITHER_SIDE
  template <class T, class Op, class F>
  DSTL_FN static auto into(auto executor, extent auto n, auto& out, const T& given, Op op, F f,
                           auto... in) {
    using term = typename visible_result<T, F, operand_of<decltype(in)>...>::type;
    auto initial = widened_initial<Op, term, element_of<decltype(out)>>(given);
    detail::reduce_into(executor, n, detail::reduction_of<decltype(in)...>(initial, op, f),
                        store_total<decltype(initial), decltype(out.open(1))>{out.open(1)}, in...);
    return out.close(1);
  }
};

struct reduce_into_definition
    : extension<never_waits<
          overlap_safe<signature<takes::input, takes::output, takes::initial, takes::sum>>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out,
                            const auto& initial, auto op) {
    return transform_reduce_into_definition::run(
        executor, in, out, initial_or<element_of<decltype(out)>>(initial), op, identity{});
  }
};

/// Folds the inputs strictly from left to right, on one thread.
template <class Executor, class T, class Op, class F, class... In>
struct left_fold {
  index n;
  T total;
  Op op;
  F function;
  tuple<In...> inputs;

  DSTL_FN T operator()() {
    const auto add = [&]<class... Elements>(Elements&&... elements) {
      assign(total, fold_step(op, total, function(static_cast<Elements&&>(elements)...)));
    };
    with_members(inputs,
                 [&](auto&... in) { detail::for_each_in_turn<Executor, true>(n, add, in...); });
    return total;
  }
};

struct is_zero : library_function {
  template <floating T>
  DSTL_FN bool operator()(const T& value) const {
    return detail::widened(value) == 0;
  }
  DSTL_FN bool operator()(std::integral auto value) const { return value == 0; }
};

template <class T, class In>
struct read_as {
  In in;
  DSTL_FN T operator()() const { return detail::convert<T>(static_cast<value_of<In>>(*in)); }
};

/// Returns the left-to-right fold by `minimum` or `maximum`, computed in parallel.
DSTL_EITHER_SIDE
template <class T, class Op, class In>
DSTL_FN T fold_extreme(auto executor, index n, const T& initial, Op op, In in) {
  const T best = reduce_elements(executor, n, initial, op, returning<T>{}, in);
  if constexpr (floating<T>) {
    // The fold keeps the first of two zeros, and the reduction may have kept either.
    if (is_zero{}(best) && !is_zero{}(initial))
      return evaluate<T>(executor, read_as<T, In>{in + find_first(executor, n, is_zero{}, in)});
  }
  return best;
}

/// Returns the left-to-right fold of terms of type `Term`. The fold runs in parallel if `op` allows
/// the terms to be regrouped, and on one thread otherwise.
DSTL_EITHER_SIDE
template <class Term, class T, class Op, class F, class... In>
DSTL_FN T fold_left(auto executor, index n, const T& initial, Op op, F f, In... in) {
  if constexpr (folds_in_double<Op, T, Term>) {
    return detail::convert<T>(detail::fold_left<Term>(executor, n, detail::convert<double>(initial),
                                                      in_any_type<Op, T>{}, f, in...));
  } else if constexpr (can_regroup<Op, T, Term> && !one_thread<decltype(executor)>) {
    return reduce_elements(executor, n, initial, op, f, in...);
  } else if constexpr (picks_extreme<Op, T, Term> && std::is_same_v<F, forwarding> &&
                       !one_thread<decltype(executor)>) {
    return detail::fold_extreme(executor, n, initial, op, in...);
  } else {
    return evaluate<T>(executor,
                       left_fold<decltype(executor), T, Op, F, In...>{n, initial, op, f, {in...}});
  }
}

struct accumulate_definition : signature<takes::input, takes::value, takes::sum> {
  DSTL_STANDARD(accumulate)
  DSTL_BODY static auto run(auto executor, sequence auto& in, const auto& initial, auto op) {
    return fold_left<element_of<decltype(in)>>(executor, in.size(), initial, op, forwarding{},
                                               in.begin());
  }
};

struct inner_product_definition
    : signature<takes::input, takes::input_along, takes::value, takes::sum, takes::product> {
  DSTL_STANDARD(inner_product)
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, const auto& initial,
                            auto op, auto f) {
    using term = typename visible_result<void, decltype(f), element_of<decltype(a)>&,
                                         element_of<decltype(b)>&>::type;
    return fold_left<term>(executor, a.size(), initial, op,
                           product_for<element_of<decltype(a)>, element_of<decltype(b)>>(f),
                           a.begin(), b.open(a.size()));
  }
};

}  // namespace detail

/// `reduce([executor,] range[, initial[, op]]) -> T`
///
/// Combines `initial` and the elements with `op`, in any order and grouping. The result has the
/// type of `initial`. Repeating a call on the same GPU produces a bit-identical result. The call
/// makes one pass and needs no scratch memory. Even with `dstl::on`, the host waits for the result.
///
/// @snippet doc/algorithms.cu reduce
DSTL_CONSTANT detail::algorithm<detail::reduce_definition> reduce{};

/// `transform_reduce([executor,] range, initial, op, f) -> T` and
/// `transform_reduce([executor,] a, b, initial[, op, f]) -> T`
///
/// Like `reduce`, but first applies `f` to each element, or to each pair of elements, in the same
/// pass. With two ranges and no functions, the result is the dot product.
///
/// @snippet doc/algorithms.cu reduce
DSTL_CONSTANT detail::algorithm<detail::transform_reduce_definition> transform_reduce{};

/// `reduce_into([executor,] range, out[, initial[, op]]) -> output iterator`
///
/// Like `reduce`, but writes the result to `out[0]`, so that the host does not have to wait when
/// the call uses `dstl::on`. `initial` defaults to zero of the output's type.
///
/// @snippet doc/algorithms.cu reduce_into
DSTL_CONSTANT detail::algorithm<detail::reduce_into_definition> reduce_into{};

/// `transform_reduce_into([executor,] range, out, initial, op, f) -> output iterator` and
/// `transform_reduce_into([executor,] a, b, out, initial[, op, f]) -> output iterator`
///
/// Like `transform_reduce`, but writes the result to `out[0]`.
///
/// @snippet doc/algorithms.cu reduce_into
DSTL_CONSTANT detail::algorithm<detail::transform_reduce_into_definition> transform_reduce_into{};

/// `accumulate([executor,] range, initial[, op]) -> T`
///
/// Folds the elements into `initial` strictly from left to right. The fold runs in parallel for
/// `plus`, `multiplies`, `minimum`, `maximum` and the bitwise function objects on numbers. Any
/// other fold runs on one thread, so prefer `reduce`.
///
/// @snippet doc/algorithms.cu accumulate
DSTL_CONSTANT detail::algorithm<detail::accumulate_definition> accumulate{};

/// `inner_product([executor,] a, b, initial[, op, f]) -> T`
///
/// Folds the values `f(a[i], b[i])` into `initial` strictly from left to right. By default the
/// result is the dot product. The fold runs in parallel in the same cases as `accumulate`.
///
/// @snippet doc/algorithms.cu accumulate
DSTL_CONSTANT detail::algorithm<detail::inner_product_definition> inner_product{};

}  // namespace dstl
