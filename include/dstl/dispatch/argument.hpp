// Arguments: one object for each parameter of a call, whether the user passed ranges or iterators.
#pragma once

#include <dstl/dispatch/signature.hpp>
#include <dstl/iterator/bounded_range.hpp>
#include <dstl/iterator/generated.hpp>

namespace dstl::detail {

/// The `iterator` of an argument that is a value or a function. It is in no memory, so it does not
/// affect the route.
using no_sequence = counting_iterator<index>;
// nvcc spells a kernel's parameter as the type was spelt when `unwrap` first returned it. This use
// comes first, so that the spelling is not `Argument::iterator` of some function's local lambda.
static_assert(std::is_same_v<unwrapped_t<no_sequence>, no_sequence>);

/// One of the structs below.
template <class T>
concept call_argument = parameter_role<typename T::role> && requires { typename T::iterator; };

/// A range with a length of its own.
template <class Role, class I>
struct whole_argument {
  using role = Role;
  using iterator = I;
  I first;
  I last;
};

/// The start of a sequence whose length follows from the other arguments. `Limited` says that the
/// user passed a range, which has room for `capacity` elements.
template <class Role, class I, bool Limited>
struct start_argument {
  using role = Role;
  static constexpr bool limited = Limited;
  using iterator = I;
  I first;
  index capacity;
};

/// A bounded range. Its base covers all of its capacity.
template <class Base>
struct bounded_argument : Base {
  bounded_length length;

  /// Returns the argument for the first `n` elements.
  [[nodiscard]] Base first_of(index n) const {
    if constexpr (Base::role::is_whole) {
      return {this->first, this->first + n};
    } else {
      return {this->first, n};
    }
  }
};

template <class Argument>
concept is_bounded = instance_of<Argument, bounded_argument>;

/// Whether a range is passed as a `bounded_argument`. If the role would set a size that cannot be
/// set, the range counts as an ordinary one of its present length.
template <class A, class Role>
concept stays_bounded =
    bounded_range<A> && Role::is_sequence && !std::is_same_v<Role, takes::output_end> &&
    (resizable_range<A> || !Role::sets_size);

/// A value or a function. `T` is usually a reference to the caller's object.
template <class Role, class T>
struct plain_argument {
  using role = Role;
  using iterator = no_sequence;
  T value;
};

/// An optional argument that the user left out.
template <class Role>
struct omitted_argument {
  using role = Role;
  using iterator = no_sequence;
};

/// Returns the value or function that the user passed, or the default one.
template <class Role, class T>
DSTL_FN auto& value_in(const plain_argument<Role, T>& argument) {
  return argument.value;
}
template <class Role>
DSTL_FN typename Role::default_type value_in(omitted_argument<Role> /*omitted*/) {
  return {};
}

/// The type of the value that an argument holds, or of the elements that it reads. For any other
/// argument it is `int`.
template <class Argument>
struct given_type : std::type_identity<int> {};
template <class Role, class T>
struct given_type<plain_argument<Role, T>> : std::decay<T> {};
template <class Argument>
  requires Argument::role::is_sequence && Argument::role::is_read
struct given_type<Argument> : std::type_identity<value_of<typename Argument::iterator>> {};

template <class... Arguments>
inline constexpr space space_of_call = common_space<typename Arguments::iterator...>;

template <class... Arguments>
inline constexpr bool may_write = (Arguments::role::may_be_written || ...);

/// An array that fits in a thread's registers.
template <class R>
concept is_short_array = fixed_length<R> > 0 && fixed_length<R> <= 32 && sizeof(R) <= 256;

/// Makes the argument for one range, iterator or value.
DSTL_EITHER_SIDE
template <class Role, class A>
DSTL_FN auto to_argument(A&& a) {
  using type = std::remove_cvref_t<A>;

  if constexpr (stays_bounded<A, Role>) {
    using base = std::conditional_t<Role::is_whole, whole_argument<Role, iterator_of<A>>,
                                    start_argument<Role, iterator_of<A>, true>>;
    const bounded_length length = a.bounded_size();
    const iterator_of<A> first = a.begin();
    if constexpr (Role::is_whole) {
      return bounded_argument<base>{{first, first + length.most}, length};
    } else {
      return bounded_argument<base>{{first, length.most}, length};
    }
  } else if constexpr (std::is_same_v<Role, takes::reordered> && is_short_array<type>) {
    return whole_argument<takes::reordered_array<fixed_length<type>>, iterator_of<A>>{begin_of(a),
                                                                                      end_of(a)};
  } else if constexpr (Role::is_whole) {
    return whole_argument<Role, iterator_of<A>>{begin_of(a), end_of(a)};
  } else if constexpr (Role::is_sequence && any_range<A>) {
    return start_argument<Role, iterator_of<A>, true>{
        std::is_same_v<Role, takes::output_end> ? end_of(a) : begin_of(a),
        detail::length(begin_of(a), end_of(a))};
  } else if constexpr (Role::is_sequence) {
    return start_argument<Role, type, false>{a, largest_index};
  } else if constexpr (std::is_same_v<Role, takes::count>) {
    return plain_argument<Role, index>{larger(any_index(a).value, 0)};
  } else if constexpr (is_device_reference<type>) {
    return plain_argument<Role, typename type::value_type>{a.get()};
  } else {
    return plain_argument<Role, A&&>{std::forward<A>(a)};
  }
}

/// Turns an iterator into its position within a range, and throws if it is outside.
DSTL_EITHER_SIDE
template <class Whole, class I>
DSTL_FN plain_argument<takes::middle, index> middle_of(const Whole& whole, const I& middle) {
  const index position = length<typename Whole::iterator>(whole.first, middle);
  index n = detail::length(whole.first, whole.last);
  if constexpr (is_bounded<Whole>) n = whole.length.read();
  if (position < 0 || position > n) {
    fail<std::out_of_range>("dstl: position %lld is outside a range of %lld elements", position, n);
  }
  return {position};
}

template <std::size_t Position, class First, class... Rest>
DSTL_FN decltype(auto) nth(First&& first, [[maybe_unused]] Rest&&... rest) {
  if constexpr (Position == 0) {
    return static_cast<First&&>(first);
  } else {
    return detail::nth<Position - 1>(static_cast<Rest&&>(rest)...);
  }
}

/// Makes the argument for parameter `Number` from all that the user passed.
DSTL_EITHER_SIDE
template <class Spelling, class Role, std::size_t Number, class... Args>
DSTL_FN auto argument_at([[maybe_unused]] Args&&... args) {
  constexpr std::size_t position = Spelling::position_of(Number);
  if constexpr (position >= sizeof...(Args)) {
    return omitted_argument<Role>{};
  } else if constexpr (std::is_same_v<Role, takes::middle>) {
    return middle_of(argument_at<Spelling, takes::input, 0>(args...), detail::nth<1>(args...));
  } else if constexpr (Role::is_whole && !Spelling::with_ranges) {
    auto& first = detail::nth<position>(args...);
    auto& last = detail::nth<position + (Spelling::has_middle ? 2 : 1)>(args...);
    return whole_argument<Role, std::common_type_t<decltype(first), decltype(last)>>{first, last};
  } else {
    return to_argument<Role>(detail::nth<position>(static_cast<Args&&>(args)...));
  }
}

}  // namespace dstl::detail
