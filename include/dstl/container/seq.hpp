// `all`, `seq` and `seq_n`: the choices for `select` that name evenly spaced positions on an axis.
#pragma once

#include <dstl/iterator/generated.hpp>
#include <dstl/runtime/error.hpp>

namespace dstl {

/// The type of `all`.
struct all_t {};
/// A choice for `select` that keeps every position on an axis.
///
/// @snippet doc/types.cu select
inline constexpr all_t all{};

/// A choice for `select` that keeps the positions from `first` to `last` inclusive. A negative
/// bound counts from the back.
///
/// @snippet doc/types.cu select
struct seq {
  constexpr seq(detail::any_index from, detail::any_index to, detail::any_index by = 1)
      : first(from.value), last(to.value), step(by.value) {}

  std::ptrdiff_t first;
  std::ptrdiff_t last;  ///< Included only if a step lands on it.
  std::ptrdiff_t step;  ///< Must not be 0, and must lead towards `last`.
};

/// A choice for `select` that keeps `count` positions, starting at `first`. A negative `first`
/// counts from the back.
///
/// @snippet doc/types.cu select
struct seq_n {
  constexpr seq_n(detail::any_index from, detail::any_index n, detail::any_index by = 1)
      : first(from.value), count(n.value), step(by.value) {}

  std::ptrdiff_t first;
  std::ptrdiff_t count;
  std::ptrdiff_t step;  ///< Must not be 0. A negative step goes towards the front.
};

namespace detail {

/// Converts an index that counts from the back, if negative, to a position counted from the front.
struct from_the_front {
  index extent;

  template <std::integral T>
  DSTL_FN index operator()(T given) const {
    return saturated(given) < 0 ? saturated(given) + extent : saturated(given);
  }
};

/// Checks a choice against the extent of one axis, and converts it to non-negative positions.
struct axis_bounds {
  index axis;
  index extent;

  [[nodiscard]] index position(index given) const {
    if (given < -extent || given >= extent) out_of_range(given);
    return from_the_front{extent}(given);
  }

  [[nodiscard]] seq_n resolve(all_t /*all*/) const { return {0, extent}; }

  [[nodiscard]] seq_n resolve(const seq& given) const {
    require_step(given.step);
    const index first = position(given.first);
    const index distance = position(given.last) - first;
    if (distance != 0 && (distance < 0) != (0 > given.step)) {
      fail<std::invalid_argument>("dstl: a step of %lld leads away from %lld on axis %lld",
                                  given.step, given.last, axis);
    }
    return resolve(seq_n(first, distance / given.step + 1, given.step));
  }

  [[nodiscard]] seq_n resolve(const seq_n& given) const {
    require_step(given.step);
    if (0 > given.count)
      fail<std::invalid_argument>("dstl: a count of %lld is negative on axis %lld", given.count,
                                  axis);
    if (given.count == 0) return {0, 0};
    const index first = position(given.first);
    const index most_steps =
        given.step > 0 ? (extent - 1 - first) / given.step : -(first / given.step);
    if (given.count - 1 > most_steps) {
      // Use unsigned arithmetic, because the last position may overflow.
      const auto steps = static_cast<std::size_t>(given.count - 1);
      out_of_range(static_cast<index>(first + steps * given.step));
    }
    return {first, given.count, given.count == 1 ? 1 : given.step};
  }

 private:
  [[noreturn]] void out_of_range(index given) const {
    fail<std::out_of_range>("dstl: index %lld is out of range for extent %lld on axis %lld", given,
                            extent, axis);
  }
  void require_step(index step) const {
    if (step == 0) fail<std::invalid_argument>("dstl: a step of 0 on axis %lld", axis);
  }
};

}  // namespace detail
}  // namespace dstl
