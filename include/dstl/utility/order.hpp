// The comparisons that the sorts recognise by type, so that they can choose a faster method.
#pragma once

#include <dstl/utility/total_order.hpp>

namespace dstl::detail {

/// `total_order` for two numbers of the same type. Given this comparison, a sort may work on the
/// digits of the numbers instead of comparing them.
template <bool Ascending>
struct numeric_order : library_function {
  template <radix_sortable T>
  DSTL_FN bool operator()(const T& a, const T& b) const {
    return Ascending ? detail::is_totally_less(a, b) : detail::is_totally_less(b, a);
  }
};

/// Whether `F` is the natural order of `T`: `less` if `Ascending` is true, and otherwise `greater`.
template <class F, bool Ascending, class T>
concept is_own_order = (Ascending ? is_function<F, less, T> : is_function<F, greater, T>) ||
                       std::is_same_v<unchecked_t<F>, total_order<Ascending, void>> ||
                       std::is_same_v<unchecked_t<F>, total_order<Ascending, T>>;

/// A comparison that is known to be a strict weak order. Any other comparison may contradict
/// itself, and code that uses one must still not lose any element.
template <class Less>
concept trusted_order = std::is_same_v<typename innermost<Less>::type, numeric_order<true>> ||
                        std::is_same_v<typename innermost<Less>::type, numeric_order<false>>;

/// Returns the comparison that a sort of `T`s should use when the user passes `given`.
DSTL_EITHER_SIDE
template <class T, class Given>
DSTL_FN auto sort_order([[maybe_unused]] const Given& given) {
  using function = twin_of<Given>;
  if constexpr (is_projected<Given>) {
    using key = projected_key<decltype(given.projection), T>;
    return detail::through(detail::sort_order<key>(given.function), given.projection);
  } else if constexpr (radix_sortable<T> && is_own_order<function, true, T>) {
    return numeric_order<true>{};
  } else if constexpr (radix_sortable<T> && is_own_order<function, false, T>) {
    return numeric_order<false>{};
  } else {
    return detail::made_total<nans_in::anything, T>(given);
  }
}

/// Compares two positions by the elements of `data` at those positions.
template <class I, class Less>
struct compare_positions {
  I data;
  Less less;

  DSTL_FN bool operator()(index a, index b) { return static_cast<bool>(less(data[a], data[b])); }
};

/// Compares (key, value) tuples by key.
template <class Less>
struct by_key {
  using wrapped_function = Less;
  Less less;

  template <class A, class B>
  DSTL_FN bool operator()(const A& a, const B& b) {
    return static_cast<bool>(less(dstl::get<0>(a), dstl::get<0>(b)));
  }
};

}  // namespace dstl::detail
