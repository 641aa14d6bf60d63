// Scans for the GPU and for teams. The contract is in ../scan.hpp.
#pragma once

#include <dstl/execution/cuda/cub.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/functional.hpp>
#include <dstl/execution/scan_start.hpp>

#ifdef DSTL_HAS_KERNELS

#include <cub/device/device_scan.cuh>

namespace dstl::detail {

template <class T, class In>
auto scan_input(const In& in) {
  if constexpr (std::is_arithmetic_v<T> && std::is_same_v<value_of<In>, T>) {
    return read_only(in);
  } else {
    return transformed(in, on_boxes<T, boxed<T>, identity>{});
  }
}

template <class T, class Out>
auto scan_output(const Out& out) {
  if constexpr (std::is_arithmetic_v<T> && std::is_same_v<value_of<Out>, T>) {
    return out;
  } else {
    return sink_of<boxed<T>>(unbox_to<Out>{out});
  }
}

template <class T, class Op>
auto scan_operator([[maybe_unused]] const Op& op) {
  if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= sizeof(int) && is_function<Op, plus, T>) {
    return ::cuda::std::plus<>{};  // CUB has tunings for its own.
  } else {
    return on_boxes<T, boxed<T>, Op>{op};
  }
}

template <class In, class Out, class Op, class T, scan_kind Kind>
void scan(gpu_executor gpu, index n, In in, Out out, const Op& op, const scan_start<T, Kind>& start) {
  if (n <= 0) return;
  const auto from = scan_input<T>(in);
  const auto to = scan_output<T>(out);
  const auto combine = scan_operator<T>(op);
  call_cub(gpu, "a scan", [&](void* memory, std::size_t& bytes) {
    if constexpr (Kind == scan_kind::inclusive) {
      return cub::DeviceScan::InclusiveScan(memory, bytes, from, to, combine, n, gpu.stream);
    } else if constexpr (Kind == scan_kind::inclusive_from) {
      return cub::DeviceScan::InclusiveScanInit(memory, bytes, from, to, combine,
                                                boxed<T>(start.initial.value), n, gpu.stream);
    } else {
      return cub::DeviceScan::ExclusiveScan(memory, bytes, from, to, combine,
                                            boxed<T>(start.initial.value), n, gpu.stream);
    }
  });
}

template <team Team, class In, class Out, class Op, class T, scan_kind Kind>
__device__ void scan(Team /*team*/, index n, In in, Out out, Op op, scan_start<T, Kind> start) {
  returning<T, Op> combine{op};
  slot<T>& carried = start.initial;
  for (index tile = 0; tile < n; tile += Team::size()) {
    const index i = tile + Team::rank();
    slot<T> total = static_cast<T>(in[smaller(i, n - 1)]);  // Spare threads repeat the last.
    if (i == tile && (tile > 0 || Kind != scan_kind::inclusive)) total = combine(carried.value, total.value);
    total = Team::scan(total.value, combine);
    Team::sync();
    if constexpr (Kind == scan_kind::exclusive_from) {
      if (i == tile) assign(out[i], carried.value);
      if (i + 1 < smaller(n, tile + Team::size())) assign(out[i + 1], total.value);
    } else if (i < n) {
      assign(out[i], total.value);
    }
    carried = Team::share(total.value, Team::size() - 1);
  }
  Team::sync();
}

}  // namespace dstl::detail

#endif
