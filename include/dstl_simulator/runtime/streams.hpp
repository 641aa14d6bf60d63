// CUDA's functions for streams and events, on the simulator's queue.
#pragma once

#include <dstl_simulator/runtime/launch.hpp>

using cudaEvent_t = dstl::detail::simulated_event*;
using cudaHostFn_t = void (*)(void*);

inline constexpr unsigned cudaEventDefault = 0;
inline constexpr unsigned cudaEventBlockingSync = 1;
inline constexpr cudaStream_t cudaStreamLegacy = nullptr;  // NOLINT(misc-misplaced-const)

namespace dstl::detail::simulator {

inline cudaStream_t per_thread_stream() {
  static thread_local stream own{device::locked()->new_id(), true};
  return &own;
}

/// Returns the result of a query, given a function that says whether the work has finished.
template <std::predicate IsDone>
cudaError_t as_query(IsDone is_done) {
  bool done = false;
  const cudaError_t error = as_cuda_call([&] { done = is_done(); });
  return error == cudaSuccess && !done ? cudaErrorNotReady : error;
}

}  // namespace dstl::detail::simulator

#define cudaStreamPerThread (::dstl::detail::simulator::per_thread_stream())

inline cudaError_t cudaDeviceSynchronize() {
  dstl::detail::simulator::require_launched();
  return dstl::detail::simulator::as_cuda_call(dstl::synchronize);
}

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  *stream = dstl::detail::create_stream(flags);
  return cudaSuccess;
}
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags,
                                                int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}
inline cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  dstl::detail::destroy_stream(stream);
  return cudaSuccess;
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return dstl::detail::simulator::as_cuda_call([=] { dstl::detail::wait(stream); });
}
inline cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return dstl::detail::simulator::as_query([=] { return dstl::detail::is_idle(stream); });
}
inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                       unsigned /*flags*/ = 0) {
  dstl::detail::order_after(stream, *event);
  return cudaSuccess;
}
inline cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  dstl::detail::enqueue(stream, [=] { function(data); });
  return cudaSuccess;
}

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned /*flags*/ = cudaEventDefault) {
  *event = new dstl::detail::simulated_event;
  return cudaSuccess;
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
  dstl::detail::record(*event, stream);
  return cudaSuccess;
}
inline cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return dstl::detail::simulator::as_cuda_call([=] { dstl::detail::wait(*event); });
}
inline cudaError_t cudaEventQuery(cudaEvent_t event) {
  return dstl::detail::simulator::as_query([=] { return dstl::detail::has_passed(*event); });
}
/// The time is the simulator's own, and says nothing about a GPU's.
inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  namespace simulator = dstl::detail::simulator;
  if (!start->time || !stop->time)
    return simulator::misused("cudaEventElapsedTime needs both events to be recorded",
                              cudaErrorInvalidResourceHandle);
  const std::chrono::steady_clock::time_point never;
  if (*start->time == never || *stop->time == never)
    return simulator::misused(
        "cudaEventElapsedTime was called before its events had passed; call cudaEventSynchronize "
        "first",
        cudaErrorNotReady);
  *milliseconds = dstl::detail::milliseconds_between(*start, *stop);
  return cudaSuccess;
}
