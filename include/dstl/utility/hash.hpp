// Stateless pseudo-random bits, computed by hashing a seed and a position.
#pragma once

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

/// Returns output number `step` of the SplitMix64 generator that starts from `seed`.
DSTL_FN constexpr std::uint64_t random_bits(std::uint64_t seed, index step) {
  std::uint64_t bits = seed + (static_cast<std::uint64_t>(step) + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Mixes a word, in a quarter of the time that `random_bits` takes on a GPU.
DSTL_FN constexpr unsigned quick_bits(unsigned word) {
  word *= 0x9e3779b9U;
  return (word ^ word >> 15U) * 0x85ebca6bU;
}

/// Scales 64 random bits to an integer in `[0, n)`.
DSTL_FN inline index random_below(index n, std::uint64_t bits) {
  return static_cast<index>(multiply_high(bits, static_cast<std::uint64_t>(n)));
}

}  // namespace dstl::detail
