// `operator<<` for containers, slices, selections and pipelines.
#pragma once

#include <iosfwd>

#include <dstl/container/shape.hpp>

namespace dstl {
namespace detail {

/// A range of more elements than this shows only the ends of its long axes.
inline constexpr std::size_t most_printed_in_full = 100;
inline constexpr index printed_at_each_end = 3;

template <class Stream, class T>
void print_element(Stream& out, const T& element) {
  if constexpr (std::is_same_v<T, signed char> || std::is_same_v<T, unsigned char>) {
    out << +element;
  } else if constexpr (half_precision<T>) {
    out << static_cast<float>(element);
  } else if constexpr (requires { out << element; }) {
    out << element;
  } else {
    out << '(';
    print_element(out, element.first);
    out << ", ";
    print_element(out, element.second);
    out << ')';
  }
}

/// `first` walks the elements in row-major order.
template <class Stream, class I, std::size_t Rank>
void print_axis(Stream& out, const I& first, const per_axis<Rank>& extents, bool elide,
                std::size_t depth, std::streamsize width) {
  const index n = extents[0];
  const std::string separator = Rank == 1 ? ", " : ",\n" + std::string(depth + 1, ' ');
  out << '[';
  for (index i = 0; i < n; ++i) {
    if (i > 0) out << separator.c_str();
    if (elide && i == printed_at_each_end && n > 2 * printed_at_each_end + 1) {
      out << "..." << separator.c_str();
      i = n - printed_at_each_end;
    }
    if constexpr (Rank == 1) {
      out.width(width);
      print_element(out, static_cast<value_of<I>>(first[i]));
    } else {
      const per_axis<Rank - 1> others = without_axis(extents, 0);
      print_axis(out, first + i * product(others), others, elide, depth + 1, width);
    }
  }
  out << ']';
}

template <class Stream, class Range>
Stream& print_range(Stream& out, const Range& range) {
  print_axis(out, range.begin(), extents_of(range),
             range.size() > most_printed_in_full || range.empty(), 0, out.width(0));
  return out;
}

/// Prints nested brackets, as in `[[1, 2],\n [3, 4]]`. The stream's width applies to each element.
template <class Char, class Traits, ranked_range Range>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const Range& range) {
  return print_range(out, range);
}

}  // namespace detail

template <class Char, class Traits, class I>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const subrange<I>& range) {
  return detail::print_range(out, range);
}

}  // namespace dstl
