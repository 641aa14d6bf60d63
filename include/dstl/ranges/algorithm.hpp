// The algorithms of `dstl::ranges`, which mirror those of `std::ranges`. Each one combines a
// parameter list from forms.hpp, a result from results.hpp and the dstl algorithm that does the
// work.
#pragma once

#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/heap.hpp>
#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/algorithm/permutation.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/replace.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/search.hpp>
#include <dstl/algorithm/set.hpp>
#include <dstl/algorithm/shuffle.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/ranges/results.hpp>
#include <dstl/ranges/scalar.hpp>

namespace dstl::detail::inline DSTL_PER_COMPILER {

/// The overloads of `ranges::transform` for one input range and for two.
struct transform_forms : with_output_and_function<gives_in_out<transform_definition>>,
                         as_binary_transform<to_shorter_end<transform_definition>> {
  using with_output_and_function::operator();
  using as_binary_transform::operator();
};

}  // namespace dstl::detail::inline DSTL_PER_COMPILER

/// The algorithms of `std::ranges`, with the same parameters, defaults and results. The first
/// argument may be an executor, and a range may be passed as an iterator and a sentinel. Each
/// algorithm has the same cost as the one of the same name in `dstl`.
///
/// @snippet doc/ranges.cu projections
namespace dstl::ranges {

/// `all_of(range, predicate[, projection]) -> bool`
DSTL_CONSTANT detail::with_function<detail::gives_same<detail::all_of_definition>> all_of{};
/// `any_of(range, predicate[, projection]) -> bool`
DSTL_CONSTANT detail::with_function<detail::gives_same<detail::any_of_definition>> any_of{};
/// `none_of(range, predicate[, projection]) -> bool`
DSTL_CONSTANT detail::with_function<detail::gives_same<detail::none_of_definition>> none_of{};
/// `is_partitioned(range, predicate[, projection]) -> bool`
DSTL_CONSTANT detail::with_function<detail::gives_same<detail::is_partitioned_definition>>
    is_partitioned{};
/// `contains(range, value[, projection]) -> bool`
DSTL_CONSTANT detail::with_sought<detail::gives_same<detail::any_of_definition>> contains{};
/// `count_if(range, predicate[, projection]) -> std::ptrdiff_t`
DSTL_CONSTANT detail::with_function<detail::gives_same<detail::count_if_definition>> count_if{};
/// `count(range, value[, projection]) -> std::ptrdiff_t`
DSTL_CONSTANT detail::with_sought<detail::gives_same<detail::count_if_definition>> count{};
/// `for_each(range, f[, projection]) -> {in, fun}`
DSTL_CONSTANT detail::with_function<detail::gives_in_function<detail::for_each_definition>>
    for_each{};
/// `for_each_n(first, n, f[, projection]) -> {in, fun}`
DSTL_CONSTANT detail::as_for_each_n<detail::gives_in_function<detail::for_each_definition>>
    for_each_n{};

/// `find(range, value[, projection]) -> iterator`
DSTL_CONSTANT detail::with_sought<detail::gives_position<detail::find_if_definition>> find{};
/// `find_if(range, predicate[, projection]) -> iterator`
DSTL_CONSTANT detail::with_function<detail::gives_position<detail::find_if_definition>> find_if{};
/// `find_if_not(range, predicate[, projection]) -> iterator`
DSTL_CONSTANT detail::with_function<detail::gives_position<detail::find_if_not_definition>>
    find_if_not{};
/// `partition_point(range, predicate[, projection]) -> iterator`
DSTL_CONSTANT detail::with_function<detail::gives_position<detail::partition_point_definition>>
    partition_point{};
/// `adjacent_find(range[, equal[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_equality<detail::gives_position<detail::adjacent_find_definition>>
    adjacent_find{};
/// `find_first_of(a, b[, equal[, projection1, projection2]]) -> iterator`
DSTL_CONSTANT detail::two_with_equality<detail::gives_position<detail::find_first_of_definition>>
    find_first_of{};
/// `search(a, b[, equal[, projection1, projection2]]) -> subrange`
DSTL_CONSTANT detail::two_with_equality<detail::gives_match<detail::search_definition>> search{};
/// `find_end(a, b[, equal[, projection1, projection2]]) -> subrange`
DSTL_CONSTANT detail::two_with_equality<detail::gives_match<detail::find_end_definition>>
    find_end{};
/// `search_n(range, count, value[, equal[, projection]]) -> subrange`
DSTL_CONSTANT detail::as_search_n<detail::gives_match<detail::search_n_definition>> search_n{};
/// `lower_bound(range, value[, less[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_value_and_order<detail::gives_position<detail::lower_bound_definition>>
    lower_bound{};
/// `upper_bound(range, value[, less[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_value_and_order<detail::gives_position<detail::upper_bound_definition>>
    upper_bound{};
/// `equal_range(range, value[, less[, projection]]) -> subrange`
DSTL_CONSTANT detail::with_value_and_order<detail::gives_part<detail::equal_range_definition>>
    equal_range{};
/// `binary_search(range, value[, less[, projection]]) -> bool`
DSTL_CONSTANT detail::with_value_and_order<detail::gives_same<detail::binary_search_definition>>
    binary_search{};

/// `equal(a, b[, equal[, projection1, projection2]]) -> bool`
DSTL_CONSTANT detail::two_with_equality<detail::gives_same<detail::equal_definition>> equal{};
/// `mismatch(a, b[, equal[, projection1, projection2]]) -> {in1, in2}`
DSTL_CONSTANT detail::two_with_equality<detail::gives_in_in<detail::mismatch_definition>>
    mismatch{};
/// `is_permutation(a, b[, equal[, projection1, projection2]]) -> bool`
DSTL_CONSTANT detail::two_with_relation<
    detail::either_order<detail::is_permutation_definition, std::ranges::is_permutation>,
    std::ranges::equal_to>
    is_permutation{};
/// `lexicographical_compare(a, b[, less[, projection1, projection2]]) -> bool`
DSTL_CONSTANT detail::two_with_relation<detail::either_order<
    detail::lexicographical_compare_definition, std::ranges::lexicographical_compare>>
    lexicographical_compare{};
/// `includes(a, b[, less[, projection1, projection2]]) -> bool`
DSTL_CONSTANT
detail::two_with_relation<detail::either_order<detail::includes_definition, std::ranges::includes>>
    includes{};

/// `copy(range, out) -> {in, out}`
DSTL_CONSTANT detail::with_output<detail::gives_in_out<detail::copy_definition>> copy{};
/// `move(range, out) -> {in, out}`
DSTL_CONSTANT detail::with_output<detail::gives_in_out<detail::move_definition>> move{};
/// `reverse_copy(range, out) -> {in, out}`
DSTL_CONSTANT detail::with_output<detail::gives_in_out<detail::reverse_copy_definition>>
    reverse_copy{};
/// `copy_backward(range, out_end) -> {in, out}`
DSTL_CONSTANT detail::with_output<detail::gives_in_out<detail::copy_backward_definition>>
    copy_backward{};
/// `move_backward(range, out_end) -> {in, out}`
DSTL_CONSTANT detail::with_output<detail::gives_in_out<detail::move_backward_definition>>
    move_backward{};
/// `copy_n(first, n, out) -> {in, out}`
DSTL_CONSTANT detail::as_copy_n<detail::gives_in_out<detail::copy_definition>> copy_n{};
/// `copy_if(range, out, predicate[, projection]) -> {in, out}`
DSTL_CONSTANT detail::with_output_and_function<detail::gives_in_out<detail::copy_if_definition>>
    copy_if{};
/// `remove_copy_if(range, out, predicate[, projection]) -> {in, out}`
DSTL_CONSTANT
detail::with_output_and_function<detail::gives_in_out<detail::remove_copy_if_definition>>
    remove_copy_if{};
/// `remove_copy(range, out, value[, projection]) -> {in, out}`
DSTL_CONSTANT detail::as_remove_copy<detail::gives_in_out<detail::remove_copy_if_definition>>
    remove_copy{};
/// `unique_copy(range, out[, equal[, projection]]) -> {in, out}`
DSTL_CONSTANT detail::as_unique_copy<detail::gives_in_out<detail::unique_copy_definition>>
    unique_copy{};
/// `replace_copy(range, out, old_value, new_value[, projection]) -> {in, out}`
DSTL_CONSTANT detail::as_replace_copy<detail::gives_in_out<detail::replace_copy_if_definition>>
    replace_copy{};
/// `replace_copy_if(range, out, predicate, new_value[, projection]) -> {in, out}`
DSTL_CONSTANT detail::as_replace_copy_if<detail::gives_in_out<detail::replace_copy_if_definition>>
    replace_copy_if{};
/// `rotate_copy(range, middle, out) -> {in, out}`
DSTL_CONSTANT detail::as_rotate_copy<detail::gives_in_out<detail::rotate_copy_definition>>
    rotate_copy{};
/// `partition_copy(range, matching, others, predicate[, projection]) -> {in, out1, out2}`
DSTL_CONSTANT detail::as_partition_copy<detail::gives_in_out_out<detail::partition_copy_definition>>
    partition_copy{};
/// `sample(range, out, n, engine) -> out`
DSTL_CONSTANT detail::as_sample<detail::gives_same<detail::sample_definition>> sample{};
/// `transform(range, out, f[, projection]) -> {in, out}` and
/// `transform(a, b, out, f[, projection1, projection2]) -> {in1, in2, out}`, which stops at the end
/// of the shorter range
DSTL_CONSTANT detail::transform_forms transform{};

/// `fill(range, value) -> end`
DSTL_CONSTANT detail::with_value<detail::gives_end<detail::fill_definition>> fill{};
/// `fill_n(out, n, value) -> end`
DSTL_CONSTANT detail::as_fill_n<detail::gives_same<detail::fill_n_definition>> fill_n{};
/// `generate(range, generator) -> end`
DSTL_CONSTANT detail::with_source<detail::gives_end<detail::generate_definition>> generate{};
/// `generate_n(out, n, generator) -> end`
DSTL_CONSTANT detail::as_fill_n<detail::gives_same<detail::generate_n_definition>> generate_n{};
/// `replace(range, old_value, new_value[, projection]) -> end`
DSTL_CONSTANT detail::as_replace<detail::gives_end<detail::replace_if_definition>> replace{};
/// `replace_if(range, predicate, new_value[, projection]) -> end`
DSTL_CONSTANT detail::as_replace_if<detail::gives_end<detail::replace_if_definition>> replace_if{};
/// `remove(range, value[, projection]) -> the subrange to erase`
DSTL_CONSTANT detail::with_sought<detail::gives_tail<detail::remove_if_definition>> remove{};
/// `remove_if(range, predicate[, projection]) -> the subrange to erase`
DSTL_CONSTANT detail::with_function<detail::gives_tail<detail::remove_if_definition>> remove_if{};
/// `unique(range[, equal[, projection]]) -> the subrange to erase`
DSTL_CONSTANT detail::with_equality<detail::gives_tail<detail::unique_definition>> unique{};
/// `partition(range, predicate[, projection]) -> the subrange that does not match`
DSTL_CONSTANT detail::with_function<detail::gives_tail<detail::partition_definition>> partition{};
/// `stable_partition(range, predicate[, projection]) -> the subrange that does not match`
DSTL_CONSTANT detail::with_function<detail::gives_tail<detail::stable_partition_definition>>
    stable_partition{};
/// `reverse(range) -> end`
DSTL_CONSTANT detail::range_alone<detail::gives_end<detail::reverse_definition>> reverse{};
/// `rotate(range, middle) -> the subrange from the old front`
DSTL_CONSTANT detail::as_rotate<detail::gives_tail<detail::rotate_definition>> rotate{};
/// `shuffle(range, engine) -> end`
DSTL_CONSTANT detail::with_source<detail::gives_end<detail::shuffle_definition>> shuffle{};
/// `swap_ranges(a, b) -> {in1, in2}`
DSTL_CONSTANT detail::as_swap_ranges<detail::to_shorter_end<detail::swap_ranges_definition>>
    swap_ranges{};

/// `sort(range[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_order<detail::gives_end<detail::sort_definition<false>>> sort{};
/// `stable_sort(range[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_order<detail::gives_end<detail::sort_definition<true>>> stable_sort{};
/// `make_heap(range[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_order<detail::gives_end<detail::make_heap_definition>> make_heap{};
/// `push_heap(range[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_order<detail::gives_end<detail::push_heap_definition>> push_heap{};
/// `pop_heap(range[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_order<detail::gives_end<detail::pop_heap_definition>> pop_heap{};
/// `sort_heap(range[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_order<detail::gives_end<detail::sort_heap_definition>> sort_heap{};
/// `partial_sort(range, middle[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_middle_and_order<detail::gives_end<detail::partial_sort_definition>>
    partial_sort{};
/// `nth_element(range, middle[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_middle_and_order<detail::gives_end<detail::nth_element_definition>>
    nth_element{};
/// `inplace_merge(range, middle[, less[, projection]]) -> end`
DSTL_CONSTANT detail::with_middle_and_order<detail::gives_end<detail::inplace_merge_definition>>
    inplace_merge{};
/// `partial_sort_copy(in, out[, less[, projection1, projection2]]) -> {in, out}`
DSTL_CONSTANT detail::two_with_relation<detail::sorts_a_copy<detail::partial_sort_copy_definition>>
    partial_sort_copy{};
/// `is_sorted(range[, less[, projection]]) -> bool`
DSTL_CONSTANT detail::with_order<detail::gives_same<detail::is_sorted_definition>> is_sorted{};
/// `is_heap(range[, less[, projection]]) -> bool`
DSTL_CONSTANT detail::with_order<detail::gives_same<detail::is_heap_definition>> is_heap{};
/// `is_sorted_until(range[, less[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_order<detail::gives_position<detail::is_sorted_until_definition>>
    is_sorted_until{};
/// `is_heap_until(range[, less[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_order<detail::gives_position<detail::is_heap_until_definition>>
    is_heap_until{};
/// `min_element(range[, less[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_order<detail::gives_position<detail::min_element_definition>>
    min_element{};
/// `max_element(range[, less[, projection]]) -> iterator`
DSTL_CONSTANT detail::with_order<detail::gives_position<detail::max_element_definition>>
    max_element{};
/// `minmax_element(range[, less[, projection]]) -> {min, max}`
DSTL_CONSTANT detail::with_order<detail::gives_min_max<detail::minmax_element_definition>>
    minmax_element{};
/// `next_permutation(range[, less[, projection]]) -> {in, found}`
DSTL_CONSTANT detail::with_order<detail::gives_in_found<detail::next_permutation_definition>>
    next_permutation{};
/// `prev_permutation(range[, less[, projection]]) -> {in, found}`
DSTL_CONSTANT detail::with_order<detail::gives_in_found<detail::prev_permutation_definition>>
    prev_permutation{};
/// `merge(a, b, out[, less[, projection1, projection2]]) -> {in1, in2, out}`
DSTL_CONSTANT detail::two_with_output_and_order<
    detail::either_order<detail::merge_definition, std::ranges::merge, detail::ends_given::both>>
    merge{};
/// `set_union(a, b, out[, less[, projection1, projection2]]) -> {in1, in2, out}`
DSTL_CONSTANT detail::two_with_output_and_order<detail::either_order<
    detail::set_union_definition, std::ranges::set_union, detail::ends_given::both>>
    set_union{};
/// `set_intersection(a, b, out[, less[, projection1, projection2]]) -> {in1, in2, out}`
DSTL_CONSTANT detail::two_with_output_and_order<detail::either_order<
    detail::set_intersection_definition, std::ranges::set_intersection, detail::ends_given::both>>
    set_intersection{};
/// `set_symmetric_difference(a, b, out[, less[, projection1, projection2]]) -> {in1, in2, out}`
DSTL_CONSTANT detail::two_with_output_and_order<
    detail::either_order<detail::set_symmetric_difference_definition,
                         std::ranges::set_symmetric_difference, detail::ends_given::both>>
    set_symmetric_difference{};
/// `set_difference(a, b, out[, less[, projection1, projection2]]) -> {in, out}`
DSTL_CONSTANT detail::two_with_output_and_order<detail::either_order<
    detail::set_difference_definition, std::ranges::set_difference, detail::ends_given::first>>
    set_difference{};

/// `min(a, b[, less[, projection]])`, which also accepts a list or a non-empty range for `a, b`
DSTL_CONSTANT detail::extreme_function<detail::min_element_definition> min{};
/// `max(a, b[, less[, projection]])`, which also accepts a list or a non-empty range for `a, b`
DSTL_CONSTANT detail::extreme_function<detail::max_element_definition> max{};
/// `minmax(a, b[, less[, projection]])`, which also accepts a list or a non-empty range for `a, b`
DSTL_CONSTANT detail::extreme_function<detail::minmax_element_definition> minmax{};
/// `clamp(value, low, high[, less[, projection]])`
DSTL_CONSTANT detail::clamp_function clamp{};

}  // namespace dstl::ranges
