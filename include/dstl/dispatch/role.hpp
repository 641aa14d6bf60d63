// Roles say how an algorithm uses each of its parameters. `takes::value` defines every property,
// and each other role states only how it differs from its base.
#pragma once

#include <dstl/iterator/device_reference.hpp>
#include <dstl/iterator/range.hpp>
#include <dstl/utility/total_order.hpp>

namespace dstl::detail {

/// What kind of type an argument has, for matching it to a role.
struct shape {
  bool iterator;
  bool range;
  bool number;
  bool count;  ///< The type converts to an integer, as `std::integral_constant` does.
};

template <class A>
concept any_iterator = requires {
  typename std::iterator_traits<std::decay_t<A>>::iterator_category;
} || std::input_or_output_iterator<std::decay_t<A>>;

template <class A>
inline constexpr shape shape_of{any_iterator<A> && !std::is_function_v<std::remove_pointer_t<A>>,
                                any_range<A>, number<A>, std::is_convertible_v<A, index>};
template <class T>
inline constexpr shape shape_of<device_reference<T>> = shape_of<std::remove_const_t<T>>;

/// Stands for an initial value that was left out.
struct absent {};

}  // namespace dstl::detail

/// These names appear in the compiler's error for a call that matches no form.
namespace dstl::parameter {
struct range;
struct range_or_iterator;
struct iterator;
struct value;
struct count;
struct engine;
struct function;
template <class>
struct optional;
template <class... Forms>
struct accepted_forms;
}  // namespace dstl::parameter

namespace dstl::detail {
namespace takes {

struct value {
  using shown = parameter::value;
  static constexpr bool is_sequence = false;
  /// The argument has its own length, because it is a range or two iterators.
  static constexpr bool is_whole = false;
  static constexpr bool is_read = true;
  static constexpr bool may_be_written = false;
  static constexpr bool must_be_writable = false;
  /// The output may start where an input does, and then needs no buffer.
  static constexpr bool may_be_an_input = false;
  /// The number of elements written depends on the data.
  static constexpr bool may_stay_short = false;
  /// The output may be a range of rows, and the body then writes the elements of each row.
  static constexpr bool may_be_rows = false;
  /// The body `close`s the sequence with its new length, which becomes a bounded vector's size.
  static constexpr bool sets_size = false;
  /// The body may use all of a bounded vector's capacity, whatever its present size.
  static constexpr bool uses_capacity = false;
  static constexpr bool is_callable = false;
  static constexpr bool is_optional = false;
  /// For a comparison, the kinds of element in which `less` and `greater` order NaNs.
  static constexpr nans_in orders = nans_in::nothing;
  static constexpr bool accepts(shape /*argument*/) { return true; }
};
/// A value to find. The body gets a predicate that compares an element with it.
struct sought : value {};
struct count : value {
  using shown = parameter::count;
  static constexpr bool accepts(shape argument) { return argument.count; }
};
/// An iterator into the range before it. The body gets its position.
struct middle : value {
  using shown = parameter::iterator;
  static constexpr bool accepts(shape argument) { return argument.iterator; }
};
/// A random number generator. The body gets its address.
struct engine : value {
  using shown = parameter::engine;
  static constexpr bool accepts(shape argument) {
    return !argument.iterator && !argument.range && !argument.number;
  }
};
struct function : engine {
  using shown = parameter::function;
  static constexpr bool is_callable = true;
};
/// A function of the first range's elements. If threads run it in parallel, it must not change its
/// own members.
struct unary : function {};

/// A range or one iterator, whose length follows from the other arguments.
struct input_along : value {
  using shown = parameter::range_or_iterator;
  static constexpr bool is_sequence = true;
  static constexpr bool accepts(shape argument) { return argument.range || argument.iterator; }
};
/// A sequence that is written only if the user's function writes it.
struct visited_along : input_along {
  static constexpr bool may_be_written = true;
};
struct in_place_along : visited_along {
  static constexpr bool must_be_writable = true;
};
struct output : in_place_along {
  static constexpr bool is_read = false;
  static constexpr bool sets_size = true;
  static constexpr bool uses_capacity = true;
};
/// An output that is filled backwards from its end.
struct output_end : output {
  static constexpr bool sets_size = false;
  static constexpr bool uses_capacity = false;
};
struct shorter_output : output {
  static constexpr bool may_stay_short = true;
};
template <class Output>
struct in_step : Output {
  static constexpr bool may_be_an_input = true;
};

template <class Output>
struct or_rows : Output {
  static constexpr bool may_be_rows = true;
};

/// A sequence whose kept elements are moved to its front.
template <class InPlace>
struct shrunk : InPlace {
  static constexpr bool sets_size = true;
};

/// An output whose length says how many elements to write.
template <class InPlace>
struct filled : shrunk<InPlace> {
  static constexpr bool uses_capacity = true;
};

template <class Along>
struct whole : Along {
  using shown = parameter::range;
  static constexpr bool is_whole = true;
  static constexpr bool accepts(shape argument) { return argument.range; }
};
struct input : whole<input_along> {};
struct visited : whole<visited_along> {};
struct in_place : whole<in_place_along> {};

struct reordered : in_place {};  ///< The range must be random-access.
/// A `reordered` array whose type gives its length.
template <int Length>
struct reordered_array : reordered {};

template <class Role, class Default>
struct optional : Role {
  using shown = parameter::optional<typename Role::shown>;
  static constexpr bool is_optional = true;
  using default_type = Default;
};
template <class Default, nans_in Where>
struct order : optional<function, Default> {
  static constexpr nans_in orders = Where;
};

struct ordering : order<less<>, nans_in::anything> {};  ///< The order of a sort.
struct falling : order<greater<>, nans_in::anything> {};
struct ranking : order<less<>, nans_in::members> {};  ///< It picks the least or greatest element.
struct comparison : order<less<>, nans_in::nothing> {};
struct equality : optional<function, equal_to<>> {};
struct sum : optional<function, plus<>> {};
struct product : optional<function, multiplies<>> {};
struct difference : optional<function, minus<>> {};
struct initial : optional<value, absent> {};

}  // namespace takes

/// One of the roles in `takes`.
template <class Role>
concept parameter_role = std::is_base_of_v<takes::value, Role>;

template <class Argument, class Role>
concept plays = std::is_same_v<typename Argument::role, Role>;

}  // namespace dstl::detail
