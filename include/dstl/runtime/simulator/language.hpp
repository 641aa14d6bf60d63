// Defines CUDA's keywords, barriers and warp collectives for an ordinary C++ compiler.
#pragma once

#include <cmath>
#include <concepts>

#include <dstl/runtime/simulator/scheduler.hpp>

#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// In a file that `dstl_simulate` builds, rewrite.py translates these keywords instead.
#ifndef DSTL_REWRITTEN
#define __device__
#define __global__
#define __constant__
// The ABI tag lets module.hpp find shared variables in the symbol table.
#define __shared__ __attribute__((used, abi_tag("dstl_shared"))) static
#endif

// These functions are macros so that the scheduler can tell one call site from another.
#define DSTL_CALL_SITE {__FILE__, __LINE__, __COUNTER__}
#define __syncthreads() __syncthreads_at(DSTL_CALL_SITE)
#define __syncthreads_count(...) __syncthreads_count_at(DSTL_CALL_SITE, __VA_ARGS__)
#define __syncthreads_and(...) __syncthreads_and_at(DSTL_CALL_SITE, __VA_ARGS__)
#define __syncthreads_or(...) __syncthreads_or_at(DSTL_CALL_SITE, __VA_ARGS__)
#define __activemask() __activemask_at(DSTL_CALL_SITE)

namespace dstl::detail::simulator {

/// A type that CUDA's shuffle and match functions accept. Integers narrower than `int` are
/// promoted.
template <class T>
concept lane_value = requires(T value) { +value; } &&
                     (std::is_arithmetic_v<T> || std::is_enum_v<T>) && sizeof(T) <= 8;

template <class T>
std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

inline void give_all(thread* lanes, unsigned members, std::uint64_t result) {
  for (; members != 0; members &= members - 1) lanes[lowest_lane(members)].result = result;
}

/// The collective for a shuffle: each lane reads its source lane's value, or 0 if the source lane
/// does not participate. `Kind` makes each kind of shuffle a distinct collective, so that lanes in
/// different kinds do not match.
template <char Kind>
void read_sources(thread* lanes, unsigned members) {
  for (unsigned rest = members; rest != 0; rest &= rest - 1) {
    thread& reader = lanes[lowest_lane(rest)];
    if ((members >> reader.source & 1U) == 0) reader.source = -1;
    reader.result = reader.source >= 0 ? lanes[reader.source].value : 0;
  }
}

/// Returns the mask of the lanes in `members` whose value equals `value`.
inline unsigned lanes_holding(const thread* lanes, unsigned members, std::uint64_t value) {
  unsigned holding = 0;
  for (; members != 0; members &= members - 1)
    holding |= lanes[lowest_lane(members)].value == value ? members & -members : 0;
  return holding;
}

/// Implements all four shuffles. `source(lane, first)` returns the lane to read, or -1 to keep the
/// lane's own value. `first` is the first lane in the caller's group of `width` lanes.
template <char Kind, class T, class Source>
T shuffle(const char* call, unsigned mask, T value, int width, Source source) {
  scheduler& kernel = scheduler::current();
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0)
    kernel.refuse(call, "a width that is not a power of two up to 32");
  const int from = source(kernel.lane(), kernel.lane() & -width);
  const std::uint64_t bits = kernel.exchange(call, read_sources<Kind>, mask, bits_of(value),
                                             from < 0 ? kernel.lane() : from);
  if (watcher != nullptr && !kernel.has_read_a_member()) watcher->shuffle_left_mask(call);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T, class Op>
T reduce_lanes(const char* call, unsigned mask, T value, Op /*op*/) {
  const collective reduce = [](thread* lanes, unsigned members) {
    auto total = static_cast<T>(lanes[lowest_lane(members)].value);
    for (unsigned rest = members & (members - 1); rest != 0; rest &= rest - 1)
      total = static_cast<T>(Op{}(total, static_cast<T>(lanes[lowest_lane(rest)].value)));
    give_all(lanes, members, bits_of(total));
  };
  return static_cast<T>(scheduler::current().exchange(call, reduce, mask, bits_of(value)));
}

/// Only one thread runs at a time, so a fence just stops the compiler from reordering, and informs
/// the checks.
inline void fence(bool is_for_block) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (watcher != nullptr) watcher->fence(is_for_block);
}

inline constexpr auto lesser = [](auto a, auto b) { return b < a ? b : a; };
inline constexpr auto greater_of = [](auto a, auto b) { return a < b ? b : a; };
/// Adds two numbers. Integer overflow wraps around, as it does on a GPU.
inline constexpr auto sum = []<class T>(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    const std::uint64_t wide = static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b);
    return static_cast<T>(wide);
  } else {
    return a + b;
  }
};

