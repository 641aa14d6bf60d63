// CUDA's functions that allocate, copy and set memory, on the simulator's memory.
#pragma once

#include <dstl_simulator/runtime/streams.hpp>

// NOLINTBEGIN(performance-enum-size): the sizes are CUDA's.
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
// NOLINTEND(performance-enum-size)

inline constexpr unsigned cudaHostAllocDefault = 0;
inline constexpr unsigned cudaHostAllocPortable = 1;
inline constexpr unsigned cudaHostAllocWriteCombined = 4;
inline constexpr unsigned cudaHostRegisterDefault = 0;
inline constexpr unsigned cudaHostRegisterPortable = 1;
inline constexpr unsigned cudaHostRegisterMapped = 2;
inline constexpr unsigned cudaMemAttachGlobal = 1;
inline constexpr unsigned cudaMemAttachHost = 2;
inline constexpr int cudaCpuDeviceId = -1;

namespace dstl::detail::simulator {

template <class T>
cudaError_t allocate_into(T** pointer, std::size_t bytes, memory_kind kind) {
  if (pointer == nullptr)
    return misused(
        "pass the address of the pointer that is to be set, as in cudaMalloc(&p, bytes)");
  return as_cuda_call(
      [&] { *pointer = bytes == 0 ? nullptr : static_cast<T*>(allocate_simulated(bytes, kind)); });
}

/// Checks a pointer that `call` is about to free. `is_pinned` says which kind of memory it frees.
inline cudaError_t check_free(const char* call, const void* memory, bool is_pinned) {
  const allocation found = device::locked()->allocation_at(memory);
  if (found.begin == memory &&
      (memory == nullptr || (found.kind == memory_kind::pinned) == is_pinned))
    return cudaSuccess;
  return misused(std::string(call) + " was given a pointer that " +
                 (is_pinned ? "cudaMallocHost" : "cudaMalloc") +
                 " did not return, or that has already been freed");
}

inline cudaError_t wait_and_free(const char* call, void* memory, bool is_pinned) {
  if (const cudaError_t error = check_free(call, memory, is_pinned);
      error != cudaSuccess || memory == nullptr)
    return error;
  const cudaError_t error = cudaDeviceSynchronize();
  free_device(memory);
  return error;
}

enum class side_of_bus : unsigned char { host, device, either };

/// Checks that `bytes` from `memory` lie on the given side, and within one allocation. `role` names
/// the pointer in a message.
inline cudaError_t check_range(const std::string& role, const void* memory, std::size_t bytes,
                               side_of_bus side) {
  if (memory == nullptr) return misused(role + " is a null pointer");
  const allocation found = device::locked()->allocation_at(memory);
  if (side == side_of_bus::device && found.kind == memory_kind::pageable)
    return misused(role + " should be device memory, but it is host memory, or it has been freed");
  if (side == side_of_bus::host && found.kind == memory_kind::device)
    return misused(
        role + " should be host memory, but it is device memory; check the direction of the copy");
  if (found.kind == memory_kind::pageable) return cudaSuccess;
  const auto room =
      static_cast<std::size_t>(found.begin + found.bytes - static_cast<const char*>(memory));
  if (bytes <= room) return cudaSuccess;
  return misused("out of bounds: " + role + " has " + std::to_string(room) +
                 " bytes, but the call needs " + std::to_string(bytes));
}

/// Makes a variable known as device memory, and returns its address. It returns null if the program
/// passed `&variable`, which CUDA does not accept.
template <class Symbol>
char* address_of_symbol(Symbol&& symbol) {
  constexpr bool is_text = std::is_array_v<std::remove_reference_t<Symbol>> &&
                           std::is_same_v<std::decay_t<Symbol>, const char*>;
  if constexpr (std::is_lvalue_reference_v<Symbol> && !is_text) {
    auto* address =
        const_cast<char*>(reinterpret_cast<const volatile char*>(std::addressof(symbol)));
    device::locked()->adopt(address, sizeof symbol, memory_kind::device);
    return address;
  } else {
    misused("pass the __device__ or __constant__ variable itself, and not its address or name",
            cudaErrorInvalidSymbol);
    return nullptr;
  }
}

}  // namespace dstl::detail::simulator

