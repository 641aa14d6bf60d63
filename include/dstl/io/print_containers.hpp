// `operator<<` for text, inline arrays, ragged vectors, `soa_vector`s, maps and sets.
#pragma once

#include <dstl/container/inline_array.hpp>
#include <dstl/container/string_view.hpp>
#include <dstl/io/print.hpp>

namespace dstl {
namespace detail {

/// A `soa_vector`.
template <class Rows>
concept stored_in_columns =
    requires(const Rows& rows) { rows.template column<0>(), rows.get_allocator(); };

}  // namespace detail

template <class T, class Allocator>
class ragged_vector;

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const std::same_as<string_view> auto& text) {
  return out << std::string(text);
}

template <class Char, class Traits, class T, std::size_t N>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const inline_array<T, N>& array) {
  return detail::print_range(out, array);
}

template <class Char, class Traits, class T, class Allocator>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const ragged_vector<T, Allocator>& rows) {
  return detail::print_range(out, rows);
}

template <class Char, class Traits, detail::stored_in_columns Rows>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const Rows& rows) {
  return detail::print_range(out, rows);
}

namespace detail {

/// Prints `{1, 2}` for a set and `{1: 10, 2: 20}` for a map, in the order of `keys()`.
template <class Char, class Traits, class Container>
  requires requires { Container::owns_text; }
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const Container& container) {
  constexpr bool is_map = requires { container.entries(); };
  const auto all = [&] {
    if constexpr (is_map) {
      return container.entries();
    } else {
      return container.keys();
    }
  }();
  const std::streamsize width = out.width(0);
  out << '{';
  const bool elide = all.size() > most_printed_in_full;
  detail::print_separated(out, std::ssize(all), elide, ", ", [&](index i) {
    const auto entry = all[i].get();
    out.width(width);
    if constexpr (is_map) {
      print_element(out, entry.first);
      print_element(out << ": ", entry.second);
    } else {
      print_element(out, entry);
    }
  });
  return out << '}';
}

}  // namespace detail
}  // namespace dstl
