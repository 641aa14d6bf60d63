// Signatures: how an algorithm's definition states its parameters, and how a call is matched to
// them.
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

  /// Returns the position, among what the user passed, at which parameter `number` starts.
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
    // An array decays to an iterator, but it is never taken as the end of a range.
    return next[-2].iterator && next[-1].iterator && !next[-1].range;
  }
};

/// A list of parameters.
template <parameter_role... Roles>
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

/// When a body gets the size of a bounded vector as a `device_size`. Otherwise the host waits for
/// the size, and the body gets a number.
enum class takes_device_sizes : unsigned char { never, with_bounded_output, always };

/// The base class of an algorithm's definition. It lists the forms that the algorithm accepts.
template <class... Forms>
struct overloads {
  /// Whether the definition has `standard(...)`, which handles host iterators.
  static constexpr bool is_standard = true;
  /// Whether the algorithm can move its data without a kernel, so that a `.cpp` file can call it.
  static constexpr bool only_copies = false;

  /// Whether the body gives the right result however its ranges overlap.
  static constexpr bool handles_overlap = false;
  static constexpr takes_device_sizes device_sizes = takes_device_sizes::never;

  using shown = parameter::accepted_forms<typename Forms::shown...>;

  /// The first spelling that `Args` fit, or `void` if they fit none.
  template <class... Args>
  using spelling_for = decltype(first_fit<typename Forms::template spelt<false>...,
                                          typename Forms::template spelt<true>...>(
      std::type_identity<std::remove_cvref_t<Args>>{}...));
};

/// The base class for an algorithm with one form.
template <class... Roles>
using signature = overloads<form<Roles...>>;

// A definition changes the properties above only through these wrappers, so the compiler catches a
// misspelling.

/// Marks an algorithm whose body handles overlapping ranges itself.
template <class Overloads>
struct overlap_safe : Overloads {
  static constexpr bool handles_overlap = true;
};

/// Marks an algorithm whose body works with either kind of `extent`, and never waits.
template <class Overloads>
struct never_waits : Overloads {
  static constexpr takes_device_sizes device_sizes = takes_device_sizes::always;
};

/// Marks an algorithm whose body works with either kind of `extent`, and whose output has a length
/// that depends on the data. It waits for that length, unless a bounded vector can hold it.
template <class Overloads>
struct selecting : Overloads {
  static constexpr takes_device_sizes device_sizes = takes_device_sizes::with_bounded_output;
};

/// Marks a plain copy, which needs no kernel and handles overlapping ranges itself.
template <class Overloads>
struct copying : overlap_safe<Overloads> {
  static constexpr bool only_copies = true;
};

/// Marks an algorithm that the standard lacks. Its body runs for host ranges too.
template <class Overloads>
struct extension : Overloads {
  static constexpr bool is_standard = false;
};

template <class... Forms>
void as_overloads(const overloads<Forms...>& definition);

/// A struct that derives from `overloads` and has the body `run(executor, operands...)`. Unless it
/// is an `extension`, it also has `standard(...)`. Both are templates, so a missing one is reported
/// when a call needs it.
template <class Definition>
concept algorithm_definition =
    requires(const Definition& definition) { detail::as_overloads(definition); };

}  // namespace dstl::detail
