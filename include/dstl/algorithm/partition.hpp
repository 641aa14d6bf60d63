// Algorithms that separate the elements that satisfy a predicate from those that do not.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/partition.hpp>
#include <dstl/primitive/rotate.hpp>

namespace dstl {
namespace detail {

/// A comparison that orders the elements that satisfy `Predicate` before all others.
template <class Predicate>
struct matches_first {
  using wrapped_function = Predicate;
  Predicate matches;

  template <class A, class B>
  DSTL_FN bool operator()(A&& a, B&& b) {
    return matches(a) && !matches(b);
  }
};

struct is_partitioned_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(is_partitioned)
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto matches) {
    const flipped<matches_first<decltype(matches)>> out_of_order{{matches}};
    return find_adjacent(executor, in.size(), out_of_order, in.begin()) == in.size();
  }
};

struct partition_definition : signature<takes::in_place, takes::unary> {
  DSTL_STANDARD(partition)
  DSTL_BODY static auto run(auto executor, sequence auto& range, auto matches) {
    return range.at(detail::partition_elements(executor, range.size(), range.begin(), matches));
  }
};

/// A stable partition that needs no scratch memory, and returns the number of matches. It
/// partitions one tile at a time, and joins neighbouring parts of equal size by a rotation.
DSTL_BODY index partition_by_rotation(auto executor, index n, auto data, auto matches) {
  struct part {
    index begin;
    index matched;
  };
  part waiting[48];  // Parts not yet joined: at most one per bit of the tile count.
  int depth = 0;
  part last{0, 0};
  for (index done = 0, tiles = 1; done < n; ++tiles) {
    const index size = smaller(workers(executor), n - done);
    last = {done, detail::partition_tile(executor, size, data + done, matches)};
    done += size;
    for (index carry = tiles; depth > 0 && (carry % 2 == 0 || done == n); carry /= 2) {
      const part before = waiting[--depth];
      const index others = last.begin - before.begin - before.matched;
      rotate_elements(executor, others + last.matched, data + (last.begin - others), others);
      last = {before.begin, before.matched + last.matched};
    }
    waiting[depth++] = last;
  }
  return last.matched;
}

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
          detail::compact(executor, n, data, data, keep_if<Predicate>{matches}, rest.data());
      copy_apart(executor, n - front, rest.data(), data + front);
      return range.at(front);
    } else {
      return range.at(partition_by_rotation(executor, n, data, matches));
    }
  }
};

struct partition_copy_definition
    : selecting<
          signature<takes::input, takes::shorter_output, takes::shorter_output, takes::unary>> {
  DSTL_STANDARD(partition_copy)
  DSTL_EITHER_SIDE
  template <class Predicate>
  DSTL_FN static auto run(auto executor, auto& in, auto& matching, auto& others,
                          Predicate matches) {
    const auto n = in.size();
    compact_room room{smaller(most_of(n), matching.size()), smaller(most_of(n), others.size())};
    if constexpr (known_to_host<decltype(in.size())>) {
      if (n > smaller(room.kept, room.rest)) {
        room.kept = count_matches(executor, n, matches, in.begin());
        room.rest = n - room.kept;
      }
    }
    const auto to_matching = matching.open(room.kept);
    const auto front = detail::compact(executor, n, in.begin(), to_matching,
                                       keep_if<Predicate>{matches}, others.open(room.rest), room);
    const auto back = detail::derived_size(executor, most_of(n), minus<index>{}, n, front);
    const auto in_front =
        detail::within(executor, detail::if_fits(executor, front, back, room.rest), room.kept);
    const auto in_back =
        detail::within(executor, detail::if_fits(executor, back, front, room.kept), room.rest);
    return pair(matching.close(in_front), others.close(in_back));
  }
};

}  // namespace detail

/// `partition([executor,] range, predicate) -> iterator`
///
/// Moves the elements for which `predicate` is true to the front, and returns the end of those
/// elements. On the device, the order within each part can differ from run to run. The call makes
/// two passes, and needs one copy of the range as scratch memory.
///
/// @snippet doc/algorithms.cu partition
DSTL_CONSTANT detail::algorithm<detail::partition_definition> partition{};

/// `stable_partition([executor,] range, predicate) -> iterator`
///
/// Like `partition`, but keeps the order of the elements within each part.
///
/// @snippet doc/algorithms.cu stable_partition
DSTL_CONSTANT detail::algorithm<detail::stable_partition_definition> stable_partition{};

/// `partition_copy([executor,] in, matching, others, predicate) -> pair of iterators`
///
/// Copies the elements for which `predicate` is true to `matching` and the rest to `others`,
/// keeping their order. Returns the ends of both outputs. The call makes one pass and needs a
/// little scratch memory. If an output might be too short, an extra pass first counts the results.
///
/// @snippet doc/algorithms.cu stable_partition
DSTL_CONSTANT detail::algorithm<detail::partition_copy_definition> partition_copy{};

/// `is_partitioned([executor,] range, predicate) -> bool`
///
/// Returns whether all the elements for which `predicate` is true come before all the others. The
/// check stops soon after the first element that is out of place.
///
/// @snippet doc/algorithms.cu partition
DSTL_CONSTANT detail::algorithm<detail::is_partitioned_definition> is_partitioned{};

}  // namespace dstl
