// Removing duplicates from, and merging, ranges of keys where each key has a value that moves with
// it.
#pragma once

#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/merge.hpp>
#include <dstl/utility/order.hpp>

namespace dstl {
namespace detail {

struct unique_by_key_definition
    : extension<selecting<signature<takes::shrunk<takes::in_place>,
                                    takes::shrunk<takes::in_place_along>, takes::equality>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& keys, sequence auto& values, auto equal) {
    const auto n = detail::within(executor, keys.size(), values.size());
    const zip_iterator both(keys.begin(), values.open(n));
    const auto kept =
        detail::compact(executor, n, both, both, keep_run_starts<by_key<decltype(equal)>>{{equal}});
    return pair(keys.close(kept), values.close(kept));
  }
};

struct unique_by_key_copy_definition
    : extension<selecting<signature<takes::input, takes::input_along, takes::shorter_output,
                                    takes::shorter_output, takes::equality>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& keys, sequence auto& values,
                            sequence auto& keys_out, sequence auto& values_out, auto equal) {
    const auto n = detail::within(executor, keys.size(), values.size());
    const zip_iterator both(keys.begin(), values.open(n));
    const index room = room_for_kept(executor, n, keys.begin(),
                                     keep_run_starts<decltype(equal)>{equal}, keys_out, values_out);
    const auto kept =
        compact_within(executor, n, both, zip_iterator(keys_out.open(room), values_out.open(room)),
                       keep_run_starts<by_key<decltype(equal)>>{{equal}}, room);
    return pair(keys_out.close(kept), values_out.close(kept));
  }
};

/// The outputs have the role `shorter_output`. With plain outputs, the overlap check inside a
/// kernel would assume that each range of values is as long as both ranges of keys together.
struct merge_by_key_definition
    : extension<
          never_waits<signature<takes::input, takes::input, takes::input_along, takes::input_along,
                                takes::shorter_output, takes::shorter_output, takes::ordering>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& keys_a, sequence auto& keys_b,
                            sequence auto& values_a, sequence auto& values_b,
                            sequence auto& keys_out, sequence auto& values_out, auto less) {
    const auto n = detail::checked_merge(
        executor, detail::within(executor, keys_a.size(), values_a.size()),
        detail::within(executor, keys_b.size(), values_b.size()), keys_out, values_out);
    const zip_iterator a(keys_a.begin(), values_a.open(n.of_a));
    const zip_iterator b(keys_b.begin(), values_b.open(n.of_b));
    merge_into(executor, both_sorted(a, n.of_a, b, n.of_b, by_key<decltype(less)>{less}),
               zip_iterator(keys_out.open(n.all), values_out.open(n.all)));
    return pair(keys_out.close(n.all), values_out.close(n.all));
  }
};

}  // namespace detail

/// `unique_by_key([executor,] keys, values[, equal]) -> pair of iterators`
///
/// Keeps the first key of each run of equal keys, together with its value, and returns the new ends
/// of both ranges. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu unique_by_key
DSTL_CONSTANT detail::algorithm<detail::unique_by_key_definition> unique_by_key{};

/// `unique_by_key_copy([executor,] keys, values, keys_out, values_out[, equal]) -> pair`
///
/// Copies the first key of each run of equal keys, together with its value, and returns the ends of
/// both outputs. The call makes one pass and needs a little scratch memory. If an output might be
/// too short, an extra pass first counts the results.
///
/// @snippet doc/algorithms.cu unique_by_key
DSTL_CONSTANT detail::algorithm<detail::unique_by_key_copy_definition> unique_by_key_copy{};

/// `merge_by_key([executor,] keys_a, keys_b, values_a, values_b, keys_out, values_out[, less])`
///
/// Merges two sorted ranges of keys, moves each value with its key, and returns the ends of both
/// outputs. Among equal keys, those from `keys_a` come first. The call makes one pass and needs a
/// little scratch memory.
///
/// @snippet doc/algorithms.cu merge_by_key
DSTL_CONSTANT detail::algorithm<detail::merge_by_key_definition> merge_by_key{};

}  // namespace dstl
