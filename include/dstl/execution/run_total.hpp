// What a scan over runs of equal keys carries.
#pragma once

#include <dstl/runtime/config.hpp>

namespace dstl::detail {

/// The total of the latest run, and how many runs have started.
template <class T>
struct run_total {
  index runs;
  T total;
};

template <class T, class Op>
struct join_runs {
  Op op;

  DSTL_FN run_total<T> operator()(const run_total<T>& a, const run_total<T>& b) {
    return {a.runs + b.runs, b.runs > 0 ? b.total : static_cast<T>(op(a.total, b.total))};
  }
};

}  // namespace dstl::detail
