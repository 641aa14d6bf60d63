// Describes how a scan starts: inclusive or exclusive, and with or without an initial value.
#pragma once

#include <dstl/utility/functional.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl::detail {

enum class scan_kind : unsigned char {
  inclusive,       ///< Starts from the first element.
  inclusive_from,  ///< Starts from `initial`.
  exclusive_from   ///< Starts from `initial`. Each output leaves out its own element.
};

/// How a scan starts, and the type `T` of its running total.
template <class T, scan_kind Kind = scan_kind::inclusive>
struct scan_start {
  slot<T> initial = slot<T>::blank();
};

template <class T>
DSTL_FN scan_start<T, scan_kind::exclusive_from> exclusive_from(const T& initial) {
  return {initial};
}

/// Whether `Op` can also run on the zeros past the end of a range with no visible effect. If so, a
/// kernel need not test whether each item exists.
template <class Op, class T>
inline constexpr bool accepts_padding = can_regroup<Op, T, T>;

}  // namespace dstl::detail
