// Versions of the standard random distributions that also work in kernels. Unlike the standard's,
// they keep no state between draws, consume a fixed number of a `philox` engine's words for each
// draw, and throw if a parameter is invalid.
#pragma once

#include <iosfwd>

#include <dstl/random/narrowing.hpp>
#include <dstl/random/variates.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/utility/tuple.hpp>

namespace dstl {
namespace detail {

/// The base class of each distribution's `param_type`. A derived class adds `result_type`, `words`
/// (the number of 32-bit words that a draw consumes), `draw(engine)`, an accessor for each
/// parameter, `min()`, `max()` and `range()`, which bounds the values that can actually be drawn.
template <class... Ts>
struct parameter_set {
  tuple<Ts...> values;

  DSTL_FN friend bool operator==(const parameter_set& a, const parameter_set& b) {
    return a.values == b.values;
  }
};

DSTL_FN inline void require_parameters(bool are_valid, const char* message) {
  if (!are_valid) fail<std::invalid_argument>(message);
}

template <class T>
inline constexpr T highest = std::numeric_limits<T>::max();

/// Returns the greatest finite `T` if `is_upper` is true, and otherwise the lowest.
template <floating T>
DSTL_FN T limit(bool is_upper) {
  return detail::neighbour(convert<T>(is_upper ? INFINITY : -INFINITY), !is_upper);
}

/// Reads a number from a stream, and sets `failbit` if it does not fit in a `T`. One-byte integers
/// are read as numbers, not as characters.
template <number T, class Char, class Traits>
T read_number(std::basic_istream<Char, Traits>& in) {
  std::conditional_t<floating<T>, widened_t<T>, decltype(+widened_t<T>())> given{};
  // Note the sign first, because a stream wraps a negative number around for an unsigned type.
  const bool is_negative = ws(in).peek() == in.widen('-');
  in >> given;
  if (!reaches<T>(given) || (is_negative && given > 0)) in.setstate(in.failbit);
  return detail::convert<T>(given);
}

/// Reads a distribution's parameters from a stream. Invalid input sets `failbit` and leaves
/// `parameters` unchanged. This code cannot go in `operator>>`, because nvcc does not find a
/// class's template parameters from a generic lambda in a friend function.
template <class Stream, class Parameters>
void read_parameters(Stream& in, Parameters& parameters) {
  detail::with_members(parameters.values, [&]<class... Ts>(Ts... each) {
    ((each = detail::read_number<Ts>(in)), ...);
    try {
      if (!in.fail()) parameters = Parameters(each...);
    } catch (const std::invalid_argument&) {
      in.setstate(in.failbit);
    }
  });
}

/// Implements the members that all distributions share, on top of their `Parameters`.
template <class Parameters>
class distribution : public Parameters {
 public:
  using param_type = Parameters;
  using typename Parameters::result_type;

  distribution() = default;
  DSTL_FN explicit distribution(const param_type& parameters) : Parameters(parameters) {}

  DSTL_FN void reset() {}
  [[nodiscard]] DSTL_FN param_type param() const { return *this; }
  DSTL_FN void param(const param_type& parameters) { Parameters::operator=(parameters); }

  template <bit_engine Engine>
  DSTL_FN result_type operator()(Engine& engine) const {
    return this->draw(engine);
  }
  template <bit_engine Engine>
  DSTL_FN result_type operator()(Engine& engine, const param_type& parameters) const {
    return parameters.draw(engine);
  }

  template <class Char, class Traits>
  friend auto& operator<<(std::basic_ostream<Char, Traits>& out, const distribution& written) {
    const auto flags = out.flags(out.dec);
    const auto precision = out.precision(std::numeric_limits<double>::max_digits10);
    detail::with_members(written.values, [&](const auto& first, const auto&... others) {
      ((out << +detail::widened(first)), ..., (out << ' ' << +detail::widened(others)));
    });
    out.precision(precision);
    out.flags(flags);
    return out;
  }
  template <class Char, class Traits>
  friend auto& operator>>(std::basic_istream<Char, Traits>& in, distribution& read) {
    const auto flags = in.flags(in.dec | in.skipws);
    detail::read_parameters(in, static_cast<Parameters&>(read));
    in.flags(flags);
    return in;
  }
};

template <class Distribution, class T>
struct uniform_int_parameters : parameter_set<T, T> {
  using distribution_type = Distribution;
  using result_type = T;
  static constexpr int words = sizeof(T) > 4 ? 4 : 2;

  DSTL_FN uniform_int_parameters() : uniform_int_parameters(0) {}
  DSTL_FN explicit uniform_int_parameters(T a, T b = highest<T>) : parameter_set<T, T>{{a, b}} {
    require_parameters(a <= b, "dstl: a uniform distribution needs a <= b");
  }
  [[nodiscard]] DSTL_FN T a() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T b() const { return dstl::get<1>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return a(); }
  [[nodiscard]] DSTL_FN T max() const { return b(); }
  /// Returns bounds that every draw lies within.
  [[nodiscard]] DSTL_FN draw_range<T> range() const { return {a(), b()}; }

