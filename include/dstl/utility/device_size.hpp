// Lengths that only the device knows, such as the size of a bounded vector.
//
// The host sizes its grids and scratch memory by `most_of(n)`. A kernel begins with `settled(n)`,
// and from there on has a plain number. Both functions also take a plain number, so one piece of
// code serves both kinds of length.
#pragma once

#include <concepts>

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

/// The number in device memory at `address`, but no more than `most`. If `address` is null, the
/// host knows the length, and it is `most`.
struct device_size {
  const index* address;
  index most;

  [[nodiscard]] DSTL_FN index settled() const {
    return address == nullptr ? most : smaller(*address, most);
  }
};

/// A length of either kind.
template <class T>
concept extent = std::integral<T> || std::same_as<T, device_size>;

/// The type in which a kernel gets a length.
template <extent N>
using length_type = std::conditional_t<std::integral<N>, index, device_size>;

template <class... N>
concept known_to_host = (std::integral<N> && ...);

DSTL_FN constexpr index most_of(index n) { return n; }
DSTL_FN constexpr index most_of(device_size n) { return n.most; }

DSTL_FN constexpr index at_most(index n, index most) { return smaller(n, most); }
DSTL_FN constexpr device_size at_most(device_size n, index most) {
  return {n.address, smaller(n.most, most)};
}

constexpr device_size as_device_size(index n) { return {nullptr, n}; }
constexpr device_size as_device_size(device_size n) { return n; }

/// Something that depends on a `device_size`. Its `settled()` member reads the size, and returns
/// what the host would have made if it had known it.
template <class T>
concept unsettled = requires(const T& value) { value.settled(); };

template <class T>
DSTL_FN const T& settled(const T& value) {
  return value;
}
template <unsettled T>
DSTL_FN auto settled(const T& value) {
  return value.settled();
}

}  // namespace dstl::detail
