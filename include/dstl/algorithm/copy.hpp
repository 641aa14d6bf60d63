// Algorithms that copy or move elements within host or device memory, or from one to the other.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/primitive/copy_between.hpp>

namespace dstl {
namespace detail {

/// Copies `n` elements. Unlike other algorithms, a copy uses its operands in the memory where the
/// caller has them, because staging them first would copy the data twice.
DSTL_BODY auto copy_operand(auto executor, auto& in, extent auto length, auto& out) {
  const auto n = detail::within(executor, length, in.size(), out.size());
  if constexpr (allocating<decltype(executor)>) {
    return out.ends_at(copy_between(device_executor{executor.stream, executor.may_wait},
                                    in.as_given(), n, out.as_given()),
                       n);
  } else {
    detail::copy_forward(executor, n, in.begin(), out.begin());
    return out.at(n);
  }
}

struct copy_definition : never_waits<copying<signature<takes::input, takes::output>>> {
  DSTL_STANDARD(copy)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out) {
    return copy_operand(executor, in, in.size(), out);
  }
};

struct copy_n_definition : copying<signature<takes::input_along, takes::count, takes::output>> {
  DSTL_STANDARD(copy_n)
  DSTL_BODY static auto run(auto executor, sequence auto& in, index n, sequence auto& out) {
    return copy_operand(executor, in, n, out);
  }
};

struct copy_backward_definition : copying<signature<takes::input, takes::output_end>> {
  DSTL_STANDARD(copy_backward)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out) {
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
/// Copies `in` to `out` in one pass. Each range may be on the host or the device and may have any
/// layout, and elements are converted to the output's type. A `.cpp` file can make the call, unless
/// the copy has to convert or compute elements on the device.
///
/// @snippet doc/algorithms.cu copy
DSTL_CONSTANT detail::algorithm<detail::copy_definition> copy{};

/// `copy_n([executor,] in, n, out) -> output iterator`
///
/// Like `copy`, but copies only the first `n` elements.
///
/// @snippet doc/algorithms.cu copy
DSTL_CONSTANT detail::algorithm<detail::copy_n_definition> copy_n{};

/// `copy_backward([executor,] in, out_end) -> iterator`
///
/// Like `copy`, but the output ends at `out_end`. If `out_end` is a range, the output ends at the
/// end of that range. Returns the start of the elements written.
///
/// @snippet doc/algorithms.cu copy
DSTL_CONSTANT detail::algorithm<detail::copy_backward_definition> copy_backward{};

/// `move([executor,] in, out) -> output iterator`
///
/// Moves elements from `in` to `out`. For device elements this is the same as `copy`. Between host
/// ranges the elements are moved, as in `std::move`.
///
/// @snippet doc/algorithms.cu move
DSTL_CONSTANT detail::algorithm<detail::move_definition> move{};

/// `move_backward([executor,] in, out_end) -> iterator`
///
/// Moves elements so that the output ends at `out_end`. For device elements this is the same as
/// `copy_backward`. Between host ranges the elements are moved.
///
/// @snippet doc/algorithms.cu move
DSTL_CONSTANT detail::algorithm<detail::move_backward_definition> move_backward{};

}  // namespace dstl
