// Algorithms that move elements without looking at their values: reversing, rotating, shifting and
// swapping.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/rotate.hpp>

namespace dstl {
namespace detail {

struct reverse_definition : signature<takes::in_place> {
  DSTL_STANDARD(reverse)
  DSTL_BODY static void run(auto executor, sequence auto& range) {
    reverse_elements(executor, range.size(), range.begin());
  }
};

struct reverse_copy_definition : signature<takes::input, takes::output> {
  DSTL_STANDARD(reverse_copy)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out) {
    copy_apart(executor, in.size(), detail::backwards(in.begin(), in.size()), out.open(in.size()));
    return out.close(in.size());
  }
};

struct rotate_definition : signature<takes::in_place, takes::middle> {
  DSTL_STANDARD_AROUND_MIDDLE(rotate)
  DSTL_BODY static auto run(auto executor, sequence auto& range, index middle) {
    rotate_elements(executor, range.size(), range.begin(), middle);
    return range.at(range.size() - middle);
  }
};

struct rotate_copy_definition : signature<takes::input, takes::middle, takes::output> {
  DSTL_STANDARD_AROUND_MIDDLE(rotate_copy)
  DSTL_BODY static auto run(auto executor, sequence auto& in, index middle, sequence auto& out) {
    const index n = in.size();
    copy_apart(executor, n - middle, in.begin() + middle, out.open(n));
    copy_apart(executor, middle, in.begin(), out.open(n) + (n - middle));
    return out.close(n);
  }
};

struct shift_left_definition : signature<takes::in_place, takes::count> {
  DSTL_STANDARD(shift_left)
  DSTL_BODY static auto run(auto executor, sequence auto& range, index shift) {
    const index kept = larger(range.size() - shift, 0);
    if (shift > 0 && kept > 0)
      detail::copy_forward(executor, kept, range.begin() + shift, range.begin());
    return range.at(kept);
  }
};

struct shift_right_definition : signature<takes::in_place, takes::count> {
  DSTL_STANDARD(shift_right)
  DSTL_BODY static auto run(auto executor, sequence auto& range, index shift) {
    const index kept = larger(range.size() - shift, 0);
    if (shift > 0 && kept > 0)
      detail::copy_forward(executor, kept, detail::backwards(range.begin(), kept),
                           detail::backwards(range.begin(), range.size()));
    return range.at(range.size() - kept);
  }
};

struct swap_ranges_definition : never_waits<signature<takes::in_place, takes::in_place_along>> {
  DSTL_STANDARD(swap_ranges)
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b) {
    const auto n = detail::within(executor, a.size(), b.size());
    detail::exchange(executor, n, a.begin(), b.open(n));
    return b.at(n);
  }
};

}  // namespace detail

/// `reverse([executor,] range)`
///
/// Reverses the order of the elements. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu reverse
DSTL_CONSTANT detail::algorithm<detail::reverse_definition> reverse{};

/// `reverse_copy([executor,] in, out) -> output iterator`
///
/// Copies the elements in reverse order. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu reverse
DSTL_CONSTANT detail::algorithm<detail::reverse_copy_definition> reverse_copy{};

/// `rotate([executor,] range, middle) -> iterator`
///
/// Rotates the range so that the element at `middle` comes first, and returns the new position of
/// the element that was first. The call makes two passes and needs no scratch memory.
///
/// @snippet doc/algorithms.cu rotate
DSTL_CONSTANT detail::algorithm<detail::rotate_definition> rotate{};

/// `rotate_copy([executor,] in, middle, out) -> output iterator`
///
/// Copies `[middle, end)` followed by `[begin, middle)`. The call makes one pass and needs no
/// scratch memory.
///
/// @snippet doc/algorithms.cu rotate
DSTL_CONSTANT detail::algorithm<detail::rotate_copy_definition> rotate_copy{};

/// `shift_left([executor,] range, n) -> iterator`
///
/// Moves each element `n` positions towards the front, dropping the first `n` elements, and returns
/// the new end. The call makes two passes, and needs one copy of the range as scratch memory.
///
/// @snippet doc/algorithms.cu shift
DSTL_CONSTANT detail::algorithm<detail::shift_left_definition> shift_left{};

/// `shift_right([executor,] range, n) -> iterator`
///
/// Moves each element `n` positions towards the back, dropping the last `n` elements, and returns
/// the new beginning. The call makes two passes, and needs one copy of the range as scratch memory.
///
/// @snippet doc/algorithms.cu shift
DSTL_CONSTANT detail::algorithm<detail::shift_right_definition> shift_right{};

/// `swap_ranges([executor,] a, b) -> iterator`
///
/// Swaps each element of `a` with the corresponding element of `b`, and returns the end of the
/// swapped elements in `b`. One range may be on the host and the other on the device. The call
/// makes one pass.
///
/// @snippet doc/algorithms.cu swap_ranges
DSTL_CONSTANT detail::algorithm<detail::swap_ranges_definition> swap_ranges{};

}  // namespace dstl
