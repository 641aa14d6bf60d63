// `operator<<` for containers, slices, selections and pipelines.
#pragma once

#include <iosfwd>

#include <dstl/container/shape.hpp>
#include <dstl/iterator/bounded_range.hpp>
#include <dstl/utility/tuple_functions.hpp>

namespace dstl {
namespace detail {

/// If a range has more elements than this, only the ends of its long axes are printed.
inline constexpr std::size_t most_printed_in_full = 100;
inline constexpr index printed_at_each_end = 3;

/// Returns the number of members of an aggregate, or 0 if `T` is not an aggregate or has more than
/// 8. Each `{}` initialises one whole member, even if that member is an array.
template <class T>
constexpr int count_members() {
  // clang-format off
  if constexpr (!std::is_aggregate_v<T> || std::is_union_v<T>) return 0;
  else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}}; }) return 0;
  else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; }) return 8;
  else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}}; }) return 7;
  else if constexpr (requires { T{{}, {}, {}, {}, {}, {}}; }) return 6;
  else if constexpr (requires { T{{}, {}, {}, {}, {}}; }) return 5;
  else if constexpr (requires { T{{}, {}, {}, {}}; }) return 4;
  else if constexpr (requires { T{{}, {}, {}}; }) return 3;
  else if constexpr (requires { T{{}, {}}; }) return 2;
  else return requires { T{{}}; } && !std::is_empty_v<T> ? 1 : 0;
  // clang-format on
}

/// Calls `use` with the members of the aggregate `whole` as its arguments.
template <class T, class F>
void with_struct_members(const T& whole, F use) {
#define DSTL_BIND_MEMBERS(count, ...)          \
  if constexpr (count_members<T>() == count) { \
    const auto& [__VA_ARGS__] = whole;         \
    use(__VA_ARGS__);                          \
  }
  DSTL_BIND_MEMBERS(1, a)
  DSTL_BIND_MEMBERS(2, a, b)
  DSTL_BIND_MEMBERS(3, a, b, c)
  DSTL_BIND_MEMBERS(4, a, b, c, d)
  DSTL_BIND_MEMBERS(5, a, b, c, d, e)
  DSTL_BIND_MEMBERS(6, a, b, c, d, e, f)
  DSTL_BIND_MEMBERS(7, a, b, c, d, e, f, g)
  DSTL_BIND_MEMBERS(8, a, b, c, d, e, f, g, h)
#undef DSTL_BIND_MEMBERS
}

/// Prints one element. A pair, tuple or plain struct that has no `operator<<` is printed member by
/// member.
template <class Stream, class T>
void print_element(Stream& out, const T& element) {
  [[maybe_unused]] const auto print_members = [&](const auto&... members) {
    int printed = 0;
    out << '(';
    (detail::print_element(out << (printed++ > 0 ? ", " : ""), members), ...);
    out << ')';
  };
  if constexpr (std::is_same_v<T, signed char> || std::is_same_v<T, unsigned char>) {
    out << +element;
  } else if constexpr (half_precision<T>) {
    out << detail::widened(element);
  } else if constexpr (std::is_array_v<T>) {
    for (const auto& each : element)
      detail::print_element(out << (&each == element ? "[" : ", "), each);
    out << ']';
  } else if constexpr (requires { out << element; }) {
    out << element;
  } else if constexpr (std::is_enum_v<T>) {
    out << +static_cast<std::underlying_type_t<T>>(element);
  } else if constexpr (requires { element.first, element.second; } && count_members<T>() <= 2) {
    print_members(element.first, element.second);
  } else if constexpr (tuple_like<T>) {
    dstl::apply(print_members, element);
  } else {
    static_assert(count_members<T>() > 0,
                  "dstl: these elements have no operator<<, and are not a plain struct of up to 8 "
                  "members, so the range cannot be printed");
    detail::with_struct_members(element, print_members);
  }
}

/// Calls `print(i)` for each position below `n`, and prints `separator` between the calls. If
/// `elide` is true, the middle positions of a long sequence are replaced by "...".
template <class Stream, class Print>
void print_separated(Stream& out, index n, bool elide, const char* separator, Print print) {
  for (index i = 0; i < n; ++i) {
    if (i > 0) out << separator;
    if (elide && i == printed_at_each_end && n > 2 * printed_at_each_end + 1) {
      out << "..." << separator;
      i = n - printed_at_each_end;
    }
    print(i);
  }
}

/// Prints the outermost axis in brackets, and recurses into the others. `first` iterates over the
/// elements in row-major order. If `elide` is true, the middle of a long axis is omitted.
template <class Stream, class I, std::size_t Rank>
void print_axis(Stream& out, const I& first, const per_axis<Rank>& extents, bool elide,
                std::size_t depth, std::streamsize width) {
  const std::string separator = Rank == 1 ? ", " : ",\n" + std::string(depth + 1, ' ');
  out << '[';
  detail::print_separated(out, extents[0], elide, separator.c_str(), [&](index i) {
    if constexpr (Rank == 1) {
      out.width(width);
      print_element(out, static_cast<value_of<I>>(first[i]));
    } else {
      const per_axis<Rank - 1> others = without_axis(extents, 0);
      print_axis(out, first + i * product(others), others, elide, depth + 1, width);
    }
  });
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

/// Prints the elements in brackets, omitting the middle of a long range. Every container, slice and
/// selection can also be printed.
template <class Char, class Traits, class I>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const subrange<I>& range) {
  return detail::print_range(out, range);
}

/// Prints the elements of a bounded vector, or of a view of one.
template <class Char, class Traits, detail::bounded_range Range>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const Range& range) {
  return out << subrange(range.begin(), range.end());
}

}  // namespace dstl
