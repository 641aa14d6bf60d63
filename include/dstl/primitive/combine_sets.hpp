// The primitive behind the set operations, such as `set_union`.
//
// The merged sequence is cut into chunks. Each thread counts the output of its chunk, a scan finds
// where that output goes, and the thread then writes it. merge/gpu.hpp has the faster GPU version
// for elements that fit a tile.
#pragma once

#include <dstl/iterator/generated.hpp>
#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/merge.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/sizes.hpp>

namespace dstl::detail {

/// Returns the number of elements that a chunk will write.
template <class Rule, class Pair>
struct count_chunk {
  Pair from;
  index length;

  DSTL_FN index operator()(index chunk) const {
    index count = 0;
    detail::settled(from).template walk<Rule>(chunk * length, length,
                                              [&](bool /*is_from_a*/, index /*i*/) { ++count; });
    return count;
  }
};

template <class Rule, class Pair, class Out>
struct write_chunk {
  Pair from;
  index length;
  Out out;
  index room;

  DSTL_FN void operator()(index chunk, index offset) const {
    if (offset < room)
      detail::settled(from).template write<Rule>(chunk * length, length, out + offset,
                                                 room - offset);
  }
};

/// Writes the elements of a `sorted_pair` that a `set_rule` selects, and returns how many it
/// selects. `out` must not overlap either range. Only the first `room` elements are written. Each
/// thread takes one chunk.
DSTL_EITHER_SIDE
template <class Executor, class Rule, class Pair, class Out>
DSTL_FN index combine_sets(Executor executor, Rule /*rule*/, const Pair& from,
                           [[maybe_unused]] Out out, index room) {
  const index length = chunk_length(executor, from.size());
  const index count = count_chunk<Rule, Pair>{from, length}(rank_in(executor));
  if constexpr (!std::is_same_v<Out, discard_iterator>) {
    const index offset = detail::scan_before(executor, count, index{0}, plus<index>{});
    write_chunk<Rule, Pair, Out>{from, length, out, room}(rank_in(executor), offset);
  }
  sync_all(executor);
  return detail::reduce_values(executor, count, plus<index>{});
}

/// A single thread starts at the front of the output, so it needs no separate pass to count.
template <class Rule, class Pair, class Out>
  requires(!std::is_same_v<Out, discard_iterator>)
DSTL_FN index combine_sets(thread_executor /*thread*/, Rule /*rule*/, const Pair& from, Out out,
                           index room) {
  return from.template write<Rule>(0, from.size(), out, room) - out;
}

/// The version for the host back end's device, when the lengths are `device_size`s.
template <class Rule, unsettled Pair, class Out>
device_size combine_sets(cpu_executor<space::device> cpu, Rule rule, const Pair& from, Out out,
                         index room) {
  return detail::computed_size(cpu, from.size(), [=] {
    const auto both = from.settled();
    write_chunk<Rule, std::remove_const_t<decltype(both)>, Out>{both, both.size(), out, room}(0, 0);
    return detail::combine_sets(thread_executor{}, rule, both, discard_iterator{}, room);
  });
}

#ifdef DSTL_HAS_KERNELS
/// A reduction that adds up sizes.
struct size_total {
  using state = index;
  static constexpr reduction_hooks hooks{};

  DSTL_FN static index start() { return 0; }
  DSTL_FN static void add(index& total, index /*position*/, index size) { total += size; }
  DSTL_FN static index merge(index a, index b) { return a + b; }
};

/// The GPU version for elements that are too large for the tile of the merging kernel.
template <class Rule, class Pair, class Out>
auto combine_sets(gpu_executor gpu, Rule /*rule*/, const Pair& from, [[maybe_unused]] Out out,
                  [[maybe_unused]] index room) {
  const index length = merge_tuning::wide_chunk_length;
  const auto chunks = chunks_of(gpu, from);
  const auto counts = detail::tabulated(count_chunk<Rule, Pair>{from, length});
  if constexpr (!std::is_same_v<Out, discard_iterator>) {
    detail::scan(gpu, chunks, counts,
                 sink_of<index>(write_chunk<Rule, Pair, Out>{from, length, out, room}), plus<>{},
                 exclusive_from(index{0}));
  }
  return count_from_gpu(gpu, limit_of(from), [&](index* total) {
    detail::reduce_into(gpu, chunks, size_total{}, store_at<index>{total}, counts);
  });
}
#endif

}  // namespace dstl::detail
