// Brings the iterator and range spellings of a call to one: an argument for each role.
#pragma once

#include <dstl/execution/dispatch/form.hpp>
#include <dstl/iterator/generated.hpp>

namespace dstl::detail {

/// What a value or function is to routing: an iterator that can be anywhere.
using no_sequence = counting_iterator<index>;

template <takes Role, class I>
struct whole_argument {
  static constexpr takes role = Role;
  using iterator = I;
  I first;
  I last;
};

template <takes Role, class I, bool Limited>
struct start_argument {
  static constexpr takes role = Role;
  static constexpr bool limited = Limited;
  using iterator = I;
  I first;
  index capacity;
};

/// `T` is usually a reference to the caller's object.
template <takes Role, class T>
struct plain_argument {
  static constexpr takes role = Role;
  using iterator = no_sequence;
  T value;
};

template <takes Role>
struct omitted_argument {
  static constexpr takes role = Role;
  using iterator = no_sequence;
};

DSTL_EITHER_SIDE
template <takes Role, class A>
DSTL_FN auto to_argument(A&& a) {
  using type = std::remove_cvref_t<A>;
  if constexpr (is_whole<Role>) {
    return whole_argument<Role, iterator_of<A>>{begin_of(a), end_of(a)};
  } else if constexpr (is_sequence<Role> && any_range<A>) {
    return start_argument<Role, iterator_of<A>, true>{
        Role == takes::output_end ? end_of(a) : begin_of(a), length(begin_of(a), end_of(a))};
  } else if constexpr (is_sequence<Role>) {
    return start_argument<Role, type, false>{a, largest_index};
  } else if constexpr (Role == takes::count) {
    return plain_argument<Role, index>{larger(static_cast<index>(a), 0)};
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
  const index n = length(whole.first, whole.last);
  if (position < 0 || position > n) {
    fail<std::out_of_range>("dstl: position %lld is outside a range of %lld elements", position, n);
  }
  return {position};
}

struct end_of_call {};

/// Takes the user's arguments from the front and adds bound ones behind `end_of_call`. When that
/// comes to the front, it calls `Next::route(where, bound...)`.
template <class Next, class Where>
struct binder {
  Where where;

  DSTL_EITHER_SIDE
  template <bool WithRanges, takes... Omitted, class... Bound>
  DSTL_FN auto bind(spelling<WithRanges, Omitted...> /*left*/, end_of_call /*end*/,
                    Bound&&... bound) const {
    return Next::route(where, bound..., omitted_argument<Omitted>{}...);
  }

  DSTL_EITHER_SIDE
  template <bool WithRanges, takes Role, takes... Roles, class A, class... Rest>
    requires(!std::is_same_v<std::remove_cvref_t<A>, end_of_call>)
  DSTL_FN auto bind(spelling<WithRanges, Role, Roles...> /*left*/, A&& a, Rest&&... rest) const {
    constexpr spelling<WithRanges, Roles...> left;
    if constexpr (!is_whole<Role>) {
      return bind(left, std::forward<Rest>(rest)..., to_argument<Role>(std::forward<A>(a)));
    } else if constexpr (WithRanges) {
      return bind_range(left, to_argument<Role>(a), std::forward<Rest>(rest)...);
    } else {
      return bind_iterators<Role>(left, a, std::forward<Rest>(rest)...);
    }
  }

 private:
  DSTL_EITHER_SIDE
  template <takes Role, takes... Roles, class A, class B, class... Rest>
  DSTL_FN auto bind_iterators(spelling<false, Roles...> left, A& first, B&& second,
                              Rest&&... rest) const {
    if constexpr (((Roles == takes::middle) || ...)) {
      return bind_around<Role>(left, first, second, std::forward<Rest>(rest)...);
    } else {
      return bind_range(left, between<Role>(first, second), std::forward<Rest>(rest)...);
    }
  }

  DSTL_EITHER_SIDE
  template <takes Role, class Left, class A, class B, class C, class... Rest>
  DSTL_FN auto bind_around(Left left, A& first, B& middle, C&& last, Rest&&... rest) const {
    return bind_range(left, between<Role>(first, last), middle, std::forward<Rest>(rest)...);
  }

  DSTL_EITHER_SIDE
  template <takes Role, class A, class B>
  DSTL_FN static auto between(A& first, B& last) {
    return whole_argument<Role, std::common_type_t<A&, B&>>{first, last};
  }

  DSTL_EITHER_SIDE
  template <bool WithRanges, takes... Roles, class Whole, class... Rest>
    requires((Roles != takes::middle) && ...)
  DSTL_FN auto bind_range(spelling<WithRanges, Roles...> left, Whole whole, Rest&&... rest) const {
    return bind(left, std::forward<Rest>(rest)..., whole);
  }

  DSTL_EITHER_SIDE
  template <bool WithRanges, takes... Roles, class Whole, class I, class... Rest>
  DSTL_FN auto bind_range(spelling<WithRanges, takes::middle, Roles...> /*left*/, Whole whole,
                          I&& middle, Rest&&... rest) const {
    return bind(spelling<WithRanges, Roles...>{}, std::forward<Rest>(rest)..., whole,
                middle_of(whole, middle));
  }
};

}  // namespace dstl::detail
