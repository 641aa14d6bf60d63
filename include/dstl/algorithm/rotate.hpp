// Algorithms that move elements by position alone.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/rotate.hpp>

namespace dstl {
namespace detail {

struct reverse_definition : signature<takes::in_place> {
  DSTL_STANDARD(reverse)
  DSTL_BODY static void run(auto executor, auto& range) {
    reverse_elements(executor, range.size(), range.begin());
  }
};

struct reverse_copy_definition : signature<takes::input, takes::output> {
  DSTL_STANDARD(reverse_copy)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out) {
    copy_apart(executor, in.size(), detail::backwards(in.begin(), in.size()), out.open(in.size()));
    return out.close(in.size());
  }
};

struct rotate_definition : signature<takes::in_place, takes::middle> {
  DSTL_STANDARD_AROUND_MIDDLE(rotate)
  DSTL_BODY static auto run(auto executor, auto& range, index middle) {
    rotate_elements(executor, range.size(), range.begin(), middle);
    return range.at(range.size() - middle);
  }
};

struct rotate_copy_definition : signature<takes::input, takes::middle, takes::output> {
  DSTL_STANDARD_AROUND_MIDDLE(rotate_copy)
  DSTL_BODY static auto run(auto executor, auto& in, index middle, auto& out) {
    const index n = in.size();
    copy_apart(executor, n - middle, in.begin() + middle, out.open(n));
    copy_apart(executor, middle, in.begin(), out.open(n) + (n - middle));
    return out.close(n);
  }
};

struct shift_left_definition : signature<takes::in_place, takes::count> {
  DSTL_STANDARD(shift_left)
  DSTL_BODY static auto run(auto executor, auto& range, index shift) {
    const index kept = larger(range.size() - shift, 0);
    if (shift > 0 && kept > 0)
      detail::copy_forward(executor, kept, range.begin() + shift, range.begin());
    return range.at(kept);
  }
};

struct shift_right_definition : signature<takes::in_place, takes::count> {
  DSTL_STANDARD(shift_right)
  DSTL_BODY static auto run(auto executor, auto& range, index shift) {
    const index kept = larger(range.size() - shift, 0);
    if (shift > 0 && kept > 0)
      detail::copy_forward(executor, kept, detail::backwards(range.begin(), kept),
                           detail::backwards(range.begin(), range.size()));
    return range.at(range.size() - kept);
  }
};

struct swap_ranges_definition : signature<takes::in_place, takes::in_place_along> {
  DSTL_STANDARD(swap_ranges)
  DSTL_BODY static auto run(auto executor, auto& a, auto& b) {
    detail::exchange(executor, a.size(), a.begin(), b.open(a.size()));
    return b.at(a.size());
  }
};

}  // namespace detail

/// `reverse([executor,] range)`
///
/// Puts the last element first, and so on. One pass and no scratch.
///
/// @snippet doc/algorithms.cu reverse
DSTL_CONSTANT detail::algorithm<detail::reverse_definition> reverse{};

/// `reverse_copy([executor,] in, out) -> output iterator`
///
/// Copies from the last element to the first. One pass and no scratch.
///
/// @snippet doc/algorithms.cu reverse
DSTL_CONSTANT detail::algorithm<detail::reverse_copy_definition> reverse_copy{};

/// `rotate([executor,] range, middle) -> iterator`
///
/// Brings `*middle` to the front, and gives where the old front went. Two passes and no scratch.
///
/// @snippet doc/algorithms.cu rotate
DSTL_CONSTANT detail::algorithm<detail::rotate_definition> rotate{};

/// `rotate_copy([executor,] in, middle, out) -> output iterator`
///
/// Copies the elements from `middle`, then those before it. One pass and no scratch.
///
/// @snippet doc/algorithms.cu rotate
DSTL_CONSTANT detail::algorithm<detail::rotate_copy_definition> rotate_copy{};

/// `shift_left([executor,] range, n) -> iterator`
///
/// Moves each element `n` places towards the front, drops those that pass it, and gives the new
/// end. Two passes through one copy.
///
/// @snippet doc/algorithms.cu shift
DSTL_CONSTANT detail::algorithm<detail::shift_left_definition> shift_left{};

/// `shift_right([executor,] range, n) -> iterator`
///
/// Moves each element `n` places towards the back, drops those that pass it, and gives the new
/// beginning. Two passes through one copy.
///
/// @snippet doc/algorithms.cu shift
DSTL_CONSTANT detail::algorithm<detail::shift_right_definition> shift_right{};

/// `swap_ranges([executor,] a, b) -> iterator`
///
/// Exchanges each element of `a` with that of `b`, and gives the place in `b` after the last. One
/// may be on the host and the other on the device. One pass.
///
/// @snippet doc/algorithms.cu swap_ranges
DSTL_CONSTANT detail::algorithm<detail::swap_ranges_definition> swap_ranges{};

}  // namespace dstl
