// `to_host` for the hash containers.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include <dstl/container/hash/hash.hpp>
#include <dstl/container/keyed/to_host.hpp>

namespace dstl {
namespace detail {

/// An `unordered_map` or an `unordered_set`.
template <class Container>
concept hashed = requires { typename Container::table_type; };

/// Whether the standard's hash and equality treat the container's keys as its own do.
template <class Container, class Key = typename Container::key_type>
concept hashes_as_standard = std::is_same_v<typename Container::hasher, hash<Key>> &&
                             is_function<twin_of<typename Container::key_equal>, equal_to, Key> &&
                             std::is_default_constructible_v<std::hash<Key>>;

template <class Container, class Key, class... Functions>
auto unordered_twin(std::size_t buckets, const Functions&... functions) {
  if constexpr (has_values<Container>) {
    return std::unordered_map<Key, typename Container::mapped_type, Functions...>(buckets,
                                                                                  functions...);
  } else {
    return std::unordered_set<Key, Functions...>(buckets, functions...);
  }
}

}  // namespace detail

inline namespace DSTL_PER_COMPILER {

/// Copies a hash container to a `std::unordered_map` or a `std::unordered_set`. Text keys become
/// `std::string`s. For other keys, the result has the container's hash and equality, unless they
/// are the defaults and `std::hash` supports the key.
///
/// @snippet doc/more_containers.cu entries
template <detail::hashed Container>
auto to_host(const Container& container) {
  using key = typename Container::key_type;
  const std::size_t n = container.size();
  if constexpr (detail::has_text_keys<Container>) {
    return detail::filled_from(detail::unordered_twin<Container, std::string>(n), container);
  } else if constexpr (detail::hashes_as_standard<Container>) {
    return detail::filled_from(detail::unordered_twin<Container, key>(n), container);
  } else {
    return detail::filled_from(
        detail::unordered_twin<Container, key>(n, container.hash_function(), container.key_eq()),
        container);
  }
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
