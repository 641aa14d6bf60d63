// The base class of internal types that must stay where they were constructed.
#pragma once

namespace dstl::detail {

/// A class that derives from `non_copyable` can be neither copied nor moved.
struct non_copyable {
  non_copyable() = default;
  non_copyable(const non_copyable&) = delete;
  non_copyable& operator=(const non_copyable&) = delete;
};

}  // namespace dstl::detail
