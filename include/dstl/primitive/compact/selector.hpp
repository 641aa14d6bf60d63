// The selectors that tell `compact` which elements to keep.
#pragma once

#include <concepts>

#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// `keep(in, i)` returns whether to keep element `i` of the range that starts at `in`.
template <class Keep, class In>
concept selector_of = requires(Keep& keep, const In& in, index i) {
  { keep(in, i) } -> std::same_as<bool>;
};

/// Keeps the elements that satisfy a predicate.
template <class Predicate>
struct keep_if {
  using wrapped_function = Predicate;
  Predicate matches;

  template <class In>
  DSTL_FN bool operator()(const In& in, index i) {
    return static_cast<bool>(matches(in[i]));
  }
};

/// Keeps the first element of each run of equal elements.
template <class Equal>
struct keep_run_starts {
  using wrapped_function = Equal;
  Equal equal;

  template <class In>
  DSTL_FN bool operator()(const In& in, index i) {
    return i == 0 || !equal(in[i - 1], in[i]);
  }
};

// A kernel recognizes these two selectors. If their functions take elements by value, it evaluates
// them on the copies in its registers instead of reading memory again.
template <class Keep>
concept is_predicate = instance_of<Keep, keep_if>;

template <class Keep>
concept finds_run_starts = instance_of<Keep, keep_run_starts>;

/// How many elements each of `compact`'s outputs has room for.
struct compact_room {
  index kept = largest_index;
  index rest = largest_index;

  /// Returns whether the outputs have room for the first `seen` elements, of which `taken` are
  /// kept.
  [[nodiscard]] DSTL_FN bool holds(index seen, index taken) const {
    return taken <= kept && seen - taken <= rest;
  }
};

/// Adapts a selector into a predicate on positions.
template <class In, class Keep>
struct kept_at {
  In in;
  mutable Keep keep;

  DSTL_FN bool operator()(index i) const { return keep(in, i); }
};

}  // namespace dstl::detail
