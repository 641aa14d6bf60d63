#pragma once

#include <dstl/execution/compact.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/scan.hpp>
#include <dstl/iterator/sink.hpp>

namespace dstl {
namespace detail {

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

template <class T, class Starts, class Values>
struct read_run {
  Starts starts_run;
  Values values;

  DSTL_FN run_total<T> operator()(index i) const {
    return {starts_run(i) ? 1 : 0, static_cast<T>(values[i])};
  }
};

template <class Starts, class KeysOut, class TotalsOut>
struct write_run {
  index n;
  Starts starts_run;
  KeysOut keys_out;
  TotalsOut totals_out;

  template <class T>
  DSTL_FN void operator()(index i, const run_total<T>& so_far) const {
    if (starts_run(i)) assign(keys_out[so_far.runs - 1], starts_run.in[i]);
    if (i + 1 == n || starts_run(i + 1)) assign(totals_out[so_far.runs - 1], so_far.total);
  }
};

struct reduce_by_key_definition
    : extension<signature<takes::input, takes::input_along, takes::shorter_output,
                          takes::shorter_output, takes::equality, takes::sum>> {
  DSTL_EITHER_SIDE
  template <class Values, class Totals, class Equal, class Op>
  DSTL_FN static auto run(auto executor, auto& keys, Values& values, auto& keys_out,
                          Totals& totals_out, Equal equal, Op op) {
    using total = std::conditional_t<std::is_arithmetic_v<element_of<Totals>> &&
                                         std::is_arithmetic_v<element_of<Values>>,
                                     std::common_type<element_of<Values>, element_of<Totals>>,
                                     std::type_identity<element_of<Values>>>::type;
    using starts = kept_at<decltype(keys.begin()), keep_run_starts<Equal>>;
    const index n = keys.size();
    const starts starts_run{keys.begin(), {equal}};
    const read_run<total, starts, decltype(values.open(n))> read{starts_run, values.open(n)};
    const index runs = count_matches(executor, n, starts_run, positions());
    const write_run<starts, decltype(keys_out.open(n)), decltype(totals_out.open(n))> write{
        n, starts_run, keys_out.open(runs), totals_out.open(runs)};
    scan(executor, n, tabulated(read), sink_of<run_total<total>>(write), join_runs<total, Op>{op},
         scan_start<run_total<total>>{});
    return pair(keys_out.close(runs), totals_out.close(runs));
  }
};

}  // namespace detail

/// `reduce_by_key(keys, values, keys_out, totals_out[, equal[, op]])` writes the first key and the
/// total of each run of equal keys, and gives the ends of both outputs. Numbers add up in the wider
/// of the values' and the totals' types. The outputs must not overlap the inputs.
DSTL_CONSTANT detail::algorithm<detail::reduce_by_key_definition> reduce_by_key{};

}  // namespace dstl
