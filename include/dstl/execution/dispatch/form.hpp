// How an algorithm states its parameters, and how a call is matched against them.
#pragma once

#include <dstl/iterator/device_reference.hpp>
#include <dstl/iterator/range.hpp>

namespace dstl::detail {

/// The part that a parameter plays.
enum class takes : unsigned char {
  // A range, or two iterators.
  input,
  visited,    ///< Written only if the user's function writes it.
  in_place,   ///< Read and written.
  reordered,  ///< As `in_place`, and random-access.

  // A range or one iterator. Its length follows from the other arguments.
  input_along,
  visited_along,
  in_place_along,
  output,
  output_end,      ///< Filled backwards from its end.
  shorter_output,  ///< Its length depends on the data.

  middle,  ///< An iterator into the range before it. The body gets its position.
  count,
  value,
  engine,  ///< A random number generator, passed by reference.
  function,
  unary,  ///< A function of the first range's elements.

  // These may be left out.
  ordering,    ///< `less<>`
  equality,    ///< `equal_to<>`
  sum,         ///< `plus<>`
  product,     ///< `multiplies<>`
  difference,  ///< `minus<>`
  initial      ///< A value; the body gets `absent` if there is none.
};

template <takes Role>
inline constexpr bool is_whole = Role <= takes::reordered;
template <takes Role>
inline constexpr bool is_sequence = Role <= takes::shorter_output;
template <takes Role>
inline constexpr bool is_output = Role >= takes::output && is_sequence<Role>;
template <takes Role>
inline constexpr bool is_read_only = Role == takes::input || Role == takes::input_along;
template <takes Role>
inline constexpr bool must_be_writable = is_sequence<Role> && !is_read_only<Role> &&
                                         Role != takes::visited && Role != takes::visited_along;
template <takes Role>
inline constexpr bool is_callable = Role >= takes::function && Role != takes::initial;

/// What matching needs to know of an argument's type.
struct shape {
  bool iterator;
  bool range;
  bool number;
};

template <class A>
concept any_iterator = std::input_or_output_iterator<std::decay_t<A>> || requires {
  typename std::iterator_traits<std::decay_t<A>>::iterator_category;
};

template <class A>
inline constexpr shape shape_of{any_iterator<A> && !std::is_function_v<std::remove_pointer_t<A>>,
                                any_range<A>, std::is_arithmetic_v<A>};
template <class T>
inline constexpr shape shape_of<device_reference<T>> = shape_of<std::remove_const_t<T>>;

/// One way to call an algorithm: with whole ranges, or with pairs of iterators.
template <bool WithRanges, takes... Roles>
struct spelling {
  static constexpr bool fits(std::initializer_list<shape> arguments) {
    const shape* next = arguments.begin();
    for (const takes role : {Roles...}) {
      if (next == arguments.end()) return role >= takes::ordering;
      if (role <= takes::reordered && !WithRanges) {
        // An array is an iterator too, but never the end of a range.
        const shape first = *next++;
        if (!first.iterator || next == arguments.end() || !next->iterator || next->range)
          return false;
      } else if (!suits(role, *next)) {
        return false;
      }
      ++next;
    }
    return next == arguments.end();
  }

 private:
  static constexpr bool suits(takes role, shape argument) {
    if (role <= takes::reordered) return argument.range;
    if (role <= takes::shorter_output) return argument.range || argument.iterator;
    if (role == takes::middle) return argument.iterator;
    if (role == takes::count) return argument.number;
    if (role == takes::value || role == takes::initial) return true;
    return !argument.iterator && !argument.range && !argument.number;
  }
};

/// A list of parameters.
template <takes... Roles>
struct form {
  template <bool WithRanges>
  using spelt = spelling<WithRanges, Roles...>;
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

  /// `void` if nothing fits.
  template <class... Args>
  using spelling_for = decltype(first_fit<typename Forms::template spelt<false>...,
                                          typename Forms::template spelt<true>...>(
      std::type_identity<std::remove_cvref_t<Args>>{}...));
};

/// As `overloads`, with one form.
template <takes... Roles>
using signature = overloads<form<Roles...>>;

/// The base of a definition with no `standard`. Host ranges go through its body too.
template <class Overloads>
struct extension : Overloads {
  static constexpr bool is_standard = false;
};

}  // namespace dstl::detail
