// The ways to name evenly spaced positions on an axis.
#pragma once

#include <dstl/runtime/error.hpp>

namespace dstl {

struct all_t {};
/// Every position.
inline constexpr all_t all{};

/// From `first` to `last` inclusive. Negative bounds count from the back.
struct seq {
  constexpr seq(std::ptrdiff_t from, std::ptrdiff_t to, std::ptrdiff_t by = 1)
      : first(from), last(to), step(by) {}

  std::ptrdiff_t first;
  std::ptrdiff_t last;
  std::ptrdiff_t step;
};

/// `count` positions from `first`, which counts from the back if negative.
struct seq_n {
  constexpr seq_n(std::ptrdiff_t from, std::ptrdiff_t n, std::ptrdiff_t by = 1)
      : first(from), count(n), step(by) {}

  std::ptrdiff_t first;
  std::ptrdiff_t count;
  std::ptrdiff_t step;
};

namespace detail {

/// Turns these into checked positions on one axis.
struct axis_bounds {
  index axis;
  index extent;

  [[nodiscard]] index position(index given) const {
    if (given < -extent || given >= extent) out_of_range(given);
    return given < 0 ? given + extent : given;
  }

  [[nodiscard]] seq_n resolve(all_t /*all*/) const { return {0, extent}; }

  [[nodiscard]] seq_n resolve(const seq& given) const {
    require_step(given.step);
    const index first = position(given.first);
    const index distance = position(given.last) - first;
    if (distance != 0 && (distance < 0) != (given.step < 0)) {
      fail<std::invalid_argument>("dstl: a step of %lld leads away from %lld on axis %lld",
                                  given.step, given.last, axis);
    }
    return resolve(seq_n(first, distance / given.step + 1, given.step));
  }

  [[nodiscard]] seq_n resolve(const seq_n& given) const {
    require_step(given.step);
    if (given.count < 0)
      fail<std::invalid_argument>("dstl: a count of %lld is negative on axis %lld", given.count,
                                  axis);
    if (given.count == 0) return {0, 0};
    const index first = position(given.first);
    const __int128_t last = first + static_cast<__int128_t>(given.count - 1) * given.step;
    if (last < 0 || last >= extent) out_of_range(static_cast<index>(last));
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
