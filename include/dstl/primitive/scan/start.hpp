#pragma once

#include <dstl/utility/functional.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl::detail {

enum class scan_kind : unsigned char {
  inclusive,       ///< Starts from the first element.
  inclusive_from,  ///< Starts from `initial`.
  exclusive_from   ///< Starts from `initial`, and writes each total before adding to it.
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

/// Whether nobody could tell if `Op` also ran on the zeros past a range's end. A kernel then need
/// not test each item.
template <class Op, class T>
inline constexpr bool accepts_padding = can_regroup<Op, T, T>;

}  // namespace dstl::detail
