// The standard's distributions, for kernels too. Unlike the standard's, each draw takes a fixed
// number of a `philox`'s words and keeps no state, and a bad parameter throws.
#pragma once

#include <iosfwd>

#include <dstl/random/variates.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/utility/tuple.hpp>

namespace dstl {
namespace detail {

/// The base of a `param_type`. A derived class adds `result_type`, `words`, `draw(engine)`, the
/// parameters' names, and `min()` and `max()`.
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
template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();

/// The narrowest integers are read as numbers, and not as characters.
template <class Stream, class Parameters>
bool read_parameters(Stream& in, Parameters& parameters) {
  const auto read = [&](auto... each) {
    if ((in >> ... >> each)) parameters = Parameters(each...);
  };
  detail::with_members(parameters.values, [&](auto... old) { read(+old...); });
  return !in.fail();
}

/// What all distributions share.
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
      ((out << +first), ..., (out << ' ' << +others));
    });
    out.precision(precision);
    out.flags(flags);
    return out;
  }
  template <class Char, class Traits>
  friend auto& operator>>(std::basic_istream<Char, Traits>& in, distribution& read) {
    const auto flags = in.flags(in.dec | in.skipws);
    if (Parameters next; detail::read_parameters(in, next)) read.param(next);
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

  /// Scales a fraction of twice the type's bits, or 64, which leaves a bias below 2^-32.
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

template <class Distribution, class T>
struct uniform_real_parameters : parameter_set<T, T> {
  using distribution_type = Distribution;
  using result_type = T;
  static constexpr int words = sizeof(T) / 4;

  DSTL_FN uniform_real_parameters() : uniform_real_parameters(0) {}
  DSTL_FN explicit uniform_real_parameters(T a, T b = 1) : parameter_set<T, T>{{a, b}} {
    require_parameters(a <= b && b - a <= highest<T>,
                       "dstl: a uniform distribution needs a <= b, and a finite b - a");
  }
  [[nodiscard]] DSTL_FN T a() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T b() const { return dstl::get<1>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return a(); }
  [[nodiscard]] DSTL_FN T max() const { return b(); }

  /// `fma` rounds once whatever the compiler's flags. What rounds up to `b` wraps round to `a`.
  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    const T x = std::fma(fraction_of<T>(detail::draw_bits<bits_for<T>>(engine)), b() - a(), a());
    return x < b() ? x : a();
  }
};

template <class Distribution, class T>
struct normal_parameters : parameter_set<T, T> {
  using distribution_type = Distribution;
  using result_type = T;
  static constexpr int words = sizeof(T) / 4;

  DSTL_FN normal_parameters() : normal_parameters(0) {}
  DSTL_FN explicit normal_parameters(T mean, T stddev = 1) : parameter_set<T, T>{{mean, stddev}} {
    require_parameters(stddev >= 0, "dstl: a standard deviation cannot be negative");
  }
  [[nodiscard]] DSTL_FN T mean() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T stddev() const { return dstl::get<1>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return lowest<T>; }
  [[nodiscard]] DSTL_FN T max() const { return highest<T>; }

  /// By inversion, since Box and Muller's pairs would tie each variate to its neighbour's word.
  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    const auto word = detail::draw_bits<bits_for<T>>(engine);
    const T below = detail::normal_quantile(tail_fraction_of<T>(word >> 1U));
    return std::fma(word % 2 == 0 ? below : -below, stddev(), mean());
  }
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

  template <class Engine>
  DSTL_FN bool draw(Engine& engine) const {
    return fraction_of<double>(detail::draw_bits<std::uint64_t>(engine)) < p();
  }
};

template <class Distribution, class T>
struct exponential_parameters : parameter_set<T> {
  using distribution_type = Distribution;
  using result_type = T;
  static constexpr int words = sizeof(T) / 4;

  DSTL_FN exponential_parameters() : exponential_parameters(1) {}
  DSTL_FN explicit exponential_parameters(T lambda) : parameter_set<T>{{lambda}} {
    require_parameters(lambda > 0, "dstl: an exponential distribution needs a positive rate");
  }
  [[nodiscard]] DSTL_FN T lambda() const { return dstl::get<0>(this->values); }
  [[nodiscard]] DSTL_FN T min() const { return 0; }
  [[nodiscard]] DSTL_FN T max() const { return highest<T>; }

  template <class Engine>
  DSTL_FN T draw(Engine& engine) const {
    return (0 - std::log(tail_fraction_of<T>(detail::draw_bits<bits_for<T>>(engine)))) / lambda();
  }
};

}  // namespace detail

/// `uniform_int_distribution(a, b)`: each integer of `[a, b]` alike.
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

/// `uniform_real_distribution(a, b)`: evenly over `[a, b)`, and never `b`.
template <detail::float_or_double T = double>
struct uniform_real_distribution
    : detail::distribution<detail::uniform_real_parameters<uniform_real_distribution<T>, T>> {
  using uniform_real_distribution::distribution::distribution;
  uniform_real_distribution() = default;
  DSTL_FN explicit uniform_real_distribution(T a, T b = 1)
      : uniform_real_distribution::distribution(
            typename uniform_real_distribution::param_type(a, b)) {}
};

/// `normal_distribution(mean, stddev)`. A `float` reaches 6.3 deviations, and a `double` 9.1.
template <detail::float_or_double T = double>
struct normal_distribution
    : detail::distribution<detail::normal_parameters<normal_distribution<T>, T>> {
  using normal_distribution::distribution::distribution;
  normal_distribution() = default;
  DSTL_FN explicit normal_distribution(T mean, T stddev = 1)
      : normal_distribution::distribution(typename normal_distribution::param_type(mean, stddev)) {}
};

/// `bernoulli_distribution(p)`: true with probability `p`.
struct bernoulli_distribution
    : detail::distribution<detail::bernoulli_parameters<bernoulli_distribution>> {
  using bernoulli_distribution::distribution::distribution;
  bernoulli_distribution() = default;
  DSTL_FN explicit bernoulli_distribution(double p)
      : bernoulli_distribution::distribution(bernoulli_distribution::param_type(p)) {}
};

/// `exponential_distribution(lambda)`, whose mean is `1 / lambda`.
template <detail::float_or_double T = double>
struct exponential_distribution
    : detail::distribution<detail::exponential_parameters<exponential_distribution<T>, T>> {
  using exponential_distribution::distribution::distribution;
  exponential_distribution() = default;
  DSTL_FN explicit exponential_distribution(T lambda)
      : exponential_distribution::distribution(
            typename exponential_distribution::param_type(lambda)) {}
};

}  // namespace dstl
