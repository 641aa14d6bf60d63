// The element-wise primitives for a warp or a block. Each ends with a barrier, so that all threads
// see its results.
#pragma once

#include <dstl/primitive/map/action.hpp>
#include <dstl/primitive/team_packs.hpp>

namespace dstl::detail {

template <any_team Team, class F>
__device__ void for_each_index(Team /*team*/, index n, F f) {
  for (index i = Team::rank(); i < n; i += Team::size()) f(i);
  Team::sync();
}

template <any_team Team, class Out, class F, class... In>
__device__ void map(Team /*team*/, index n, Out out, F f, In... in) {
  detail::visit_all<Team>(n, map_action<F>{f}, out, in...);
  Team::sync();
}

template <any_team Team, class A, class B>
__device__ void exchange(Team /*team*/, index n, A a, B b) {
  for (index i = Team::rank(); i < n; i += Team::size()) swap_elements(a + i, b + i);
  Team::sync();
}

/// Copies as if in ascending order. Each tile is read in full before it is written, so the output
/// may start before the input.
template <any_team Team, class In, class Out>
__device__ void copy_forward(Team team, index n, In in, Out out) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    const auto address = [](const volatile void* element) {
      return reinterpret_cast<std::uintptr_t>(element);
    };
    if (address(out + n) <= address(in) || address(in + n) <= address(out))
      return detail::map(team, n, out, identity{}, in);
  }
  for (index tile = 0; tile < n; tile += Team::size()) {
    const index i = tile + Team::rank();
    slot<value_of<In>> element;
    if (i < n) assign(element.value, in[i]);
    Team::sync();
    if (i < n) assign(out[i], element.value);
  }
  Team::sync();
}

}  // namespace dstl::detail
