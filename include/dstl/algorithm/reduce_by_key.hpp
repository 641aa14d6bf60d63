#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce_runs.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl {
namespace detail {

struct reduce_by_key_definition
    : extension<signature<takes::input, takes::input_along, takes::shorter_output,
                          takes::shorter_output, takes::equality, takes::sum>> {
  DSTL_EITHER_SIDE
  template <class Values, class Totals, class Equal, class Op>
  DSTL_FN static auto run(auto executor, auto& keys, Values& values, auto& keys_out,
                          Totals& totals_out, Equal equal, Op op) {
    using total = wide_total<Op, element_of<Values>, element_of<Totals>>;
    const index n = keys.size();
    const keep_run_starts<Equal> keep{equal};
    const auto terms = values.open(n);
    const bool has_room = keys_out.size() >= n && totals_out.size() >= n;
    const index most = has_room ? n : count_kept(executor, n, keys.begin(), keep);
    const index runs = reduce_runs(executor, n, keys.begin(), terms, keys_out.open(most),
                                   totals_out.open(most), keep, join_runs<total, Op>{op});
    return pair(keys_out.close(runs), totals_out.close(runs));
  }
};

}  // namespace detail

/// `reduce_by_key([executor,] keys, values, keys_out, totals_out[, equal[, op]]) -> pair`
///
/// Writes the first key and the total of each run of equal keys, and gives the ends of both
/// outputs. Numbers add up in the wider of the values' and the totals' types. One pass and small
/// scratch. It counts first if an output might be too short.
///
/// @snippet doc/algorithms.cu reduce_by_key
DSTL_CONSTANT detail::algorithm<detail::reduce_by_key_definition> reduce_by_key{};

}  // namespace dstl
