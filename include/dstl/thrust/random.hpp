// Thrust's default random engine and its distributions. They return the numbers that Thrust's do,
// so they cannot be dstl's own.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <dstl/runtime/config.hpp>
#include <dstl/utility/pair.hpp>

namespace dstl::detail::ported {

/// An engine that states its least and greatest results as constants, as Thrust's engines do.
template <class Engine>
concept thrust_engine = requires { Engine::max - Engine::min; };

/// Returns the `x` for which `erfc(x) == y`, where `0 < y <= 1`.
template <class T>
DSTL_FN T inverse_erfc(T y) {
#ifdef __NVCC__
  return ::erfcinv(y);
#else
  // Newton's method on the logarithm of `erfc`, which converges from this upper bound.
  constexpr int steps = 6;
  constexpr double half_root_pi = 0.88622692545275801;
  const double goal = std::log(static_cast<double>(y));
  double x = std::sqrt(std::fmax(-goal, 0.0));
  for (int step = 0; step < steps; ++step) {
    const double now = std::erfc(x);
    x += (std::log(now) - goal) * now * std::exp(x * x) * half_root_pi;
  }
  return static_cast<T>(x);
#endif
}

/// The members that every distribution has. `Derived` provides `draw(engine, parameters)`.
template <class Derived, class T>
class distribution {
 public:
  using result_type = T;
  using param_type = pair<T, T>;

  DSTL_FN explicit distribution(const param_type& parameters) : parameters_(parameters) {}

  template <thrust_engine Engine>
  DSTL_FN T operator()(Engine& engine) const {
    return Derived::draw(engine, parameters_);
  }
  template <thrust_engine Engine>
  DSTL_FN T operator()(Engine& engine, const param_type& parameters) const {
    return Derived::draw(engine, parameters);
  }

  DSTL_FN void reset() {}
  [[nodiscard]] DSTL_FN param_type param() const { return parameters_; }
  DSTL_FN void param(const param_type& parameters) { parameters_ = parameters; }
  DSTL_FN friend bool operator==(const Derived& a, const Derived& b) {
    return a.param() == b.param();
  }

 private:
  param_type parameters_;
};

/// A distribution whose parameters are its bounds.
template <class Derived, class T>
struct bounded_distribution : distribution<Derived, T> {
  DSTL_FN explicit bounded_distribution(const pair<T, T>& bounds)
      : distribution<Derived, T>(bounds) {}

  [[nodiscard]] DSTL_FN T a() const { return this->param().first; }
  [[nodiscard]] DSTL_FN T b() const { return this->param().second; }
  [[nodiscard]] DSTL_FN T min() const { return a(); }
  [[nodiscard]] DSTL_FN T max() const { return b(); }
};

}  // namespace dstl::detail::ported

namespace dstl::thrust {
namespace random {

/// The engine whose next state is `(A * state + C) % M`. An `M` of 0 stands for the number of
/// values that a `T` has.
template <std::unsigned_integral T, T A, T C, T M>
class linear_congruential_engine {
  static_assert(std::uint64_t{M} <= std::uint64_t{1} << 32U || (M & (M - 1)) == 0,
                "dstl: the modulus must be at most 2^32, or a power of two");

 public:
  using result_type = T;
  static constexpr T multiplier = A;
  static constexpr T increment = C;
  static constexpr T modulus = M;
  static constexpr T min = C == 0 ? 1 : 0;
  static constexpr T max = static_cast<T>(M - 1);
  static constexpr T default_seed = 1;

  DSTL_FN linear_congruential_engine() : linear_congruential_engine(default_seed) {}
  DSTL_FN explicit linear_congruential_engine(T value) { seed(value); }

  DSTL_FN void seed(T value = default_seed) {
    state_ = reduced(value);
    if (state_ == 0 && reduced(C) == 0) state_ = 1;
  }

  DSTL_FN T operator()() { return state_ = reduced(std::uint64_t{A} * state_ + C); }

  /// Skips `count` numbers, in O(log count) time. Two steps together are again one multiplication
  /// and one addition, so the length of a step can be doubled.
  DSTL_FN void discard(unsigned long long count) {
    std::uint64_t times = A;
    std::uint64_t added = C;
    for (; count != 0; count >>= 1U) {
      if ((count & 1U) != 0) state_ = reduced(times * state_ + added);
      added = reduced(times * added + added);
      times = reduced(times * times);
    }
  }

