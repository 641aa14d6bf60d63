#pragma once

#include <dstl/iterator/element.hpp>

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

}  // namespace dstl::detail