template <class T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  return allocate_into(pointer, bytes, dstl::detail::simulator::memory_kind::device);
}
template <class T>
cudaError_t cudaMallocAsync(T** pointer, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(pointer, bytes);
}
template <class T>
cudaError_t cudaMallocPitch(T** pointer, std::size_t* pitch, std::size_t width, std::size_t rows) {
  constexpr std::size_t alignment = 512;
  if (width > SIZE_MAX - alignment || (rows > 0 && width + alignment > SIZE_MAX / rows))
    return dstl::detail::simulator::failed(cudaErrorMemoryAllocation);
  *pitch = (width + alignment - 1) / alignment * alignment;
  return cudaMalloc(pointer, *pitch * rows);
}
template <class T>
cudaError_t cudaMallocManaged(T** pointer, std::size_t bytes,
                              unsigned /*flags*/ = cudaMemAttachGlobal) {
  return allocate_into(pointer, bytes, dstl::detail::simulator::memory_kind::managed);
}
template <class T>
cudaError_t cudaMallocHost(T** pointer, std::size_t bytes,
                           unsigned /*flags*/ = cudaHostAllocDefault) {
  return allocate_into(pointer, bytes, dstl::detail::simulator::memory_kind::pinned);
}
template <class T>
cudaError_t cudaHostAlloc(T** pointer, std::size_t bytes, unsigned flags) {
  return cudaMallocHost(pointer, bytes, flags);
}
template <class T>
cudaError_t cudaHostGetDevicePointer(T** pointer, void* pinned, unsigned /*flags*/) {
  if (dstl::detail::is_pageable(pinned))
    return dstl::detail::simulator::misused(
        "cudaHostGetDevicePointer needs memory from cudaHostAlloc");
  *pointer = static_cast<T*>(pinned);
  return cudaSuccess;
}

/// Kernels may access registered memory, but the checks do not watch it.
inline cudaError_t cudaHostRegister(void* memory, std::size_t bytes, unsigned /*flags*/) {
  namespace simulator = dstl::detail::simulator;
  if (!dstl::detail::is_pageable(memory))
    return simulator::misused("cudaHostRegister needs ordinary host memory");
  simulator::device::locked()->adopt(memory, bytes, simulator::memory_kind::pinned);
  if (simulator::watcher != nullptr) simulator::watcher->leave_unchecked(memory, bytes);
  return cudaSuccess;
}
inline cudaError_t cudaHostUnregister(void* memory) {
  namespace simulator = dstl::detail::simulator;
  const cudaError_t error = cudaDeviceSynchronize();
  simulator::device::locked()->adopt(memory, 0, simulator::memory_kind::pageable);
  if (simulator::watcher != nullptr) simulator::watcher->leave_unchecked(memory, 0);
  return error;
}

inline cudaError_t cudaFree(void* memory) {
  return dstl::detail::simulator::wait_and_free("cudaFree", memory, false);
}
inline cudaError_t cudaFreeHost(void* memory) {
  return dstl::detail::simulator::wait_and_free("cudaFreeHost", memory, true);
}
inline cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  const cudaError_t error = dstl::detail::simulator::check_free("cudaFreeAsync", memory, false);
  if (error == cudaSuccess) dstl::detail::free_pooled(memory, stream);
  return error;
}

