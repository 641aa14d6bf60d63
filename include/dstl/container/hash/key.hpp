// Converts a caller's argument to a container's key type, and detects when that changes its value.
#pragma once

#include <dstl/runtime/failure.hpp>
#include <dstl/utility/total_order.hpp>

namespace dstl::detail {

/// Any type that converts to the container's key type.
template <class Given, class Key>
concept key_for = std::is_convertible_v<const Given&, Key> || (number<Given> && number<Key>);

/// Any type that converts to a pair of the map's key and value types.
template <class Given, class Key, class Value>
concept entry_for = std::is_convertible_v<const Given&, pair<Key, std::remove_const_t<Value>>>;

template <class Key, class Given>
constexpr bool may_change_as() {
  if constexpr (number<Key> && number<Given>) {
    return !holds_every<Key, Given>;
  } else {
    return compares_members<Key, Given> && !std::is_same_v<Key, Given>;
  }
}

/// Whether converting a `Given` to a `Key` might change a number, or a numeric member.
template <class Key, class Given>
inline constexpr bool may_change_key = may_change_as<Key, referred_t<Given>>();

/// Returns whether `given` keeps its value when converted to `Key`. If not, it cannot equal any key
/// in the container.
DSTL_EITHER_SIDE
template <class Key, std::size_t Member = 0, class Given>
DSTL_FN bool fits_key([[maybe_unused]] const Given& given) {
  if constexpr (!may_change_key<Key, Given>) {
    return true;
  } else if constexpr (number<Key>) {
    return detail::keeps_value<Key, referred_t<Given>>(given);
  } else if constexpr (Member == ordered_members<Key>::count) {
    return true;
  } else {
    using member = std::remove_cvref_t<decltype(element_at<Member>{}(detail::declval<Key&>()))>;
    const referred_t<Given>& whole = given;
    return detail::fits_key<member>(element_at<Member>{}(whole)) &&
           detail::fits_key<Key, Member + 1>(whole);
  }
}

/// Converts `given` to `Key`, without checking that its value fits.
DSTL_EITHER_SIDE
template <class Key, class Given>
DSTL_FN Key as_key(const Given& given) {
  if constexpr (number<Key> && number<referred_t<Given>>) {
    return detail::convert<Key>(static_cast<referred_t<Given>>(given));
  } else {
    return static_cast<Key>(given);
  }
}

/// Converts `given` to a key to insert. Throws `std::length_error` if its value does not fit.
template <class Key, class Given>
Key new_key(const Given& given) {
  if (!detail::fits_key<Key>(given)) fail_with(failure::key_does_not_fit, size_of<Key>);
  return detail::as_key<Key>(given);
}

}  // namespace dstl::detail
