// The total and the operator for a scan that restarts at each run or segment.
#pragma once

#include <dstl/primitive/scan/start.hpp>

namespace dstl::detail {

/// The total of the latest run, and the number of runs that have started. If `Count` is `int`,
/// `runs` records only whether any run has started.
template <class T, class Count = index>
struct run_total {
  Count runs;
  T total;
  DSTL_FN operator T() const { return total; }
};

/// Extends `op` to `run_total`s: the total restarts if a run starts in the right operand.
template <class T, class Op>
struct join_runs {
  Op op;
  template <class Count>
  DSTL_FN run_total<T, Count> operator()(const run_total<T, Count>& a,
                                         const run_total<T, Count>& b) {
    return {std::is_same_v<Count, int> ? a.runs | b.runs : a.runs + b.runs,
            b.runs != 0 ? b.total : detail::convert<T>(op(a.total, b.total))};
  }
};

template <class T, class Count>
inline constexpr bool adds_exactly<run_total<T, Count>> = adds_exactly<T>;

template <class T, class Op, class Total>
inline constexpr bool accepts_padding<join_runs<T, Op>, Total> = accepts_padding<Op, T>;

}  // namespace dstl::detail
