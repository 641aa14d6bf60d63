// Brings the iterator and range spellings of a call to one: an argument for each role.
#pragma once

#include <dstl/dispatch/signature.hpp>
#include <dstl/iterator/generated.hpp>

namespace dstl::detail {

/// What a value or function is to routing: an iterator that can be anywhere.
using no_sequence = counting_iterator<index>;

template <class Role, class I>
struct whole_argument {
  using role = Role;
  using iterator = I;
  I first;
  I last;
};

template <class Role, class I, bool Limited>
struct start_argument {
  using role = Role;
  static constexpr bool limited = Limited;
  using iterator = I;
  I first;
  index capacity;
};

/// `T` is usually a reference to the caller's object.
template <class Role, class T>
struct plain_argument {
  using role = Role;
  using iterator = no_sequence;
  T value;
};

template <class Role>
struct omitted_argument {
  using role = Role;
  using iterator = no_sequence;
};

/// One that a thread's registers can hold.
template <class R>
concept is_short_array = fixed_length<R> > 0 && fixed_length<R> <= 32 && sizeof(R) <= 256;

DSTL_EITHER_SIDE
template <class Role, class A>
DSTL_FN auto to_argument(A&& a) {
  using type = std::remove_cvref_t<A>;

  if constexpr (std::is_same_v<Role, takes::reordered> && is_short_array<type>) {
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

DSTL_EITHER_SIDE
template <class Whole, class I>
DSTL_FN plain_argument<takes::middle, index> middle_of(const Whole& whole, const I& middle) {
  const index position = length<typename Whole::iterator>(whole.first, middle);
  const index n = detail::length(whole.first, whole.last);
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

/// The argument for the role that starts at `Position` among what the user gave.
DSTL_EITHER_SIDE
template <class Spelling, class Role, std::size_t Position, class... Args>
DSTL_FN auto argument_at([[maybe_unused]] Args&&... args) {
  if constexpr (Position >= sizeof...(Args)) {
    return omitted_argument<Role>{};
  } else if constexpr (std::is_same_v<Role, takes::middle>) {
    return middle_of(argument_at<Spelling, takes::input, 0>(args...), detail::nth<1>(args...));
  } else if constexpr (Role::is_whole && !Spelling::with_ranges) {
    auto& first = detail::nth<Position>(args...);
    auto& last = detail::nth<Position + (Spelling::has_middle ? 2 : 1)>(args...);
    return whole_argument<Role, std::common_type_t<decltype(first), decltype(last)>>{first, last};
  } else {
    return to_argument<Role>(detail::nth<Position>(static_cast<Args&&>(args)...));
  }
}

}  // namespace dstl::detail
