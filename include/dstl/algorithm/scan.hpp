// Running totals and differences. The output may be the input.
#pragma once

#include <numeric>

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/map_adjacent.hpp>
#include <dstl/execution/scan.hpp>

namespace dstl {
namespace detail {

/// Starts from `initial` if there is one, and else from the first element, as a `Default`.
template <class Default, class T>
DSTL_FN auto inclusive_from([[maybe_unused]] const T& initial) {
  if constexpr (std::is_same_v<T, absent>) {
    return scan_start<Default>{};
  } else {
    return scan_start<T, scan_kind::inclusive_from>{initial};
  }
}

DSTL_BODY auto scan_to(auto executor, index n, auto in, auto& out, auto op, auto start) {
  scan(executor, n, in, out.open(n), op, start);
  return out.close(n);
}

/// `f` of each element, as the type of a scan's total.
template <class T, scan_kind Kind, class In, class F>
DSTL_FN auto terms_for(const scan_start<T, Kind>& /*start*/, const In& in, const F& f) {
  return transformed(in, returning<T, F>{f});
}

struct inclusive_scan_definition
    : signature<takes::input, takes::output, takes::sum, takes::initial> {
  DSTL_STANDARD(inclusive_scan)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto op, const auto& initial) {
    return scan_to(executor, in.size(), in.begin(), out, op,
                   inclusive_from<element_of<decltype(in)>>(initial));
  }
};

struct exclusive_scan_definition
    : signature<takes::input, takes::output, takes::value, takes::sum> {
  DSTL_STANDARD(exclusive_scan)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, const auto& initial, auto op) {
    return scan_to(executor, in.size(), in.begin(), out, op, exclusive_from(initial));
  }
};

struct transform_inclusive_scan_definition
    : signature<takes::input, takes::output, takes::function, takes::unary, takes::initial> {
  DSTL_STANDARD(transform_inclusive_scan)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto op, auto f,
                            const auto& initial) {
    using term = typename visible_result<element_of<decltype(out)>, decltype(f),
                                         element_of<decltype(in)>&>::type;
    const auto start = inclusive_from<term>(initial);
    return scan_to(executor, in.size(), terms_for(start, in.begin(), f), out, op, start);
  }
};

struct transform_exclusive_scan_definition
    : signature<takes::input, takes::output, takes::value, takes::function, takes::unary> {
  DSTL_STANDARD(transform_exclusive_scan)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, const auto& initial, auto op,
                            auto f) {
    const auto start = exclusive_from(initial);
    return scan_to(executor, in.size(), terms_for(start, in.begin(), f), out, op, start);
  }
};

template <class In, class Out, class Op>
struct scan_in_one_thread {
  index n;
  In in;
  Out out;
  Op op;

  DSTL_FN void operator()(index /*only*/) const {
    scan(thread_executor{}, n, in, out, op, scan_start<value_of<In>>{});
  }
};

struct partial_sum_definition : signature<takes::input, takes::output, takes::sum> {
  DSTL_STANDARD(partial_sum)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto op) {
    using element = element_of<decltype(in)>;
    const index n = in.size();
    if constexpr (can_regroup<decltype(op), element, element>) {
      return inclusive_scan_definition::run(executor, in, out, op, absent{});
    } else {
      using task = scan_in_one_thread<decltype(in.begin()), decltype(out.open(n)), decltype(op)>;
      for_each_index(executor, 1, task{n, in.begin(), out.open(n), op});
      return out.close(n);
    }
  }
};

struct adjacent_difference_definition : signature<takes::input, takes::output, takes::difference> {
  DSTL_STANDARD(adjacent_difference)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto op) {
    const index n = in.size();
    map_adjacent(executor, n, in.begin(), out.open(n), op);
    return out.close(n);
  }
};

}  // namespace detail

/// `inclusive_scan(in, out[, op[, initial]])`. `op` must be associative, and need not commute.
DSTL_CONSTANT detail::algorithm<detail::inclusive_scan_definition> inclusive_scan{};
/// `exclusive_scan(in, out, initial[, op])`
DSTL_CONSTANT detail::algorithm<detail::exclusive_scan_definition> exclusive_scan{};
/// `transform_inclusive_scan(in, out, op, f[, initial])`
DSTL_CONSTANT detail::algorithm<detail::transform_inclusive_scan_definition>
    transform_inclusive_scan{};
/// `transform_exclusive_scan(in, out, initial, op, f)`
DSTL_CONSTANT detail::algorithm<detail::transform_exclusive_scan_definition>
    transform_exclusive_scan{};
/// `partial_sum(in, out[, op])` groups strictly from the left, so it is parallel only where
/// `accumulate` is: prefer `inclusive_scan`.
DSTL_CONSTANT detail::algorithm<detail::partial_sum_definition> partial_sum{};
/// `adjacent_difference(in, out[, op])`
DSTL_CONSTANT detail::algorithm<detail::adjacent_difference_definition> adjacent_difference{};

}  // namespace dstl
