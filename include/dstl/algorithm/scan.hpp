// Scans (running totals) and adjacent differences. The output may be the same range as the input.
#pragma once

#include <numeric>

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/transform_output_iterator.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/map_adjacent.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/terms.hpp>
#include <dstl/utility/compensated_sum.hpp>

namespace dstl {
namespace detail {

/// Returns the start of an inclusive scan. The scan starts from `initial` if the caller passed one,
/// and otherwise from the first element, converted to `Default`.
template <class Default, class T>
DSTL_FN auto inclusive_from([[maybe_unused]] const T& initial) {
  if constexpr (std::is_same_v<T, absent>) {
    return scan_start<Default>{};
  } else {
    return scan_start<T, scan_kind::inclusive_from>{initial};
  }
}

/// Returns the operator and the start for a scan of `Term`s into `Out`s. If a user's operator takes
/// terms and totals of different types, a parallel scan carries a `total_or_term` (see
/// primitive/terms.hpp). A single thread does not need that, because it always adds a term to a
/// total. Nor does a scan with no initial value, because its total has the type of the terms.
DSTL_EITHER_SIDE
template <class Term, class Out, class Executor, class Op, class T, scan_kind Kind>
DSTL_FN auto scan_plan(Executor /*executor*/, const Op& op, const scan_start<T, Kind>& start) {
  using how = adding<T, Term, Op>;
  using total = typename how::total;
  if constexpr (std::is_same_v<total, T>) {
    return pair(how::join(op), start);
  } else if constexpr (!totals_in_float<Op, T> &&
                       (one_thread<Executor> || Kind == scan_kind::inclusive ||
                        !std::is_convertible_v<total, Out>)) {
    return pair(op, start);
  } else {
    return pair(how::join(op), scan_start<total, Kind>{how::start(start.initial.value)});
  }
}

DSTL_BODY auto scan_to(auto executor, extent auto length, auto in, auto& out, auto op, auto start) {
  const auto n = detail::within(executor, length, out.size());
  const auto plan =
      scan_plan<value_of<decltype(in)>, element_of<decltype(out)>>(executor, op, start);
  detail::scan(executor, n, in, out.open(n), plan.first, plan.second);
  return out.close(n);
}

/// Returns an iterator over `f(in[i])`. If the host cannot see the result type of `f`, as with a
/// `__device__` lambda, each result is converted to `T`, the type of the scan's total.
template <class T, scan_kind Kind, class In, class F>
DSTL_FN auto terms_for(const scan_start<T, Kind>& /*start*/, const In& in, const F& f) {
  using term =
      typename visible_result<T, F, std::add_lvalue_reference_t<std::iter_reference_t<In>>>::type;
  return detail::transformed(in, returning<std::conditional_t<storable<term>, term, T>, F>{f});
}

struct inclusive_scan_definition
    : never_waits<
          signature<takes::input, takes::in_step<takes::output>, takes::sum, takes::initial>> {
  DSTL_STANDARD(inclusive_scan)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto op,
                            const auto& initial) {
    return scan_to(executor, in.size(), in.begin(), out, op,
                   inclusive_from<element_of<decltype(in)>>(initial));
  }
};

struct exclusive_scan_definition
    : never_waits<
          signature<takes::input, takes::in_step<takes::output>, takes::value, takes::sum>> {
  DSTL_STANDARD(exclusive_scan)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out,
                            const auto& initial, auto op) {
    return scan_to(executor, in.size(), in.begin(), out, op, exclusive_from(initial));
  }
};

struct transform_inclusive_scan_definition
    : never_waits<signature<takes::input, takes::in_step<takes::output>, takes::function,
                            takes::unary, takes::initial>> {
  DSTL_STANDARD(transform_inclusive_scan)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto op, auto f,
                            const auto& initial) {
    using term = typename visible_result<element_of<decltype(out)>, decltype(f),
                                         element_of<decltype(in)>&>::type;
    const auto start = inclusive_from<term>(initial);
    return scan_to(executor, in.size(), terms_for(start, in.begin(), f), out, op, start);
  }
};

struct transform_exclusive_scan_definition
    : never_waits<signature<takes::input, takes::in_step<takes::output>, takes::value,
                            takes::function, takes::unary>> {
  DSTL_STANDARD(transform_exclusive_scan)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out,
                            const auto& initial, auto op, auto f) {
    const auto start = exclusive_from(initial);
    return scan_to(executor, in.size(), terms_for(start, in.begin(), f), out, op, start);
  }
};

/// Runs a whole scan on one thread, for an operator that cannot be regrouped.
template <class Size, class In, class Out, class Op>
struct scan_in_one_thread {
  Size n;
  In in;
  Out out;
  Op op;

  DSTL_FN void operator()(index /*only*/) const {
    scan(thread_executor{}, detail::settled(n), in, out, op, scan_start<value_of<In>>{});
  }
};