  /// Scales a random fraction to the interval. The fraction has 64 bits, or 128 for a 64-bit type,
  /// which keeps the bias below 2^-32.
  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    const auto first = static_cast<std::uint64_t>(+a());
    const std::uint64_t count = static_cast<std::uint64_t>(+b()) - first + 1;
    const auto upper = detail::draw_bits<std::uint64_t>(engine);
    std::uint64_t offset = count == 0 ? upper : multiply_high(upper, count);
    if constexpr (sizeof(T) > 4) {
      const std::uint64_t carried = multiply_high(detail::draw_bits<std::uint64_t>(engine), count);
      offset += upper * count + carried < carried ? 1 : 0;
    }
    const std::uint64_t drawn = first + offset;
    return static_cast<T>(drawn);
  }
};

/// The base class for the parameters of floating-point distributions. A distribution of 16-bit
/// floats draws a `float` and rounds it.
template <class T, class... Parameters>
struct real_parameters : parameter_set<T, Parameters...> {
  using result_type = T;
  static constexpr int words = sizeof(widened_t<T>) / 4;

  DSTL_FN explicit real_parameters(T first, Parameters... others)
      : parameter_set<T, Parameters...>{{first, others...}} {}
};

template <class Distribution, class T>
struct uniform_real_parameters : real_parameters<T, T> {
  using distribution_type = Distribution;
  /// Tells `generate_random` to keep a draw within `range()` when rounding it to another type.
  static constexpr bool is_half_open = true;

  DSTL_FN uniform_real_parameters() : uniform_real_parameters(convert<T>(0)) {}
  DSTL_FN explicit uniform_real_parameters(T a, T b = convert<T>(1)) : real_parameters<T, T>(a, b) {
    require_parameters(low() <= high() && high() - low() <= highest<real>,
                       "dstl: a uniform distribution needs a <= b, and a finite b - a");
  }
  [[nodiscard]] DSTL_FN T a() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T b() const { return dstl::get<1>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return a(); }
  [[nodiscard]] DSTL_FN T max() const { return b(); }
  /// Returns bounds that every draw lies within.
  [[nodiscard]] DSTL_FN draw_range<widened_t<T>> range() const {
    return {low(), low() < high() ? convert<real>(detail::neighbour(b(), false)) : low()};
  }

  /// Uses `fma`, so that the result is rounded once whatever the compiler's flags. A result that
  /// rounds up to `b` is replaced by `a`. A 16-bit float is rounded down, so that each value's
  /// probability is proportional to the gap above it.
  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    const real x = std::fma(fraction_of<real>(detail::draw_bits<word_of<real>>(engine)),
                            high() - low(), low());
    return x < high() ? rounded_towards<T>(x, false) : a();
  }

 private:
  using real = widened_t<T>;
  [[nodiscard]] DSTL_FN real low() const { return convert<real>(a()); }
  [[nodiscard]] DSTL_FN real high() const { return convert<real>(b()); }
};

template <class Distribution, class T>
struct normal_parameters : real_parameters<T, T> {
  using distribution_type = Distribution;

  DSTL_FN normal_parameters() : normal_parameters(convert<T>(0)) {}
  DSTL_FN explicit normal_parameters(T mean, T stddev = convert<T>(1))
      : real_parameters<T, T>(mean, stddev) {
    require_parameters(widened(stddev) >= 0, "dstl: a standard deviation cannot be negative");
    if constexpr (half_precision<T>) range().template require_fits<T>();
  }
  [[nodiscard]] DSTL_FN T mean() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T stddev() const { return dstl::get<1>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return limit<T>(false); }
  [[nodiscard]] DSTL_FN T max() const { return limit<T>(true); }
  /// Returns bounds that every draw lies within.
  [[nodiscard]] DSTL_FN draw_range<widened_t<T>> range() const {
    const real reach = widened(stddev()) * (this->words == 1 ? 6.4F : 9.2F);
    return {widened(mean()) - reach, widened(mean()) + reach};
  }

  /// Draws by inverting the cumulative distribution function. The Box-Muller method produces pairs,
  /// which would make each draw depend on its neighbour's random word.
  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    const auto word = detail::draw_bits<word_of<real>>(engine);
    const real below = detail::normal_quantile(tail_fraction_of<real>(word >> 1U));
    return convert<T>(std::fma(word % 2 == 0 ? below : -below, widened(stddev()), widened(mean())));
  }

 private:
  using real = widened_t<T>;
};

template <class Distribution>
struct bernoulli_parameters : parameter_set<double> {
  using distribution_type = Distribution;
  using result_type = bool;
  static constexpr int words = 2;

