// Copies within and between memories.
#pragma once

#include <dstl/execution/copy_between.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/iterator/reverse_iterator.hpp>

namespace dstl {
namespace detail {

template <class Overloads>
struct copying : Overloads {
  static constexpr bool only_copies = true;
};

/// The one body that takes its operands as given: staging them would copy twice.
DSTL_BODY auto copy_operand(auto executor, auto& in, index n, auto& out) {
  require_length(smaller(in.size(), out.size()), n);
  if constexpr (allocating<decltype(executor)>) {
    return copy_between(device_executor{executor.stream, executor.may_wait}, in.as_given(), n,
                        out.as_given());
  } else {
    copy_forward(executor, n, in.begin(), out.begin());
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
      copy_forward(executor, n, backwards(in.begin(), n), backwards(out.begin(), 0));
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

/// `copy(in, out)` copies in any direction and between any layouts, converting element types, and
/// gives the end of what it wrote. A `.cpp` file can call it, unless it converts or computes on the
/// device.
///
///     dstl::copy(host_doubles, device_floats);
DSTL_CONSTANT detail::algorithm<detail::copy_definition> copy{};
/// `copy_n(in, n, out)`
DSTL_CONSTANT detail::algorithm<detail::copy_n_definition> copy_n{};
/// `copy_backward(in, out_end)` copies so as to end at `out_end`, or at the end of a range.
DSTL_CONSTANT detail::algorithm<detail::copy_backward_definition> copy_backward{};
/// `move(in, out)`. For device elements it is `copy`.
DSTL_CONSTANT detail::algorithm<detail::move_definition> move{};
/// `move_backward(in, out_end)`
DSTL_CONSTANT detail::algorithm<detail::move_backward_definition> move_backward{};

}  // namespace dstl
