// A scan whose totals restart at each run or segment.
#pragma once

#include <dstl/primitive/scan/start.hpp>

namespace dstl::detail {

/// The total of the latest run, and how many runs have started: with an `int`, only whether any
/// has.
template <class T, class Count = index>
struct run_total {
  Count runs;
  T total;
  DSTL_FN operator T() const { return total; }
};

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
