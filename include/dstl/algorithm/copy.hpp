// Copies within and between memories.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/primitive/copy_between.hpp>

namespace dstl {
namespace detail {

template <class Overloads>
struct copying : Overloads {
  static constexpr bool only_copies = true;
  static constexpr bool handles_overlap = true;
};

/// The one body that takes its operands as given: staging them would copy twice.
DSTL_BODY auto copy_operand(auto executor, auto& in, index n, auto& out) {
  require_length(smaller(in.size(), out.size()), n);
  if constexpr (allocating<decltype(executor)>) {
    return copy_between(device_executor{executor.stream, executor.may_wait}, in.as_given(), n,
                        out.as_given());
  } else {
    detail::copy_forward(executor, n, in.begin(), out.begin());
    return out.at(n);
  }
}

struct copy_definition : copying<signature<takes::input, takes::output>> {
  DSTL_STANDARD(copy)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out) {
    return copy_operand(executor, in, in.size(), out);
  }
};

struct copy_n_definition : copying<signature<takes::input_along, takes::count, takes::output>> {
  DSTL_STANDARD(copy_n)
  DSTL_BODY static auto run(auto executor, auto& in, index n, auto& out) {
    return copy_operand(executor, in, n, out);
  }
};

struct copy_backward_definition : copying<signature<takes::input, takes::output_end>> {
  DSTL_STANDARD(copy_backward)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out) {
    const index n = in.size();
    require_length(out.size(), n);
    if constexpr (allocating<decltype(executor)>) {
      copy_between(device_executor{executor.stream, executor.may_wait}, in.as_given(), n,
                   out.at(-n));
    } else {
      detail::copy_forward(executor, n, detail::backwards(in.begin(), n),
                           detail::backwards(out.begin(), 0));
    }
    return out.at(-n);
  }
};

struct move_definition : copy_definition {
  DSTL_STANDARD(move)
};

struct move_backward_definition : copy_backward_definition {
  DSTL_STANDARD(move_backward)
};

}  // namespace detail

/// `copy([executor,] in, out) -> output iterator`
///
/// Copies in any direction and between any layouts, converting element types, in one pass. A `.cpp`
/// file can call it, unless it converts or computes on the device.
///
/// @snippet doc/algorithms.cu copy
DSTL_CONSTANT detail::algorithm<detail::copy_definition> copy{};

/// `copy_n([executor,] in, n, out) -> output iterator`
///
/// As `copy`, for the first `n` elements.
///
/// @snippet doc/algorithms.cu copy
DSTL_CONSTANT detail::algorithm<detail::copy_n_definition> copy_n{};

/// `copy_backward([executor,] in, out_end) -> iterator`
///
/// As `copy`, but so as to end at `out_end`, or at the end of a range. It gives the start of what
/// it wrote.
///
/// @snippet doc/algorithms.cu copy
DSTL_CONSTANT detail::algorithm<detail::copy_backward_definition> copy_backward{};

/// `move([executor,] in, out) -> output iterator`
///
/// For device elements it is `copy`. Between host ranges it moves them, as the standard's does.
///
/// @snippet doc/algorithms.cu move
DSTL_CONSTANT detail::algorithm<detail::move_definition> move{};

/// `move_backward([executor,] in, out_end) -> iterator`
///
/// For device elements it is `copy_backward`. Between host ranges it moves them.
///
/// @snippet doc/algorithms.cu move
DSTL_CONSTANT detail::algorithm<detail::move_backward_definition> move_backward{};

}  // namespace dstl
