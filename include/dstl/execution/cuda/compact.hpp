// Compaction for the GPU and for teams. The contract is in ../compact.hpp.
#pragma once

#include <dstl/execution/cuda/cub.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/cuda/workspace.hpp>
#include <dstl/execution/functional.hpp>
#include <dstl/execution/selector.hpp>

#ifdef DSTL_HAS_KERNELS

#include <cub/device/device_select.cuh>

namespace dstl::detail {

template <class In, class Out, class Predicate>
index select_with_cub(gpu_executor gpu, index n, In in, Out out, const Predicate& matches) {
  if (n <= 0) return 0;
  workspace_lease lease(cuda_context::current());
  auto* kept = static_cast<index*>(lease.result());
  call_cub(gpu, "a selection", [&](void* memory, std::size_t& bytes) {
    return cub::DeviceSelect::If(memory, bytes, in, out, kept, n, matches, gpu.stream);
  });
  wait(gpu.stream);
  return *kept;
}

template <class In, class Out>
struct copy_from_position {
  In in;
  Out out;

  DSTL_FN void operator()(index to, index from) const { assign(out[to], in[from]); }
};

/// Selects positions, so that elements of any size and any selector work.
template <class In, class Out, class Keep>
index compact(gpu_executor gpu, index n, In in, Out out, const Keep& keep) {
  return select_with_cub(gpu, n, positions(), sink_of<index>(copy_from_position<In, Out>{in, out}),
                         kept_at<In, Keep>{in, keep});
}

/// Selects numbers themselves, and so reads each once.
template <class In, class Out, class Predicate>
  requires std::is_arithmetic_v<value_of<In>> && std::is_arithmetic_v<value_of<Out>>
index compact(gpu_executor gpu, index n, In in, Out out, const keep_if<Predicate>& keep) {
  return select_with_cub(gpu, n, in, out, returning<bool, Predicate>{keep.matches});
}

template <team Team, class In, class Out, class Keep>
__device__ index compact(Team /*team*/, index n, In in, Out out, Keep keep) {
  index kept = 0;
  for (index tile = 0; tile < n; tile += Team::size()) {
    const index i = tile + Team::rank();
    const bool keeps = i < n && keep(in, i);
    slot<value_of<In>> element;
    if (keeps) assign(element.value, in[i]);
    const vote_count votes = count_votes<Team>(keeps);
    if (keeps) assign(out[kept + votes.before], element.value);
    kept += votes.total;
    Team::sync();
  }
  return kept;
}

}  // namespace dstl::detail

#endif
