// The arrays of a `flat_map` or `flat_set`.
#pragma once

#include <dstl/container/flat/work.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/compact.hpp>

namespace dstl::detail {

/// An array of keys and an array of their values. A set's array of values stays empty.
template <class Key, class Value, class Allocator>
struct flat_columns {
  static constexpr bool is_map = !std::is_same_v<Value, no_value>;
  using key_vector = vector_with<Key, Allocator>;
  using value_vector = vector_with<Value, Allocator>;

  key_vector keys;
  value_vector values;

  /// Returns `n` uninitialised entries, which any stream may use.
  static flat_columns with_size(index n, const Allocator& allocator) {
    const auto count = static_cast<std::size_t>(n);
    flat_columns made{key_vector(count, no_init, typename key_vector::allocator_type(allocator)),
                      value_vector(is_map ? count : 0, no_init,
                                   typename value_vector::allocator_type(allocator))};
    if (n > 0 && detail::stream_of(allocator) != default_stream())
      wait(detail::stream_of(allocator));
    return made;
  }

  [[nodiscard]] Allocator allocator() const noexcept { return Allocator(keys.get_allocator()); }
  [[nodiscard]] index size() const { return std::ssize(keys); }
  void swap(flat_columns& other) noexcept {
    keys.swap(other.keys);
    values.swap(other.values);
  }
  void shrink_to(index n) {
    keys.resize(static_cast<std::size_t>(n), no_init);
    if constexpr (is_map) values.resize(keys.size(), no_init);
  }

  /// Returns an iterator over a set's keys, or over a map's keys zipped with its values.
  auto entries() {
    if constexpr (is_map) {
      return zip_iterator(keys.data(), values.data());
    } else {
      return keys.data();
    }
  }
  /// Turns a function of two keys into a function of two such entries.
  template <class F>
  static auto on_entries(const F& f) {
    if constexpr (is_map) {
      return by_key<F>{f};
    } else {
      return f;
    }
  }

  /// Returns a copy in which `added` uninitialised entries replace the `removed` ones at `at`.
  [[nodiscard]] flat_columns spliced(index at, index removed, index added) const {
    flat_columns made = with_size(size() - removed + added, allocator());
    const auto copy_around = [&](const auto& from, auto& to) {
      detail::transfer(from.begin(), at, to.begin(), {});
      detail::transfer(from.begin() + at + removed, size() - at - removed, to.begin() + at + added,
                       {});
    };
    copy_around(keys, made.keys);
    if constexpr (is_map) copy_around(values, made.values);
    wait(default_stream());
    return made;
  }

  /// Returns a copy of the `kept` entries whose marks are 0.
  template <class Executor>
  flat_columns unmarked(Executor executor, const unsigned* marks, index kept) {
    flat_columns made = with_size(kept, allocator());
    detail::compact(executor, size(), entries(), made.entries(), is_unmarked{marks});
    wait(executor.stream);
    return made;
  }
};

}  // namespace dstl::detail
