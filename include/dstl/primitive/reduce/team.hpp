// The reduction primitives for a warp or a block, and the per-thread loops that the GPU's kernels
// share with them.
//
// Each thread adds its share of the elements to its own state, and the team then merges the states.
#pragma once

#include <dstl/primitive/reduce/reduction.hpp>
#include <dstl/primitive/team_packs.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

/// Adds a batch of elements to a thread's state.
template <class Reduction>
struct reduce_action {
  Reduction& reduction;
  state_of<Reduction>& state;

  template <class Batch, class... In>
  __device__ void operator()(Batch work, const In&... in) const {
    add(work, work.template operands_for<Reduction>(in)...);
  }

 private:
  template <class Batch, class... Items>
  __device__ void add(Batch work, Items... items) const {
    constexpr int length = Batch::length;
    // In a search, or with narrow elements, there is time only for a cheap test of most elements. A
    // pack is added only if one of its elements would change the state.
    if constexpr ((length > 4 || is_search<Reduction>) && Reduction::hooks.affects) {
      DSTL_UNROLL
      for (int first = 0; first < Batch::size; first += length) {
        bool affected = false;
        DSTL_UNROLL
        for (int i = first; i < first + length; ++i)
          affected |= work.has(i) && reduction.affects(state, items.at(i)...);
        if (affected) add_items<length>(work, first, items...);
      }
    } else {
      add_items<Batch::size>(work, 0, items...);
    }
  }

  /// Adds `Count` items from item `first`, through the reduction's cheaper batch state if it has
  /// one.
  template <int Count, class Batch, class... Items>
  __device__ void add_items(Batch work, int first, Items&... items) const {
    constexpr int length = Batch::length;
    const auto position_of = [&](unsigned i) {
      return work.begin + (first / length + i / length) * work.step + i % length;
    };
    const auto add_to = [&](auto& total, auto number_of) {
      DSTL_UNROLL
      for (int i = first; i < first + Count; ++i) {
        if (work.has(i)) reduction.add(total, number_of(i - first), items.at(i)...);
      }
    };
    if constexpr (Reduction::hooks.batches) {
      auto cheaper = reduction.begin_batch(state);
      add_to(cheaper, identity{});
      reduction.end_batch(state, cheaper, position_of);
    } else {
      add_to(state, position_of);
    }
  }
};

/// Adds the elements at `begin`, `begin + step` and so on to `total`, with `Count` loads in flight.
template <int Count, class Reduction, class... In>
__device__ void add_every(int step, index begin, index end, Reduction& reduction,
                          state_of<Reduction>& total, const In&... in) {
  const reduce_action<Reduction> add{reduction, total};
  if constexpr (Count > 1) {
    // Rounding `begin` up keeps neighbouring threads from diverging: either all of them have a full
    // batch, or none of them runs this loop.
    DSTL_NO_UNROLL
    for (; (begin | (step - 1)) + (Count - 1) * step < end; begin += Count * step)
      add(batch<coverage::full, Count>{begin, step}, in...);
  }
  using rest = batch<Count == 1 ? coverage::full : coverage::partial, Count>;
  DSTL_NO_UNROLL
  for (; begin < end; begin += Count * step)
    add(rest{begin, step, static_cast<int>(end - begin)}, in...);
}

/// Adds this thread's share of the elements in `[begin, end)` to `total`.
template <any_team Team, class Reduction, class... In>
__device__ void add_own_items(index begin, index end, Reduction& reduction,
                              state_of<Reduction>& total, const In&... in) {
  // A thread loads up to four elements at a time, in at most 48 bytes.
  constexpr int count = (std::is_pointer_v<In> && ...)
                            ? larger(1, smaller(team_tuning::loads_in_flight<Team>,
                                                48 / (size_of<value_of<In>> + ...)))
                            : 1;
  const reduce_action<Reduction> add{reduction, total};
  begin = detail::visit_packs<Team>(begin, end, add, in...);
  if (begin < end)
    detail::add_every<count>(Team::size(), begin + Team::rank(), end, reduction, total, in...);
}

template <any_team Team, class Reduction, class... In>
  requires reduction_over<Reduction, In...>
__device__ state_of<Reduction> reduce(Team /*team*/, index n, Reduction reduction, In... in) {
  using state = state_of<Reduction>;
  state total = reduction.start();
  if constexpr (is_search<Reduction>) {
    // A search votes after each tile, and stops once any thread has found a match.
    const index tile = team_tuning::search_items * Team::size();
    for (index first = 0; first < n; first += tile) {
      detail::add_own_items<Team>(first, smaller(first + tile, n), reduction, total, in...);
      if (first + tile < n && Team::any(total != no_match)) break;
    }
  } else {
    detail::add_own_items<Team>(0, n, reduction, total, in...);
  }
  if constexpr (Reduction::hooks.sum_in) {
    auto& sum = Reduction::sum_in(total);
    const plus<std::remove_reference_t<decltype(sum)>> add;
    sum = Team::template reduce<state>(sum, add);
  } else {
    const auto merge = [&](const state& a, const state& b) { return reduction.merge(a, b); };
    assign(total, Team::reduce(total, merge));
  }
  Team::sync();
  return detail::finished(reduction, total);
}

template <any_team Team, class Reduction, class Deliver, class... In>
  requires reduction_over<Reduction, In...>
__device__ void reduce_into(Team team, index n, Reduction reduction, Deliver deliver, In... in) {
  const state_of<Reduction> result = reduce(team, n, reduction, in...);
  if (Team::rank() == 0) deliver(result);
  Team::sync();
}

template <class T, any_team Team, class F>
__device__ T evaluate(Team /*team*/, F f) {
  auto result = slot<T>::blank();
  if (Team::rank() == 0) assign(result.value, f());
  const T shared = Team::broadcast(result.value);
  Team::sync();
  return shared;
}

}  // namespace dstl::detail
