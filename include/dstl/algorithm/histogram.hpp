#pragma once

#include <dstl/algorithm/fill.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/tally.hpp>

namespace dstl {
namespace detail {

/// The bin of a value among `bins` equal ones over `[lower, upper)`, or -1.
template <class T>
struct even_bins {
  T lower;
  T upper;
  index bins;

  template <class Element>
  DSTL_FN index operator()(const Element& element) const {
    if (!(greater_equal<>{}(element, lower) && less<>{}(element, upper))) return -1;
    if constexpr (std::is_integral_v<T> && std::is_integral_v<Element>) {
      const auto offset = static_cast<std::uint64_t>(element) - static_cast<std::uint64_t>(lower);
      const auto width = static_cast<std::uint64_t>(upper) - static_cast<std::uint64_t>(lower);
      const auto count = static_cast<std::uint64_t>(bins);
      if (multiply_high(width, count) == 0) return static_cast<index>(offset * count / width);
      return static_cast<index>(static_cast<__uint128_t>(offset) * count / width);
    } else {
      const double offset = static_cast<double>(element) - static_cast<double>(lower);
      const double width = static_cast<double>(upper) - static_cast<double>(lower);
      return smaller(static_cast<index>(offset * static_cast<double>(bins) / width), bins - 1);
    }
  }
};

struct histogram_definition
    : extension<overloads<form<takes::input, takes::in_place>,
                          form<takes::input, takes::in_place, takes::value, takes::value>>> {
  DSTL_BODY static void run(auto executor, auto& in, auto& counts) {
    static_assert(std::is_integral_v<element_of<decltype(in)>>,
                  "dstl: only integers can name bins; pass the lower and upper bounds too");
    count_into(executor, in, counts, returning<index>{});
  }
  DSTL_EITHER_SIDE
  template <class Lower, class Upper, class T = std::common_type_t<Lower, Upper>>
  DSTL_FN static void run(auto executor, auto& in, auto& counts, const Lower& lower,
                          const Upper& upper) {
    if (!(static_cast<T>(lower) < static_cast<T>(upper)))
      fail<std::invalid_argument>(
          "dstl: a histogram's lower bound must be less than its upper bound");
    count_into(executor, in, counts,
               even_bins<T>{static_cast<T>(lower), static_cast<T>(upper), counts.size()});
  }

 private:
  DSTL_BODY static void count_into(auto executor, auto& in, auto& counts, auto bin_of) {
    using counter = element_of<decltype(counts)>;
    static_assert(std::is_arithmetic_v<counter> && (sizeof(counter) == 4 || sizeof(counter) == 8),
                  "dstl: a histogram's counts must be 32- or 64-bit numbers");
    fill_elements(executor, counts.size(), counts.begin(), counter{0});
    tally(executor, in.size(), transformed(in.begin(), bin_of), counts.size(), counts.begin());
  }
};

}  // namespace detail

/// `histogram(values, counts)` sets `counts[k]` to the number of values equal to `k`.
/// `histogram(values, counts, lower, upper)` cuts `[lower, upper)` into as many equal bins as there
/// are counts. Values that fall in no bin are passed over.
DSTL_CONSTANT detail::algorithm<detail::histogram_definition> histogram{};

}  // namespace dstl
