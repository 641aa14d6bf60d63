// How an algorithm states its parameters, and how a call is matched against them.
#pragma once

#include <dstl/dispatch/role.hpp>

namespace dstl::detail {

/// One way to call an algorithm: with whole ranges, or with pairs of iterators.
template <bool WithRanges, class... Roles>
struct spelling {
  using numbers = std::index_sequence_for<Roles...>;
  static constexpr bool with_ranges = WithRanges;
  static constexpr bool has_middle = (std::is_same_v<Roles, takes::middle> || ...);
  template <class Role>
  static constexpr std::size_t width = Role::is_whole && !WithRanges ? 2 : 1;

  /// Where the arguments of parameter `number` start.
  DSTL_FN static constexpr std::size_t position_of(std::size_t number) {
    std::size_t position = 0;
    std::size_t passed = 0;
    ((position += passed++ < number ? width<Roles> : 0), ...);
    return position;
  }

  static constexpr bool fits(std::initializer_list<shape> arguments) {
    const shape* next = arguments.begin();
    return (take<Roles>(next, arguments.end()) && ...) && next == arguments.end();
  }

 private:
  template <class Role>
  static constexpr bool take(const shape*& next, const shape* end) {
    if (next == end) return Role::is_optional;
    if (width<Role> == 1) return Role::accepts(*next++);
    if (next + 1 == end) return false;
    next += 2;
    // An array is an iterator too, but never the end of a range.
    return next[-2].iterator && next[-1].iterator && !next[-1].range;
  }
};

/// A list of parameters.
template <class... Roles>
struct form {
  template <bool WithRanges>
  using spelt = spelling<WithRanges, Roles...>;
  using shown = void(typename Roles::shown...);
};

template <class Spelling, class... Others, class... Args>
constexpr auto first_fit(std::type_identity<Args>... arguments) {
  if constexpr (Spelling::fits({shape_of<Args>...})) {
    return Spelling{};
  } else if constexpr (sizeof...(Others) > 0) {
    return first_fit<Others...>(arguments...);
  }
}

/// The base of an algorithm's definition, for one that `std` has too.
template <class... Forms>
struct overloads {
  static constexpr bool is_standard = true;
  /// Whether it can move data without a kernel, and so be called from a `.cpp` file.
  static constexpr bool only_copies = false;

  /// Whether the body gives the right result however its ranges overlap.
  static constexpr bool handles_overlap = false;

  using shown = parameter::accepted_forms<typename Forms::shown...>;

  /// `void` if nothing fits.
  template <class... Args>
  using spelling_for = decltype(first_fit<typename Forms::template spelt<false>...,
                                          typename Forms::template spelt<true>...>(
      std::type_identity<std::remove_cvref_t<Args>>{}...));
};

/// As `overloads`, with one form.
template <class... Roles>
using signature = overloads<form<Roles...>>;

template <class Overloads>
struct overlap_safe : Overloads {
  static constexpr bool handles_overlap = true;
};

/// The base of a definition with no `standard`. Host ranges go through its body too.
template <class Overloads>
struct extension : Overloads {
  static constexpr bool is_standard = false;
};

}  // namespace dstl::detail
