// A selector tells `compact` which elements to keep: `keep(in, i)`.
#pragma once

#include <dstl/runtime/config.hpp>

namespace dstl::detail {

/// Keeps the elements that satisfy a predicate.
template <class Predicate>
struct keep_if {
  Predicate matches;

  template <class In>
  DSTL_FN bool operator()(const In& in, index i) {
    return static_cast<bool>(matches(in[i]));
  }
};

template <class Keep>
inline constexpr bool is_predicate = false;
template <class Predicate>
inline constexpr bool is_predicate<keep_if<Predicate>> = true;

/// `keep(in, i)`, for a caller who has read that element already.
template <class Keep, class In, class Element>
DSTL_FN bool keeps(Keep& keep, [[maybe_unused]] const In& in, [[maybe_unused]] index i,
                   [[maybe_unused]] Element& element) {
  if constexpr (is_predicate<Keep>) {
    return static_cast<bool>(keep.matches(element));
  } else {
    return keep(in, i);
  }
}

/// Keeps the first element of each run of equal ones.
template <class Equal>
struct keep_run_starts {
  Equal equal;

  template <class In>
  DSTL_FN bool operator()(const In& in, index i) {
    return i == 0 || !equal(in[i - 1], in[i]);
  }
};

/// A selector as a predicate of the position.
template <class In, class Keep>
struct kept_at {
  In in;
  mutable Keep keep;

  DSTL_FN bool operator()(index i) const { return keep(in, i); }
};

}  // namespace dstl::detail