  DSTL_FN friend bool operator==(linear_congruential_engine a, linear_congruential_engine b) {
    return a.state_ == b.state_;
  }

 private:
  DSTL_FN static T reduced(std::uint64_t value) {
    if constexpr (M != 0) value %= M;
    return static_cast<T>(value);
  }

  T state_ = 1;
};

using minstd_rand0 = linear_congruential_engine<std::uint32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<std::uint32_t, 48271, 0, 2147483647>;
using default_random_engine = minstd_rand;

/// Numbers that are uniform between `a` and `b`.
template <std::floating_point T = double>
struct uniform_real_distribution
    : detail::ported::bounded_distribution<uniform_real_distribution<T>, T> {
  DSTL_FN explicit uniform_real_distribution(T a = 0, T b = 1)
      : uniform_real_distribution(pair<T, T>(a, b)) {}
  DSTL_FN explicit uniform_real_distribution(const pair<T, T>& bounds)
      : uniform_real_distribution::bounded_distribution(bounds) {}

  template <class Engine>
  DSTL_FN static T draw(Engine& engine, const pair<T, T>& bounds) {
    constexpr auto span = Engine::max - Engine::min;
    const T fraction = static_cast<T>(engine() - Engine::min) / (static_cast<T>(span) + 1);
    return fraction * (bounds.second - bounds.first) + bounds.first;
  }
};

/// Integers from `a` to `b`. As in Thrust, each is a real number that is rounded towards zero.
template <std::integral T = int>
struct uniform_int_distribution
    : detail::ported::bounded_distribution<uniform_int_distribution<T>, T> {
  static constexpr T greatest = std::numeric_limits<T>::max();

  DSTL_FN explicit uniform_int_distribution(T a = 0, T b = greatest)
      : uniform_int_distribution(pair<T, T>(a, b)) {}
  DSTL_FN explicit uniform_int_distribution(const pair<T, T>& bounds)
      : uniform_int_distribution::bounded_distribution(bounds) {}

  template <class Engine>
  DSTL_FN static T draw(Engine& engine, const pair<T, T>& bounds) {
    return static_cast<T>(uniform_real_distribution<double>::draw(
        engine, {static_cast<double>(bounds.first), static_cast<double>(bounds.second) + 1}));
  }
};

/// Normally distributed numbers. Each comes from one number of the engine, by inverting the
/// distribution function.
template <std::floating_point T = double>
struct normal_distribution : detail::ported::distribution<normal_distribution<T>, T> {
  DSTL_FN explicit normal_distribution(T mean = 0, T stddev = 1)
      : normal_distribution(pair<T, T>(mean, stddev)) {}
  DSTL_FN explicit normal_distribution(const pair<T, T>& parameters)
      : normal_distribution::distribution(parameters) {}

  [[nodiscard]] DSTL_FN T mean() const { return this->param().first; }
  [[nodiscard]] DSTL_FN T stddev() const { return this->param().second; }

  template <class Engine>
  DSTL_FN static T draw(Engine& engine, const pair<T, T>& parameters) {
    constexpr auto span = Engine::max - Engine::min;
    constexpr auto root_two = static_cast<T>(1.4142135623730951);
    constexpr auto unit = static_cast<T>(1 / static_cast<double>(span));
    // The probability is measured from the nearer end, where a float is precise.
    const auto drawn = engine() - Engine::min;
    const bool is_above = drawn > span / 2;
    const T tail = static_cast<T>(is_above ? span - drawn : drawn) * unit + unit / 2;
    const T scale = parameters.second * (is_above ? root_two : -root_two);
    return parameters.first + scale * detail::ported::inverse_erfc(2 * tail);
  }
};

}  // namespace random

using random::default_random_engine;
using random::linear_congruential_engine;
using random::minstd_rand;
using random::minstd_rand0;
using random::normal_distribution;
using random::uniform_int_distribution;
using random::uniform_real_distribution;

}  // namespace dstl::thrust