inline cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = dstl::detail::simulator::device::locked()->room();
  *total = dstl::detail::simulator::device::capacity;
  return cudaSuccess;
}
/// Managed memory never moves in the simulator.
inline cudaError_t cudaMemPrefetchAsync(const void* /*memory*/, std::size_t /*bytes*/,
                                        int /*device*/, cudaStream_t /*stream*/ = nullptr) {
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                                     std::size_t from_pitch, std::size_t width, std::size_t rows,
                                     cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  namespace simulator = dstl::detail::simulator;
  using enum simulator::side_of_bus;
  simulator::require_launched();
  if (width == 0 || rows == 0) return cudaSuccess;
  if (width > to_pitch || width > from_pitch)
    return simulator::misused("the width of a 2D copy is greater than its pitch; both are in bytes",
                              cudaErrorInvalidPitchValue);
  const auto side_for = [=](cudaMemcpyKind one_way) {
    return kind == cudaMemcpyDefault
               ? either
               : (kind == one_way || kind == cudaMemcpyDeviceToDevice ? device : host);
  };
  cudaError_t error = check_range("the copy's destination", to, (rows - 1) * to_pitch + width,
                                  side_for(cudaMemcpyHostToDevice));
  if (error == cudaSuccess)
    error = check_range("the copy's source", from, (rows - 1) * from_pitch + width,
                        side_for(cudaMemcpyDeviceToHost));
  if (error != cudaSuccess) return error;
  return simulator::as_cuda_call(
      [&] { dstl::detail::copy_rows(to, to_pitch, from, from_pitch, width, rows, stream); });
}
/// As in CUDA, the host does not wait for a copy from device memory to device memory.
inline cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from,
                                std::size_t from_pitch, std::size_t width, std::size_t rows,
                                cudaMemcpyKind kind) {
  const cudaError_t error = cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, kind);
  const bool stays_on_device =
      dstl::detail::is_device_memory(to) && dstl::detail::is_device_memory(from);
  return error != cudaSuccess || stays_on_device ? error : cudaStreamSynchronize(nullptr);
}
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}
inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

inline cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                                     std::size_t rows, cudaStream_t stream = nullptr) {
  if (width == 0 || rows == 0) return cudaSuccess;
  const cudaError_t error =
      check_range("the destination of cudaMemset", to, (rows - 1) * pitch + width,
                  dstl::detail::simulator::side_of_bus::device);
  if (error != cudaSuccess) return error;
  dstl::detail::enqueue(stream, [=] {
    for (std::size_t row = 0; row < rows; ++row)
      std::memset(static_cast<char*>(to) + row * pitch, value, width);
  });
  return cudaSuccess;
}
/// As in CUDA, the host waits only if it can access the memory itself.
inline cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                                std::size_t rows) {
  const cudaError_t error = cudaMemset2DAsync(to, pitch, value, width, rows);
  return error != cudaSuccess || dstl::detail::is_device_memory(to)
             ? error
             : cudaStreamSynchronize(nullptr);
}
inline cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes,
                                   cudaStream_t stream = nullptr) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
inline cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
  return cudaMemset2D(to, bytes, value, bytes, 1);
}

template <class Symbol>
cudaError_t cudaGetSymbolAddress(void** address, Symbol&& symbol) {
  *address = dstl::detail::simulator::address_of_symbol(std::forward<Symbol>(symbol));
  return *address == nullptr ? cudaErrorInvalidSymbol : cudaSuccess;
}
template <class Symbol>
cudaError_t cudaGetSymbolSize(std::size_t* bytes, const Symbol& symbol) {
  *bytes = sizeof symbol;
  return cudaSuccess;
}
template <class Symbol>
cudaError_t cudaMemcpyToSymbolAsync(Symbol&& symbol, const void* from, std::size_t bytes,
                                    std::size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  char* to = dstl::detail::simulator::address_of_symbol(std::forward<Symbol>(symbol));
  return to == nullptr ? cudaErrorInvalidSymbol
                       : cudaMemcpyAsync(to + offset, from, bytes, kind, stream);
}
template <class Symbol>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, Symbol&& symbol, std::size_t bytes,
                                      std::size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  const char* from = dstl::detail::simulator::address_of_symbol(std::forward<Symbol>(symbol));
  return from == nullptr ? cudaErrorInvalidSymbol
                         : cudaMemcpyAsync(to, from + offset, bytes, kind, stream);
}
template <class Symbol>
cudaError_t cudaMemcpyToSymbol(Symbol&& symbol, const void* from, std::size_t bytes,
                               std::size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  const cudaError_t error =
      cudaMemcpyToSymbolAsync(std::forward<Symbol>(symbol), from, bytes, offset, kind);
  return error != cudaSuccess ? error : cudaStreamSynchronize(nullptr);
}
template <class Symbol>
cudaError_t cudaMemcpyFromSymbol(void* to, Symbol&& symbol, std::size_t bytes,
                                 std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  const cudaError_t error =
      cudaMemcpyFromSymbolAsync(to, std::forward<Symbol>(symbol), bytes, offset, kind);
  return error != cudaSuccess ? error : cudaStreamSynchronize(nullptr);
}
