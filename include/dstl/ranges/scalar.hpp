// The `dstl::ranges` versions of `min`, `max`, `minmax` and `clamp`, which accept a projection.
#pragma once

#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/scalar.hpp>
#include <dstl/ranges/results.hpp>

namespace dstl::detail {

/// Returns `less(projection(a), projection(b))`, in host or device code.
DSTL_EITHER_SIDE
template <class T, class Less, class Projection>
DSTL_FN bool is_less_through(Less& less, const Projection& projection, const T& a, const T& b) {
  if constexpr (is_identity<Projection> && std::is_same_v<Less, std::ranges::less>) {
    return a < b;  // This operator may be host-only, as it is for `std::string`.
  } else if constexpr (is_identity<Projection>) {
    return detail::is_less(less, a, b);
  } else {
    callable_for<Projection> key_of{projection};
    return detail::is_less_through(less, identity{}, key_of(a), key_of(b));
  }
}

inline namespace DSTL_PER_COMPILER {

/// The type of `ranges::min`, `max` and `minmax`, which accept two values, a list or a range.
template <class Definition>
struct extreme_function : as_min<gives_element_found<Definition>> {
  using of_range = as_min<gives_element_found<Definition>>;
  using of_range::operator();

  DSTL_EITHER_SIDE
  template <class T, class Less = std::ranges::less, class P = std::identity>
    requires relates_projected<Less, P, bounds<const T*>>
  DSTL_FN decltype(auto) operator()(const T& a, const T& b, Less less = {},
                                    P projection = {}) const {
    if constexpr (std::is_same_v<Definition, min_element_definition>) {
      return detail::is_less_through(less, projection, b, a) ? b : a;
    } else if constexpr (std::is_same_v<Definition, max_element_definition>) {
      return detail::is_less_through(less, projection, a, b) ? b : a;
    } else {
      const bool is_falling = detail::is_less_through(less, projection, b, a);
      return std::ranges::min_max_result<const T&>{is_falling ? b : a, is_falling ? a : b};
    }
  }
  DSTL_EITHER_SIDE
  template <class T, class Less = std::ranges::less, class P = std::identity>
    requires relates_projected<Less, P, bounds<const T*>>
  DSTL_FN auto operator()(std::initializer_list<T> values, Less less = {},
                          P projection = {}) const {
    return of_range{}(bounds<const T*>{values.begin(), values.end()}, less, projection);
  }
};

}  // namespace DSTL_PER_COMPILER

struct clamp_function {
  DSTL_EITHER_SIDE
  template <class T, class Less = std::ranges::less, class P = std::identity>
    requires relates_projected<Less, P, bounds<const T*>>
  DSTL_FN const T& operator()(const T& value, const T& low, const T& high, Less less = {},
                              P projection = {}) const {
    if (detail::is_less_through(less, projection, value, low)) return low;
    return detail::is_less_through(less, projection, high, value) ? high : value;
  }
};

}  // namespace dstl::detail