  DSTL_FN bernoulli_parameters() : bernoulli_parameters(0.5) {}
  DSTL_FN explicit bernoulli_parameters(double p) : parameter_set<double>{{p}} {
    require_parameters(p >= 0 && p <= 1, "dstl: a probability must lie in [0, 1]");
  }
  [[nodiscard]] DSTL_FN double p() const { return dstl::get<0>(values); }
  [[nodiscard]] DSTL_FN bool min() const { return false; }
  [[nodiscard]] DSTL_FN bool max() const { return true; }
  /// Returns bounds that every draw lies within.
  [[nodiscard]] DSTL_FN draw_range<int> range() const { return {0, 1}; }

  template <class Engine>
  DSTL_FN bool draw(Engine& engine) const {
    return fraction_of<double>(detail::draw_bits<std::uint64_t>(engine)) < p();
  }
};

template <class Distribution, class T>
struct exponential_parameters : real_parameters<T> {
  using distribution_type = Distribution;

  DSTL_FN exponential_parameters() : exponential_parameters(convert<T>(1)) {}
  DSTL_FN explicit exponential_parameters(T lambda) : real_parameters<T>(lambda) {
    require_parameters(widened(lambda) > 0,
                       "dstl: an exponential distribution needs a positive rate");
    if constexpr (half_precision<T>) range().template require_fits<T>();
  }
  [[nodiscard]] DSTL_FN T lambda() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return convert<T>(0); }
  [[nodiscard]] DSTL_FN T max() const { return limit<T>(true); }
  /// Returns bounds that every draw lies within.
  [[nodiscard]] DSTL_FN draw_range<widened_t<T>> range() const {
    return {0, (this->words == 1 ? 22.9F : 45.1F) / widened(lambda())};
  }

  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    using real = widened_t<T>;
    const real tail = tail_fraction_of<real>(detail::draw_bits<word_of<real>>(engine));
    return convert<T>((0 - std::log(tail)) / widened(lambda()));
  }
};

}  // namespace detail

/// `uniform_int_distribution(a, b)` draws each integer in `[a, b]` with equal probability.
template <std::integral T = int>
  requires(!std::same_as<T, bool> && sizeof(T) <= 8)
struct uniform_int_distribution
    : detail::distribution<detail::uniform_int_parameters<uniform_int_distribution<T>, T>> {
  using uniform_int_distribution::distribution::distribution;
  uniform_int_distribution() = default;
  DSTL_FN explicit uniform_int_distribution(T a, T b = detail::highest<T>)
      : uniform_int_distribution::distribution(
            typename uniform_int_distribution::param_type(a, b)) {}
};

/// `uniform_real_distribution(a, b)` draws uniformly from `[a, b)`, and never returns `b`.
template <detail::drawable_real T = double>
struct uniform_real_distribution
    : detail::distribution<detail::uniform_real_parameters<uniform_real_distribution<T>, T>> {
  using uniform_real_distribution::distribution::distribution;
  uniform_real_distribution() = default;
  DSTL_FN explicit uniform_real_distribution(T a, T b = detail::convert<T>(1))
      : uniform_real_distribution::distribution(
            typename uniform_real_distribution::param_type(a, b)) {}
};

/// `normal_distribution(mean, stddev)` draws from a normal distribution. Draws reach up to 6.3
/// standard deviations from the mean for `float`, and 9.1 for `double`.
template <detail::drawable_real T = double>
struct normal_distribution
    : detail::distribution<detail::normal_parameters<normal_distribution<T>, T>> {
  using normal_distribution::distribution::distribution;
  normal_distribution() = default;
  DSTL_FN explicit normal_distribution(T mean, T stddev = detail::convert<T>(1))
      : normal_distribution::distribution(typename normal_distribution::param_type(mean, stddev)) {}
};

/// `bernoulli_distribution(p)` returns true with probability `p`.
struct bernoulli_distribution
    : detail::distribution<detail::bernoulli_parameters<bernoulli_distribution>> {
  using bernoulli_distribution::distribution::distribution;
  bernoulli_distribution() = default;
  DSTL_FN explicit bernoulli_distribution(double p)
      : bernoulli_distribution::distribution(bernoulli_distribution::param_type(p)) {}
};

/// `exponential_distribution(lambda)` draws from the exponential distribution whose mean is
/// `1 / lambda`.
template <detail::drawable_real T = double>
struct exponential_distribution
    : detail::distribution<detail::exponential_parameters<exponential_distribution<T>, T>> {
  using exponential_distribution::distribution::distribution;
  exponential_distribution() = default;
  DSTL_FN explicit exponential_distribution(T lambda)
      : exponential_distribution::distribution(
            typename exponential_distribution::param_type(lambda)) {}
};

}  // namespace dstl
