#pragma once

#include <cfloat>

#include <dstl/algorithm/fill.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/histogram.hpp>
#include <dstl/utility/even_bins.hpp>

namespace dstl {
namespace detail {

struct histogram_definition
    : extension<overloads<form<takes::input, takes::in_place>,
                          form<takes::input, takes::in_place, takes::value, takes::value>>> {
  DSTL_BODY static void run(auto executor, auto& in, auto& counts) {
    static_assert(
        std::is_integral_v<element_of<decltype(in)>> || std::is_enum_v<element_of<decltype(in)>>,
        "dstl: only integers can name bins; pass the lower and upper bounds too");
    count_into(executor, in, counts, returning<index>{});
  }
  DSTL_BODY static void run(auto executor, auto& in, auto& counts, const auto& from,
                            const auto& to) {
    const auto lower = detail::as_number(from);
    const auto upper = detail::as_number(to);
    if (!is_less_by_value(lower, upper))
      fail<std::invalid_argument>(
          "dstl: a histogram's lower bound must be less than its upper bound");
    if (static_cast<double>(lower) < -DBL_MAX || static_cast<double>(upper) > DBL_MAX)
      fail<std::invalid_argument>("dstl: a histogram's bounds must be finite");
    count_into(executor, in, counts,
               even_bins<element_of<decltype(in)>>(lower, upper, counts.size()));
  }

 private:
  DSTL_BODY static void count_into(auto executor, auto& in, auto& counts, auto bin_of) {
    using counter = element_of<decltype(counts)>;
    static_assert(std::is_arithmetic_v<counter> && (sizeof(counter) == 4 || sizeof(counter) == 8),
                  "dstl: a histogram's counts must be 32- or 64-bit numbers");
    fill_elements(executor, counts.size(), counts.begin(), counter{0});
    detail::histogram(executor, in.size(), detail::transformed(in.begin(), bin_of), counts.size(),
                      counts.begin());
  }
};

}  // namespace detail

/// `histogram([executor,] values, counts[, lower, upper])`
///
/// Sets `counts[k]` to the number of values equal to `k`. With bounds, which must be finite, it
/// cuts `[lower, upper)` into as many equal bins as there are counts. Values that fall in no bin
/// are passed over. One pass.
///
/// @snippet doc/algorithms.cu histogram
DSTL_CONSTANT detail::algorithm<detail::histogram_definition> histogram{};

}  // namespace dstl
