// The bounds check that algorithms run on a range of indices before they write anything.
#pragma once

#include <dstl/iterator/generated.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/sizes.hpp>

namespace dstl::detail {

/// Tests whether an integer lies outside `[low, high)`.
struct is_outside {
  index low;
  index high;

  template <std::integral T>
  DSTL_FN bool operator()(T value) const {
    return saturated(value) < low || saturated(value) >= high;
  }
};

template <class In>
struct read_index {
  In in;

  DSTL_FN index operator()() const { return saturated(static_cast<value_of<In>>(*in)); }
};

/// Returns `in[position]` as an `index`, read by the executor in its own memory.
DSTL_BODY index index_at(auto executor, auto in, index position) {
  return evaluate<index>(executor, read_index<decltype(in)>{in + position});
}

/// Throws `Error` unless all `n` indices lie in `[low, extent)`.
DSTL_EITHER_SIDE
template <class Error = std::out_of_range, class In>
DSTL_FN void require_indices(auto executor, index n, In in, index low, index extent,
                             index axis = 0) {
  static_assert(std::integral<value_of<In>>, "dstl: indices must be integers");
  const index bad = find_first(executor, n, is_outside{low, extent}, in);
  if (bad < n)
    fail<Error>("dstl: index %lld is out of range for extent %lld on axis %lld",
                index_at(executor, in, bad), extent, axis);
}

/// Like `is_outside`, for positions in a range whose length only the device may know.
struct is_outside_of : library_function {
  device_size length;

  DSTL_FN bool operator()(std::integral auto value) const {
    return is_outside{0, length.settled()}(value);
  }
};

template <class In>
struct size_if_inside {
  device_size n;
  device_size length;
  In in;
  const index* first_outside;
  deferred_failures failures;

  DSTL_FN index operator()() const {
    if (*first_outside == no_match) return n.settled();
    failures.report_if_first(failure::bad_index, read_index<In>{in + *first_outside}(),
                             length.settled());
    return 0;
  }
};

/// Returns `n`, after checking that all `n` indices are positions in a range of some `length`. The
/// host waits for the answer and throws, unless a length is on the device or a graph is recording.
/// The device then does the check alone, as in sizes.hpp.
DSTL_EITHER_SIDE
template <class Executor, class In>
DSTL_FN auto if_indices_fit(Executor executor, extent auto n, In in, extent auto length) {
  if constexpr (!runs_on_device<Executor>) {
    require_indices(executor, n, in, 0, length);
    return n;
  } else {
    static_assert(std::integral<value_of<In>>, "dstl: indices must be integers");
    const first_match<is_outside_of> search{{{}, as_device_size(length)}};
    if constexpr (known_to_host<decltype(n)>) {
      if (!is_capturing(executor.stream)) {
        const index bad = find_first(executor, n, search.matches, in);
        if (bad < n) fail_with(failure::bad_index, index_at(executor, in, bad), length);
        return as_device_size(n);
      }
    }
    index* const found = size_cells::take(executor.stream);
    detail::reduce_into(executor, n, search, store_at<index>{found}, in);
    return detail::computed_size(executor, most_of(n),
                                 size_if_inside<In>{as_device_size(n), as_device_size(length), in,
                                                    found, failures_of(executor)});
  }
}

}  // namespace dstl::detail
