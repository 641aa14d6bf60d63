// The `histogram` algorithm, which counts how many values fall in each bin.
#pragma once

#include <cfloat>

#include <dstl/algorithm/fill.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/histogram.hpp>
#include <dstl/utility/even_bins.hpp>

namespace dstl {
namespace detail {

struct histogram_definition
    : extension<
          never_waits<overloads<form<takes::input, takes::in_place>,
                                form<takes::input, takes::in_place, takes::value, takes::value>>>> {
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& counts) {
    static_assert(
        std::is_integral_v<element_of<decltype(in)>> || std::is_enum_v<element_of<decltype(in)>>,
        "dstl: only integers can name bins; pass the lower and upper bounds too");
    count_into(executor, in, counts, returning<index>{});
  }
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& counts,
                            const auto& from, const auto& to) {
    const auto lower = detail::as_number(from);
    const auto upper = detail::as_number(to);
    if (!is_less_by_value(lower, upper))
      fail<std::invalid_argument>(
          "dstl: a histogram's lower bound must be less than its upper bound");
    if (static_cast<double>(lower) < -DBL_MAX || static_cast<double>(upper) > DBL_MAX)
      fail<std::invalid_argument>("dstl: a histogram's bounds must be finite");
    count_into(
        executor, in, counts,
        even_bins<element_of<decltype(in)>>(lower, upper, known_size(executor, counts.size())));
  }

 private:
  /// Sets `counts` to the number of elements in each bin. If a count could overflow the type of
  /// `counts`, a call from the host counts in 64 bits and then checks that each result fits.
  DSTL_BODY static void count_into(auto executor, auto& in, auto& counts, auto bin_of) {
    using counter = element_of<decltype(counts)>;
    static_assert(std::is_arithmetic_v<counter> && (sizeof(counter) == 4 || sizeof(counter) == 8),
                  "dstl: a histogram's counts must be 32- or 64-bit numbers");
    const index size = known_size(executor, counts.size());
    const auto bins = detail::transformed(in.begin(), bin_of);
    if constexpr (!allocating<decltype(executor)>) {
      require_holds<counter>(in.size());
    } else if constexpr (sizeof(counter) < sizeof(index)) {
      if (!holds_up_to<counter>(most_of(in.size()))) {  // A count might overflow or saturate.
        const auto wide = scratch<index>(executor, size);
        count_from_zero(executor, in.size(), bins, size, wide.data());
        return detail::map(executor, size, counts.begin(), fitted_for<counter>(executor),
                           detail::read_only(wide.data()));
      }
    }
    count_from_zero(executor, in.size(), bins, size, counts.begin());
  }

  DSTL_BODY static void count_from_zero(auto executor, extent auto n, auto bins, index size,
                                        auto counts) {
    fill_elements(executor, size, counts, value_of<decltype(counts)>{0});
    detail::histogram(executor, n, bins, size, counts);
  }
};

}  // namespace detail

/// `histogram([executor,] values, counts[, lower, upper])`
///
/// Sets `counts[k]` to the number of values equal to `k`. If bounds are given, `[lower, upper)` is
/// instead divided into bins of equal width, one for each element of `counts`. The bounds must be
/// finite. Values that fall in no bin are ignored. The call makes one pass.
///
/// @snippet doc/algorithms.cu histogram
DSTL_CONSTANT detail::algorithm<detail::histogram_definition> histogram{};

}  // namespace dstl
