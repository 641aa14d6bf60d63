// Algorithms that compare keys, and move a value with each.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/merge.hpp>

namespace dstl {
namespace detail {

struct unique_by_key_definition
    : extension<signature<takes::in_place, takes::in_place_along, takes::equality>> {
  DSTL_BODY static auto run(auto executor, auto& keys, auto& values, auto equal) {
    const zip_iterator both(keys.begin(), values.open(keys.size()));
    const index kept = detail::compact(executor, keys.size(), both, both,
                                       keep_run_starts<by_key<decltype(equal)>>{{equal}});
    return pair(keys.at(kept), values.at(kept));
  }
};

struct unique_by_key_copy_definition
    : extension<signature<takes::input, takes::input_along, takes::shorter_output,
                          takes::shorter_output, takes::equality>> {
  DSTL_BODY static auto run(auto executor, auto& keys, auto& values, auto& keys_out,
                            auto& values_out, auto equal) {
    const index n = keys.size();
    const zip_iterator both(keys.begin(), values.open(n));
    const bool has_room = keys_out.size() >= n && values_out.size() >= n;
    const index most =
        has_room ? n
                 : count_kept(executor, n, keys.begin(), keep_run_starts<decltype(equal)>{equal});
    const index kept = detail::compact(
        executor, n, both, zip_iterator(keys_out.open(most), values_out.open(most)),
        keep_run_starts<by_key<decltype(equal)>>{{equal}}, discard_iterator{}, {most});
    require_length(most, kept);
    return pair(keys_out.close(kept), values_out.close(kept));
  }
};

/// Its outputs count as shorter, since a kernel's check of overlap would take each range of values
/// to be as long as both.
struct merge_by_key_definition
    : extension<signature<takes::input, takes::input, takes::input_along, takes::input_along,
                          takes::shorter_output, takes::shorter_output, takes::ordering>> {
  DSTL_BODY static auto run(auto executor, auto& keys_a, auto& keys_b, auto& values_a,
                            auto& values_b, auto& keys_out, auto& values_out, auto less) {
    const index n = keys_a.size() + keys_b.size();
    const zip_iterator a(keys_a.begin(), values_a.open(keys_a.size()));
    const zip_iterator b(keys_b.begin(), values_b.open(keys_b.size()));
    merge_into(executor,
               both_sorted(a, keys_a.size(), b, keys_b.size(), by_key<decltype(less)>{less}),
               zip_iterator(keys_out.open(n), values_out.open(n)));
    return pair(keys_out.close(n), values_out.close(n));
  }
};

}  // namespace detail

/// `unique_by_key([executor,] keys, values[, equal]) -> pair of iterators`
///
/// Keeps the first of each run of equal keys, and its value, and gives the new ends of both. One
/// pass and small scratch.
///
/// @snippet doc/algorithms.cu unique_by_key
DSTL_CONSTANT detail::algorithm<detail::unique_by_key_definition> unique_by_key{};

/// `unique_by_key_copy([executor,] keys, values, keys_out, values_out[, equal]) -> pair`
///
/// Copies the first of each run of equal keys, and its value, and gives the ends of both outputs.
/// One pass and small scratch. It counts first if an output might be too short.
///
/// @snippet doc/algorithms.cu unique_by_key
DSTL_CONSTANT detail::algorithm<detail::unique_by_key_copy_definition> unique_by_key_copy{};

/// `merge_by_key([executor,] keys_a, keys_b, values_a, values_b, keys_out, values_out[, less])`
///
/// Merges sorted keys with their values, those of `a` first among equals, and gives the ends of
/// both outputs. One pass and small scratch.
///
/// @snippet doc/algorithms.cu merge_by_key
DSTL_CONSTANT detail::algorithm<detail::merge_by_key_definition> merge_by_key{};

}  // namespace dstl
