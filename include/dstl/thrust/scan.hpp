// Thrust's scans. Thrust passes an initial value before the operator, and dstl after it.
#pragma once

#include <dstl/algorithm/scan.hpp>
#include <dstl/algorithm/scan_by_key.hpp>
#include <dstl/thrust/execution_policy.hpp>

namespace dstl::detail::ported {

/// Returns the initial value of an inclusive scan in the type of the scan's totals. In Thrust that
/// is the type that the operator returns, so a literal `0` does not truncate a sum of `float`s.
DSTL_EITHER_SIDE
template <class Op, class Term, class T>
DSTL_FN auto first_total(const T& initial) {
  if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<Term>) {
    using total = typename visible_result<std::common_type_t<T, Term>, Op, T&, Term&>::type;
    return static_cast<total>(initial);
  } else {
    return initial;
  }
}

inline namespace DSTL_PER_COMPILER {

/// Thrust subtracts in the type of the input, so a narrow difference wraps.
struct adjacent_difference_call {
  DSTL_EITHER_SIDE
  template <iterator In, iterator Out, class Op = dstl::minus<value_of<In>>>
  DSTL_FN static Out run(auto where, In first, In last, Out out, Op op = {}) {
    return dstl::adjacent_difference(where, first, last, out, op);
  }
};

struct inclusive_scan_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto out) {
    return dstl::inclusive_scan(where, first, last, out);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto op) {
    return dstl::inclusive_scan(where, first, last, out, op);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto initial, auto op) {
    return dstl::inclusive_scan(
        where, first, last, out, op,
        ported::first_total<decltype(op), value_of<decltype(first)>>(initial));
  }
};

struct exclusive_scan_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto out) {
    return dstl::exclusive_scan(where, first, last, out, value_of<decltype(first)>{});
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto initial, auto... op) {
    return dstl::exclusive_scan(where, first, last, out, initial, op...);
  }
};

struct transform_inclusive_scan_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto f, auto op) {
    return dstl::transform_inclusive_scan(where, first, last, out, op, f);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto f, auto initial, auto op) {
    using term =
        typename visible_result<decltype(initial), decltype(f), value_of<decltype(first)>&>::type;
    return dstl::transform_inclusive_scan(where, first, last, out, op, f,
                                          ported::first_total<decltype(op), term>(initial));
  }
};

struct transform_exclusive_scan_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto f, auto initial, auto op) {
    return dstl::transform_exclusive_scan(where, first, last, out, initial, op, f);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::inclusive_scan_call>
    inclusive_scan{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::exclusive_scan_call>
    exclusive_scan{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::transform_inclusive_scan_call>
    transform_inclusive_scan{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::transform_exclusive_scan_call>
    transform_exclusive_scan{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::inclusive_scan_by_key)>
    inclusive_scan_by_key{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::exclusive_scan_by_key)>
    exclusive_scan_by_key{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::adjacent_difference_call>
    adjacent_difference{};

}  // namespace dstl::thrust