/// CUDA's built-in functions. A using-directive below makes them global, as they are in CUDA.
namespace builtins {

inline void __syncthreads_at(const call_site& site) {
  scheduler::current().synchronize("__syncthreads", site, false);
}
inline int __syncthreads_count_at(const call_site& site, int vote) {
  return scheduler::current().synchronize("__syncthreads_count", site, vote != 0).votes;
}
inline int __syncthreads_and_at(const call_site& site, int vote) {
  return scheduler::current().synchronize("__syncthreads_and", site, vote == 0).votes == 0;
}
inline int __syncthreads_or_at(const call_site& site, int vote) {
  return scheduler::current().synchronize("__syncthreads_or", site, vote != 0).votes != 0;
}

inline unsigned __activemask_at(const call_site& site) {
  return scheduler::current().active_lanes(site);
}

inline void __syncwarp(unsigned mask = ~0U) {
  scheduler::current().exchange(
      "__syncwarp", [](thread* /*lanes*/, unsigned /*members*/) {}, mask, 0);
}

template <lane_value T>
auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  return shuffle<'i'>("__shfl_sync", mask, +value, width,
                      [=](int /*lane*/, int first) { return first + (source & (width - 1)); });
}
template <lane_value T>
auto __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = warpSize) {
  return shuffle<'u'>("__shfl_up_sync", mask, +value, width, [=](int lane, int first) {
    const int source = lane - static_cast<int>(distance % warpSize);
    return source >= first ? source : -1;
  });
}
template <lane_value T>
auto __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = warpSize) {
  return shuffle<'d'>("__shfl_down_sync", mask, +value, width, [=](int lane, int first) {
    const int source = lane + static_cast<int>(distance % warpSize);
    return source < first + width ? source : -1;
  });
}
template <lane_value T>
auto __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
  return shuffle<'x'>("__shfl_xor_sync", mask, +value, width, [=](int lane, int first) {
    const int source = lane ^ (bits & (warpSize - 1));
    return source < first + width ? source : -1;
  });
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  const collective count = [](thread* lanes, unsigned members) {
    give_all(lanes, members, lanes_holding(lanes, members, 1));
  };
  return static_cast<unsigned>(
      scheduler::current().exchange("__ballot_sync", count, mask, vote != 0));
}
inline int __any_sync(unsigned mask, int vote) {
  return reduce_lanes<int>("__any_sync", mask, vote != 0, std::logical_or<>{});
}
inline int __all_sync(unsigned mask, int vote) {
  return reduce_lanes<int>("__all_sync", mask, vote != 0, std::logical_and<>{});
}

template <lane_value T>
unsigned __match_any_sync(unsigned mask, T value) {
  const collective match = [](thread* lanes, unsigned members) {
    for (unsigned rest = members; rest != 0; rest &= rest - 1)
      lanes[lowest_lane(rest)].result =
          lanes_holding(lanes, members, lanes[lowest_lane(rest)].value);
  };
  return static_cast<unsigned>(
      scheduler::current().exchange("__match_any_sync", match, mask, bits_of(+value)));
}
template <lane_value T>
unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  const collective match = [](thread* lanes, unsigned members) {
    give_all(
        lanes, members,
        lanes_holding(lanes, members, lanes[lowest_lane(members)].value) == members ? members : 0);
  };
  const auto matching = static_cast<unsigned>(
      scheduler::current().exchange("__match_all_sync", match, mask, bits_of(+value)));
  *all_match = matching != 0;
  return matching;
}

#define DSTL_LANE_REDUCTION(name, T, op) \
  inline T name(unsigned mask, T value) { return reduce_lanes(#name, mask, value, op); }
DSTL_LANE_REDUCTION(__reduce_add_sync, int, sum)
DSTL_LANE_REDUCTION(__reduce_add_sync, unsigned, sum)
DSTL_LANE_REDUCTION(__reduce_min_sync, int, lesser)
DSTL_LANE_REDUCTION(__reduce_min_sync, unsigned, lesser)
DSTL_LANE_REDUCTION(__reduce_max_sync, int, greater_of)
DSTL_LANE_REDUCTION(__reduce_max_sync, unsigned, greater_of)
DSTL_LANE_REDUCTION(__reduce_and_sync, unsigned, std::bit_and<>{})
DSTL_LANE_REDUCTION(__reduce_or_sync, unsigned, std::bit_or<>{})
DSTL_LANE_REDUCTION(__reduce_xor_sync, unsigned, std::bit_xor<>{})
#undef DSTL_LANE_REDUCTION

inline void __threadfence() { fence(false); }
inline void __threadfence_block() { fence(true); }
inline void __threadfence_system() { fence(false); }

inline void __nanosleep(unsigned /*nanoseconds*/) { scheduler::current().poll(); }

[[noreturn]] inline void __trap() { scheduler::current().trap("it stopped the kernel"); }

template <class T>
T __ldg(const T* address) {
  return *address;
}

}  // namespace builtins
}  // namespace dstl::detail::simulator

using namespace dstl::detail::simulator::builtins;
