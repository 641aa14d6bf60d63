// The primitive that gives each item a run of positions, and shares the positions evenly among the
// threads however long the runs are.
//
//   for_each_in_runs(executor, total, items, ends, f[, origin])
//
// The run of item `i` ends at `ends[i]`, and the last one at `total`. For each position, the call
// is `f(*origin + position, item, turn)`, where `turn` counts from the start of the item's run.
#pragma once

#include <dstl/primitive/map.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// One search of all the ends serves this many positions, which then search only a few.
inline constexpr index positions_per_search = 64;

/// Returns the number of stretches of that length, and one more for the end.
struct searches_for {
  DSTL_FN index operator()(index total, index length) const { return divide_up(total, length) + 1; }
};

template <extent N>
struct item_at_stretch : library_function {
  N items;
  const index* ends;

  DSTL_FN index operator()(index stretch) const {
    return detail::bisect(0, detail::settled(items),
                          [&](index i) { return ends[i] <= stretch * positions_per_search; });
  }
};

/// Returns the item whose run holds a position.
struct item_of_position : library_function {
  const index* ends;
  const index* first_items;

  DSTL_FN index operator()(index position) const {
    const index* bounds = first_items + static_cast<std::size_t>(position) / positions_per_search;
    return detail::bisect(bounds[0], bounds[1], [&](index i) { return ends[i] <= position; });
  }
};

/// Returns the `first_items` of an `item_of_position`.
template <allocating Executor, extent N>
auto find_first_items(Executor executor, extent auto total, N items, const index* ends) {
  const auto searches =
      detail::derived_size(executor, searches_for{}(most_of(total), positions_per_search),
                           searches_for{}, total, positions_per_search);
  auto first_items = scratch<index>(executor, searches);
  detail::map(executor, searches, first_items.data(), item_at_stretch<N>{{}, items, ends},
              positions());
  return first_items;
}

template <class F>
struct visit_in_run {
  item_of_position item_of;
  const index* origin;
  F function;

  DSTL_FN void operator()(index position) const { visit<1>(position, 0); }
  template <class Batch>
    requires(Batch::count > 0)
  DSTL_FN void operator()(Batch work) const {
    visit<Batch::count>(work.begin, work.step);
  }

  /// All the searches come before the first call, so that the calls' own loads can overlap.
  template <int Count>
  DSTL_FN void visit(index first, index step) const {
    const index shift = origin == nullptr ? 0 : *origin;
    index items[Count];
    index starts[Count];
    items[0] = item_of(first);
    starts[0] = items[0] > 0 ? item_of.ends[items[0] - 1] : 0;
    const index end = item_of.ends[items[0]];
    DSTL_UNROLL
    for (int i = 1; i < Count; ++i) {
      const bool is_same = first + i * step < end;
      items[i] = is_same ? items[0] : item_of(first + i * step);
      starts[i] = is_same ? starts[0] : item_of.ends[items[i] - 1];
    }
    DSTL_UNROLL
    for (int i = 0; i < Count; ++i)
      function(shift + first + i * step, items[i], first + i * step - starts[i]);
  }
};

template <allocating Executor, class F>
void for_each_in_runs(Executor executor, extent auto total, extent auto items, const index* ends,
                      const F& f, const index* origin = nullptr) {
  const auto first_items = detail::find_first_items(executor, total, items, ends);
  const visit_in_run<F> visit{{{}, ends, first_items.data()}, origin, f};
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<Executor, gpu_executor>) {
    launch_tiles<map_tuning::most_in_flight>(executor, single_tiling(total), visit);
  } else
#endif
    detail::for_each_index(executor, total, visit);
}

}  // namespace dstl::detail
