// The `reduce_by_key` algorithm, which computes one total for each run of equal keys.
#pragma once

#include <dstl/algorithm/remove.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce_runs.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl {
namespace detail {

struct reduce_by_key_definition
    : extension<selecting<signature<takes::input, takes::input_along, takes::shorter_output,
                                    takes::shorter_output, takes::equality, takes::sum>>> {
  DSTL_EITHER_SIDE
  template <class Values, class Totals, class Equal, class Op>
  DSTL_FN static auto run(auto executor, auto& keys, Values& values, auto& keys_out,
                          Totals& totals_out, Equal equal, Op op) {
    using total = wide_total<Op, element_of<Values>, element_of<Totals>>;
    const auto n = detail::within(executor, keys.size(), values.size());
    const keep_run_starts<Equal> keep{equal};
    const auto terms = values.open(n);
    const index room = room_for_kept(executor, n, keys.begin(), keep, keys_out, totals_out);
    const auto runs =
        detail::within(executor,
                       reduce_runs(executor, n, keys.begin(), terms, keys_out.open(room),
                                   totals_out.open(room), keep, join_runs<total, Op>{op}, room),
                       room);
    return pair(keys_out.close(runs), totals_out.close(runs));
  }
};

}  // namespace detail

/// `reduce_by_key([executor,] keys, values, keys_out, totals_out[, equal[, op]]) -> pair`
///
/// For each run of equal keys, writes the first key and the total of the run's values. Returns the
/// ends of both outputs. Numbers are added in the wider of the element types of `values` and
/// `totals_out`. The call makes one pass and needs a little scratch memory. If an output might be
/// too short, an extra pass first counts the results.
///
/// @snippet doc/algorithms.cu reduce_by_key
DSTL_CONSTANT detail::algorithm<detail::reduce_by_key_definition> reduce_by_key{};

}  // namespace dstl
