// Turns an engine's output words into random bits, fractions and normal variates. Each result
// consumes a fixed number of words.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <limits>

#include <dstl/simt/approximate.hpp>
#include <dstl/utility/integer.hpp>
#include <dstl/utility/number.hpp>

namespace dstl::detail {

/// A source of random bits, such as `philox` or one of the standard's engines.
template <class Engine>
concept bit_engine = requires(Engine& engine) {
  { engine() } -> std::unsigned_integral;
  Engine::min() < Engine::max();
};

/// One of `float`, `double`, `half` and `bfloat16`.
template <class T>
concept drawable_real = std::same_as<T, float> || std::same_as<T, double> || half_precision<T>;

/// Holds an engine's output range as constants, because the `min()` and `max()` of the standard
/// engines are host functions, which kernels cannot call.
template <class Engine>
struct engine_range {
  static constexpr std::uint64_t least = Engine::min();
  static constexpr std::uint64_t span = Engine::max() - least;
  /// The number of uniform bits that one call of the engine yields, provided that results above
  /// `largest` are rejected and drawn again.
  static constexpr int bits =
      span == UINT64_MAX ? 64 : static_cast<int>(std::bit_width(span + 1)) - 1;
  static constexpr std::uint64_t largest = UINT64_MAX >> (64 - bits);
};

/// Returns a `Word` of uniform random bits, calling the engine as often as needed.
DSTL_EITHER_SIDE
template <class Word, class Engine>
DSTL_FN Word draw_bits(Engine& engine) {
  using range = engine_range<Engine>;
  std::uint64_t word = 0;
  for (int filled = 0; filled < 8 * size_of<Word>; filled += range::bits) {
    std::uint64_t drawn = engine() - range::least;
    if constexpr (range::span != range::largest) {
      while (drawn > range::largest) drawn = engine() - range::least;
    }
    word |= drawn << filled;
  }
  return static_cast<Word>(word);
}

/// 2^-n, where n is the number of bits in `word_of<T>`.
template <class T>
inline constexpr T per_word = static_cast<T>(sizeof(T) == 4 ? 0x1p-32 : 0x1p-64);

/// Converts random bits to a fraction in `[0, 1)` that is an exact multiple of 2^-24 for `float`,
/// or 2^-53 for `double`.
template <class T>
DSTL_FN T fraction_of(word_of<T> word) {
  constexpr unsigned spare = sizeof(T) == 4 ? 8 : 11;
  return static_cast<T>(word >> spare) * (per_word<T> * (1U << spare));
}

/// Converts random bits to a fraction in `(0, 1]`. The values are spaced more finely near 0, which
/// is the region that produces a distribution's tail.
template <class T>
DSTL_FN T tail_fraction_of(word_of<T> word) {
  return (static_cast<T>(word) + T{0.5}) * per_word<T>;
}

/// Returns the `x` at which the standard normal cumulative distribution function equals `p`, for
/// `p` in `[2^-33, 0.5]`.
///
/// The ratio `x / (2p - 1)` is a smooth function of `t`. A fitted polynomial approximates the ratio
/// to four parts in ten million.
DSTL_FN inline float normal_quantile(float p) {
  const float t = 30 * quick_reciprocal(quick_log2(p - p * p) - 22) + 1;
  constexpr float terms[] = {-1392.52161F, 2037.53613F,  -538.897278F, -571.924683F, 335.545044F,
                             59.8142242F,  -83.7232208F, 9.34438229F,  16.3956661F,  -3.96387005F,
                             2.1831696F,   6.6475172F,   2.67976165F};
  float ratio = terms[0];
  DSTL_UNROLL
  for (int i = 1; i < 13; ++i) ratio = ratio * t + terms[i];
  return ratio * (2 * p - 1);
}

DSTL_FN inline double normal_quantile(double p) {
#ifdef __CUDA_ARCH__
  return normcdfinv(p);
#else
  // Formula 26.2.23 of Abramowitz and Stegun is accurate to three digits, and each step of Halley's
  // method triples the number of correct digits.
  const double t = std::sqrt(-2 * std::log(p));
  double x = (2.515517 + t * (0.802853 + t * 0.010328)) /
                 (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
             t;
  for (int step = 0; step < 2; ++step) {
    constexpr double root_half = 0.7071067811865476;
    constexpr double root_two_pi = 2.5066282746310002;
    const double error = (std::erfc(-x * root_half) / 2 - p) * root_two_pi * std::exp(x * x / 2);
    x -= error / (1 + x * error / 2);
  }
  return x;
#endif
}

}  // namespace dstl::detail
