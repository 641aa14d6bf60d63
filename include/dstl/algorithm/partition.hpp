#pragma once

#include <dstl/execution/compact.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/merge.hpp>
#include <dstl/execution/partition.hpp>

namespace dstl {
namespace detail {

/// Orders the matches before the rest.
template <class Predicate>
struct matches_first {
  Predicate matches;

  template <class A, class B>
  DSTL_FN bool operator()(const A& a, const B& b) {
    return matches(a) && !matches(b);
  }
};

struct is_partitioned_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(is_partitioned)
  DSTL_BODY static bool run(auto executor, auto& in, auto matches) {
    const flipped<matches_first<decltype(matches)>> out_of_order{{matches}};
    return find_adjacent(executor, in.size(), out_of_order, in.begin()) == in.size();
  }
};

struct partition_definition : signature<takes::in_place, takes::unary> {
  DSTL_STANDARD(partition)
  DSTL_BODY static auto run(auto executor, auto& range, auto matches) {
    return range.at(partition_elements(executor, range.size(), range.begin(), matches));
  }
};

struct stable_partition_definition : signature<takes::in_place, takes::unary> {
  DSTL_STANDARD(stable_partition)
  DSTL_EITHER_SIDE
  template <class Executor, class Predicate>
  DSTL_FN static auto run(Executor executor, auto& range, Predicate matches) {
    const index n = range.size();
    const auto data = range.begin();
    if constexpr (allocating<Executor>) {
      const auto rest = scratch<element_of<decltype(range)>>(executor, n);
      const index front =
          compact(executor, n, read_only(data), data, keep_if<Predicate>{matches}, rest.data());
      copy_apart(executor, n - front, rest.data(), data + front);
      return range.at(front);
    } else {
      merge_sort_in_place(executor, n, data, matches_first<Predicate>{matches});
      return range.at(count_matches(executor, n, matches, data));
    }
  }
};

struct partition_copy_definition
    : signature<takes::input, takes::shorter_output, takes::shorter_output, takes::unary> {
  DSTL_STANDARD(partition_copy)
  DSTL_EITHER_SIDE
  template <class Predicate>
  DSTL_FN static auto run(auto executor, auto& in, auto& matching, auto& others,
                          Predicate matches) {
    const index n = in.size();
    const bool has_room = matching.size() >= n && others.size() >= n;
    const index counted = has_room ? 0 : count_matches(executor, n, matches, in.begin());
    const auto to_matching = matching.open(has_room ? n : counted);
    const index front = compact(executor, n, in.begin(), to_matching, keep_if<Predicate>{matches},
                                others.open(n - counted));
    return pair(matching.close(front), others.close(n - front));
  }
};

}  // namespace detail

/// `partition(range, predicate)` moves the matches to the front, and gives their end. On the device
/// the order within each part can differ from run to run.
DSTL_CONSTANT detail::algorithm<detail::partition_definition> partition{};
/// `stable_partition(range, predicate)` keeps the order within each part.
DSTL_CONSTANT detail::algorithm<detail::stable_partition_definition> stable_partition{};
/// `partition_copy(in, matching, others, predicate)` gives the ends of both outputs.
DSTL_CONSTANT detail::algorithm<detail::partition_copy_definition> partition_copy{};
/// `is_partitioned(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::is_partitioned_definition> is_partitioned{};

}  // namespace dstl
