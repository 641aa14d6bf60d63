// Copies the entries of a map or set into a standard container.
#pragma once

#include <string>

#include <dstl/container/keyed/text.hpp>
#include <dstl/container/to_host.hpp>

namespace dstl::detail {

/// A map or set whose keys are `string_view`s or `string`s.
template <class Container>
concept has_text_keys = std::is_same_v<typename Container::key_type, string_view>;

/// A map, rather than a set.
template <class Container>
concept has_values = requires { typename Container::mapped_type; };

/// Returns the container's keys in a `std::vector`. All text crosses the bus in one transfer.
template <class Container>
auto keys_on_host(const Container& container) {
  if constexpr (has_text_keys<Container>) {
    vector<string_view> keys = container.keys();
    vector<char> text;
    detail::gather_text(executor_for<Container>(default_stream()), std::ssize(keys),
                        key_in_array{keys.data()}, [&](index bytes) {
                          text.resize(static_cast<std::size_t>(bytes), no_init);
                          return text.data();
                        });
    const std::vector<char> letters = dstl::to_host(text);
    std::vector<std::string> copies;
    copies.reserve(keys.size());
    for (const string_view& key : dstl::to_host(keys))
      copies.emplace_back(letters.data() + (key.data() - text.data()), key.size());
    return copies;
  } else {
    return dstl::to_host(container.keys());
  }
}

/// Adds the container's entries to the standard container `twin`, and returns `twin`.
template <class Twin, class Container>
Twin filled_from(Twin twin, const Container& container) {
  const auto keys = detail::keys_on_host(container);
  if constexpr (has_values<Container>) {
    const auto values = dstl::to_host(container.values());
    for (std::size_t i = 0; i < keys.size(); ++i) twin.emplace_hint(twin.end(), keys[i], values[i]);
  } else {
    twin.insert(keys.begin(), keys.end());
  }
  return twin;
}

}  // namespace dstl::detail
