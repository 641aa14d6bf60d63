// Describes the memory that an iterator accesses, so that overlap can be detected before any write.
#pragma once

#include <dstl/iterator/traits.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// Pass this as a length to ask for all the memory that indexing the iterator could access.
inline constexpr index unknown_length = -1;

/// The addresses that an iterator accesses in one of its underlying arrays.
struct footprint {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  /// A hash of the order of access. Two footprints have the same `order` if their iterators refer
  /// to the same element at every position. 0 means unknown, and matches nothing.
  std::uint64_t order = 0;
  /// If `period` is not 0, only the first `width` of every `period` bytes from `begin` are
  /// accessed, as in a column of a matrix.
  std::uintptr_t period = 0;
  std::uintptr_t width = 0;
  /// Some address in the array, set only for `unknown_length`. `begin` and `end` then span all of
  /// memory.
  const void* inside = nullptr;

  /// Returns the footprint of the same memory accessed in another order, which `how` identifies.
  [[nodiscard]] footprint reordered(index how) const {
    footprint other = *this;
    other.order = order == 0 ? 0 : random_bits(order, how) | 1U;
    return other;
  }
  [[nodiscard]] footprint unordered() const { return {begin, end, 0, period, width, inside}; }

  [[nodiscard]] bool overlaps(const footprint& other) const {
    if (begin >= other.end || other.begin >= end) return false;
    if (period == 0 || period != other.period) return true;
    const std::uintptr_t apart = (other.begin % period + period - begin % period) % period;
    return width > apart || apart + other.width > period;
  }
};

/// The footprint of a user's own device iterator, whose elements could be anywhere.
inline constexpr footprint anywhere{0, UINTPTR_MAX};

template <class T>
footprint array_footprint(T* first, index n) {
  if (n == unknown_length)
    return {0, UINTPTR_MAX, 0, 0, 0, const_cast<std::remove_cv_t<T>*>(first)};
  const auto begin = reinterpret_cast<std::uintptr_t>(first);
  return {begin, begin + static_cast<std::uintptr_t>(n) * sizeof(T),
          random_bits(begin, size_of<T>) | 1U};
}

/// Calls `visit(footprint)` for each array that `[first, first + n)` accesses. `first` must be
/// unwrapped. A host iterator that is not contiguous, such as a list's, has no footprint.
template <class I, class Visit>
void for_each_footprint([[maybe_unused]] const I& first, index n,
                        [[maybe_unused]] const Visit& visit) {
  if (n == 0) return;
  if constexpr (requires { first.for_each_footprint(n, visit); }) {
    first.for_each_footprint(n, visit);
  } else if constexpr (space_of<I> == space::device) {
    visit(anywhere);
  } else if constexpr (array_iterator<I>) {
    visit(array_footprint(std::to_address(first), n));
  } else if constexpr (made_by<I, std::reverse_iterator> && requires { first + n; }) {
    detail::for_each_footprint(
        (first + (n == unknown_length ? 1 : n)).base(), n,
        [&](const footprint& each) { visit(each.reordered(-1).reordered(n)); });
  } else if constexpr (made_by<I, std::move_iterator>) {
    detail::for_each_footprint(first.base(), n, visit);
  }
}

enum class overlap : unsigned char {
  none,
  in_step,  ///< Every shared element is at the same position in both ranges.
  other
};

/// Returns how two ranges overlap. If `narrow` is given, it is called on each footprint of unknown
/// length, and may tighten that footprint's bounds.
template <class A, class B>
overlap overlap_of(const A& a, index a_size, const B& b, index b_size,
                   void (*narrow)(footprint&) = nullptr) {
  overlap found = overlap::none;
  detail::for_each_footprint(a, a_size, [&](footprint of_a) {
    if (narrow != nullptr && of_a.inside != nullptr) narrow(of_a);
    detail::for_each_footprint(b, b_size, [&](footprint of_b) {
      if (narrow != nullptr && of_b.inside != nullptr) narrow(of_b);
      if (found == overlap::other || !of_a.overlaps(of_b)) return;
      found = of_a.order != 0 && of_a.order == of_b.order ? overlap::in_step : overlap::other;
    });
  });
  return found;
}

template <class A, class B>
bool may_overlap(const A& a, const B& b, index n) {
  return detail::overlap_of(a, n, b, n) != overlap::none;
}

}  // namespace dstl::detail