struct partial_sum_definition
    : never_waits<signature<takes::input, takes::in_step<takes::output>, takes::sum>> {
  DSTL_STANDARD(partial_sum)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto op) {
    using element = element_of<decltype(in)>;
    if constexpr (folds_in_double<decltype(op), element, element>) {
      return scan_to(executor, in.size(), in.begin(), out, in_any_type<decltype(op), element>{},
                     scan_start<double>{});
    } else if constexpr (std::is_same_v<element, double> &&
                         is_function<decltype(op), plus, double>) {
      const auto n = detail::within(executor, in.size(), out.size());
      const auto terms = detail::transformed(in.begin(), returning<compensated_sum>{});
      const scan_start<compensated_sum> start;
      if constexpr (std::is_same_v<decltype(out.open(n)), double*>) {  // Allows vector stores.
        detail::scan(executor, n, terms, out.open(n), plus<>{}, start);
      } else {
        const transform_output_iterator to(out.open(n), returning<double>{});
        detail::scan(executor, n, terms, to, plus<>{}, start);
      }
      return out.close(n);
    } else if constexpr (can_regroup<decltype(op), element, element> ||
                         picks_extreme<decltype(op), element, element>) {
      return inclusive_scan_definition::run(executor, in, out, op, absent{});
    } else {
      const auto n = detail::within(executor, in.size(), out.size());
      using task = scan_in_one_thread<decltype(in.size()), decltype(in.begin()),
                                      decltype(out.open(n)), decltype(op)>;
      detail::for_each_index(executor, 1, task{n, in.begin(), out.open(n), op});
      return out.close(n);
    }
  }
};

/// Calls `op` as `std::adjacent_difference` does: on copies of both elements, with the earlier one
/// passed as an rvalue if `op` accepts that.
template <class T, class Op>
struct with_previous {
  Op op;
  DSTL_FN auto operator()(T current, T previous) {
    if constexpr (std::is_invocable_v<Op&, T&, T>) {
      return op(current, static_cast<T&&>(previous));
    } else {
      return op(current, previous);
    }
  }
};

struct adjacent_difference_definition
    : never_waits<signature<takes::input, takes::in_step<takes::output>, takes::difference>> {
  DSTL_STANDARD(adjacent_difference)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto op) {
    const auto n = detail::within(executor, in.size(), out.size());
    map_adjacent(executor, n, in.begin(), out.open(n),
                 with_previous<element_of<decltype(in)>, decltype(op)>{op});
    return out.close(n);
  }
};

}  // namespace detail

/// `inclusive_scan([executor,] in, out[, op[, initial]]) -> output iterator`
///
/// Writes to `out[i]` the total of the elements up to and including `in[i]`. `op` must be
/// associative, but need not be commutative. Repeating a call on the same GPU produces a
/// bit-identical result. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu scan
DSTL_CONSTANT detail::algorithm<detail::inclusive_scan_definition> inclusive_scan{};

/// `exclusive_scan([executor,] in, out, initial[, op]) -> output iterator`
///
/// Like `inclusive_scan`, but `out[i]` is the total of `initial` and the elements before `in[i]`.
///
/// @snippet doc/algorithms.cu scan
DSTL_CONSTANT detail::algorithm<detail::exclusive_scan_definition> exclusive_scan{};

/// `transform_inclusive_scan([executor,] in, out, op, f[, initial]) -> output iterator`
///
/// Like `inclusive_scan`, but first applies `f` to each element, in the same pass.
///
/// @snippet doc/algorithms.cu transform_scan
DSTL_CONSTANT detail::algorithm<detail::transform_inclusive_scan_definition>
    transform_inclusive_scan{};

/// `transform_exclusive_scan([executor,] in, out, initial, op, f) -> output iterator`
///
/// Like `exclusive_scan`, but first applies `f` to each element, in the same pass.
///
/// @snippet doc/algorithms.cu transform_scan
DSTL_CONSTANT detail::algorithm<detail::transform_exclusive_scan_definition>
    transform_exclusive_scan{};

/// `partial_sum([executor,] in, out[, op]) -> output iterator`
///
/// Writes running totals that are grouped strictly from left to right. The call therefore runs in
/// parallel only in the same cases as `accumulate`, so prefer `inclusive_scan`.
///
/// @snippet doc/algorithms.cu partial_sum
DSTL_CONSTANT detail::algorithm<detail::partial_sum_definition> partial_sum{};

/// `adjacent_difference([executor,] in, out[, op]) -> output iterator`
///
/// Copies the first element, and writes `op(in[i], in[i - 1])` to each later `out[i]`. The default
/// `op` subtracts. The call makes one pass, and needs a little scratch memory if it works in place.
///
/// @snippet doc/algorithms.cu partial_sum
DSTL_CONSTANT detail::algorithm<detail::adjacent_difference_definition> adjacent_difference{};

}  // namespace dstl
