// The results of the `std::ranges` algorithms. Each body here calls one dstl algorithm, and
// converts its return value to the result type that `std::ranges` specifies.
#pragma once

#include <dstl/ranges/forms.hpp>

namespace dstl::detail {

/// Returns `result`, or `std::ranges::dangling` if it would point into a temporary container.
DSTL_EITHER_SIDE
template <class R, class T>
DSTL_FN auto if_borrowed([[maybe_unused]] const T& result) {
  if constexpr (std::ranges::borrowed_range<R>) {
    return result;
  } else {
    return std::ranges::dangling{};
  }
}

template <class R>
using borrowed_iterator =
    std::conditional_t<std::ranges::borrowed_range<R>, iterator_of<R>, std::ranges::dangling>;

/// Returns `[first, last)` as a subrange. Host iterators get a `std::ranges::subrange`. All others
/// get a `dstl::subrange`, because a kernel cannot construct the standard type.
DSTL_EITHER_SIDE
template <class R, class I>
DSTL_FN auto part_between(const I& first, const I& last) {
  if constexpr (space_of<I> == space::host) {
    return detail::if_borrowed<R>(std::ranges::subrange<I>(first, last));
  } else {
    return detail::if_borrowed<R>(subrange<I>(first, last));
  }
}

DSTL_EITHER_SIDE
template <class R>
DSTL_FN borrowed_iterator<R> last_of(std::remove_reference_t<R>& range) {
  return detail::if_borrowed<R>(end_of(range));
}

inline namespace DSTL_PER_COMPILER {

// `DSTL_RUN` declares the `run` function of a body that takes one range, and `DSTL_CALL` calls the
// algorithm. The algorithm never moves from the range. The range is forwarded so that the algorithm
// can recognise a temporary, and keep it alive for queued work. If the algorithm returns nothing
// for a bounded range, so does the body.
#define DSTL_CALL algorithm<Definition>{}(where, static_cast<R&&>(range), rest...)
#define DSTL_RUN                                             \
  template <class Where, bounded_range R, class... Rest>     \
    requires returns_nothing<Definition, Where, R, Rest&...> \
  static void run(Where where, R&& range, Rest&&... rest) {  \
    DSTL_CALL;                                               \
  }                                                          \
  DSTL_EITHER_SIDE                                           \
  template <class Where, class R, class... Rest>             \
  DSTL_FN static auto run(Where where, R&& range, Rest&&... rest)

template <class Definition, class... Args>
concept returns_nothing = std::is_void_v<std::invoke_result_t<algorithm<Definition>, Args...>>;

/// Returns the algorithm's result unchanged.
template <class Definition>
struct gives_same {
  DSTL_RUN { return DSTL_CALL; }
};

template <class Definition>
struct gives_position {
  DSTL_RUN { return detail::if_borrowed<R>(DSTL_CALL); }
};

template <class Definition>
struct gives_end {
  DSTL_RUN {
    DSTL_CALL;
    return last_of<R>(range);
  }
};

/// Returns the subrange from the iterator that the algorithm returns to the end of the range.
template <class Definition>
struct gives_tail {
  DSTL_RUN { return detail::part_between<R>(DSTL_CALL, end_of(range)); }
};

/// Returns the subrange between the two iterators that the algorithm returns.
template <class Definition>
struct gives_part {
  DSTL_RUN {
    const auto found = DSTL_CALL;
    return detail::part_between<R>(found.first, found.second);
  }
};

template <class Definition>
struct gives_in_out {
  DSTL_RUN {
    auto out = DSTL_CALL;
    return std::ranges::in_out_result<borrowed_iterator<R>, decltype(out)>{last_of<R>(range), out};
  }
};

template <class Definition>
struct gives_in_out_out {
  DSTL_RUN {
    auto ends = DSTL_CALL;
    return std::ranges::in_out_out_result<borrowed_iterator<R>, decltype(ends.first),
                                          decltype(ends.second)>{last_of<R>(range), ends.first,
                                                                 ends.second};
  }
};

template <class Definition>
struct gives_in_found {
  DSTL_RUN {
    const bool found = DSTL_CALL;
    return std::ranges::in_found_result<borrowed_iterator<R>>{last_of<R>(range), found};
  }
};

/// Returns the end of the range, and the user's function with its projection removed.
template <class Definition>
struct gives_in_function {
  DSTL_RUN {
    [[maybe_unused]] auto function = without_projection(DSTL_CALL);
    if constexpr (!bounded_range<R>) {
      return std::ranges::in_fun_result<borrowed_iterator<R>, decltype(function)>{last_of<R>(range),
                                                                                  function};
    }
  }

 private:
  DSTL_BODY static auto without_projection(const auto& function) {
    if constexpr (is_projected<std::remove_cvref_t<decltype(function)>>) {
      return function.function;
    } else {
      return function;
    }
  }
};

template <class Definition>
struct gives_min_max {
  DSTL_RUN {
    const auto found = DSTL_CALL;
    return std::ranges::min_max_result<borrowed_iterator<R>>{detail::if_borrowed<R>(found.first),
                                                             detail::if_borrowed<R>(found.second)};
  }
};

/// Returns a copy of the element that the algorithm finds, or of both elements for `minmax`. Throws
/// `std::invalid_argument` if the range is empty.
template <class Definition>
struct gives_element_found {
  DSTL_RUN {
    using element = value_of<iterator_of<R>>;
    if (begin_of(range) == end_of(range))
      fail<std::invalid_argument>("dstl: an empty range has no least or greatest element");
    const auto found = DSTL_CALL;
    if constexpr (std::is_same_v<decltype(found), const iterator_of<R>>) {
      return static_cast<element>(*found);
    } else {
      return std::ranges::min_max_result<element>{static_cast<element>(*found.first),
                                                  static_cast<element>(*found.second)};
    }
  }
};

/// Returns the subrange that a search matched. The first argument in `rest` is the pattern or the
/// number of elements sought, which determines the length of the match.
template <class Definition>
struct gives_match {
  DSTL_RUN {
    const auto first = DSTL_CALL;
    const index length = first == end_of(range) ? 0 : length_sought(detail::nth<0>(rest...));
    return detail::part_between<R>(first, detail::advanced(first, length));
  }

 private:
  DSTL_FN static index length_sought(index count) { return larger(count, 0); }
  DSTL_BODY static index length_sought(any_range auto& pattern) {
    return detail::length(begin_of(pattern), end_of(pattern));
  }
};

#undef DSTL_CALL
#undef DSTL_RUN

template <class Definition>
struct gives_in_in {
  DSTL_EITHER_SIDE
  template <class A, class B>
  DSTL_FN static auto run(auto where, A&& a, B&& b, const auto& equal) {
    const auto found =
        algorithm<Definition>{}(where, static_cast<A&&>(a), static_cast<B&&>(b), equal);
    return std::ranges::in_in_result<borrowed_iterator<A>, borrowed_iterator<B>>{
        detail::if_borrowed<A>(found.first), detail::if_borrowed<B>(found.second)};
  }
};

/// Runs an algorithm on two ranges up to the end of the shorter, and returns where each stopped.
template <class Definition>
struct to_shorter_end {
  DSTL_EITHER_SIDE
  template <class A, class B, class... Rest>
  DSTL_FN static auto run(auto where, A&& a, B&& b, const Rest&... rest) {
    const index n =
        smaller(detail::length(begin_of(a), end_of(a)), detail::length(begin_of(b), end_of(b)));
    const bounds<iterator_of<A>> front{begin_of(a), detail::advanced(begin_of(a), n)};
    [[maybe_unused]] auto out = algorithm<Definition>{}(where, front, static_cast<B&&>(b), rest...);
    auto in1 = detail::if_borrowed<A>(front.last);
    auto in2 = detail::if_borrowed<B>(detail::advanced(begin_of(b), n));
    if constexpr (sizeof...(Rest) == 0) {
      return std::ranges::in_in_result<decltype(in1), decltype(in2)>{in1, in2};
    } else {
      return std::ranges::in_in_out_result<decltype(in1), decltype(in2), decltype(out)>{in1, in2,
                                                                                        out};
    }
  }
};

/// Which input ranges have their ends included in a result.
enum class ends_given : unsigned char { none, first, both };

/// Runs an algorithm that may pass the elements of two ranges to `relation` in either order.
/// Elements of the second range are marked so that each operand gets the right projection, unless
/// one projection serves both ranges. Host ranges that cannot be marked go to `InStandard`, the
/// `std::ranges` algorithm.
template <class Definition, const auto& InStandard, ends_given Ends = ends_given::none>
struct either_order {
  DSTL_EITHER_SIDE
  template <class A, class B, class First, class Second>
  DSTL_FN static auto run(auto where, A&& a, B&& b, const auto& relation, const First& first,
                          const Second& second, const auto&... out) {
    constexpr bool has_one_projection = std::is_same_v<First, Second> && std::is_empty_v<First>;
    if constexpr (has_one_projection) {
      return dressed<A, B>(a, b,
                           algorithm<Definition>{}(where, static_cast<A&&>(a), static_cast<B&&>(b),
                                                   out..., detail::through(relation, first)));
    } else if constexpr (space_of<iterator_of<B>> == space::host &&
                         in_host_memory<iterator_of<A>> &&
                         (in_host_memory<std::remove_cvref_t<decltype(out)>> && ...)) {
      return in_standard(static_cast<A&&>(a), static_cast<B&&>(b), out..., relation, first, second);
    } else {
      const auto marked =
          dstl::make_transform_iterator(begin_of(b), mark_as_second<value_of<iterator_of<B>>>{});
      const auto result = algorithm<Definition>{}(
          where, static_cast<A&&>(a), detail::between(marked, marked + (end_of(b) - begin_of(b))),
          out..., detail::through<sides::by_mark>(relation, first, second));
      return dressed<A, B>(a, b, result);
    }
  }

 private:
  template <class... Args>
  static auto in_standard(Args&&... args) {
    return InStandard(std::forward<Args>(args)...);
  }

  /// Returns `result` together with the ends of the inputs that `Ends` asks for.
  DSTL_EITHER_SIDE
  template <class A, class B, class Result>
  DSTL_FN static auto dressed([[maybe_unused]] A& a, [[maybe_unused]] B& b, const Result& result) {
    if constexpr (Ends == ends_given::none) {
      return result;
    } else if constexpr (Ends == ends_given::first) {
      return std::ranges::in_out_result<borrowed_iterator<A>, Result>{last_of<A>(a), result};
    } else {
      return std::ranges::in_in_out_result<borrowed_iterator<A>, borrowed_iterator<B>, Result>{
          last_of<A>(a), last_of<B>(b), result};
    }
  }
};

/// The body of `partial_sort_copy`, which picks each operand's projection by the operand's type.
/// That is enough because the standard requires an element and its copy to project to equal values.
template <class Definition>
struct sorts_a_copy {
  DSTL_EITHER_SIDE
  template <class A, class B>
  DSTL_FN static auto run(auto where, A&& in, B&& out, const auto& less, const auto& first,
                          const auto& second) {
    const auto end = algorithm<Definition>{}(
        where, static_cast<A&&>(in), static_cast<B&&>(out),
        order_for<value_of<iterator_of<A>>, value_of<iterator_of<B>>>(less, first, second));
    return std::ranges::in_out_result<borrowed_iterator<A>, borrowed_iterator<B>>{
        last_of<A>(in), detail::if_borrowed<B>(end)};
  }

 private:
  DSTL_EITHER_SIDE
  template <class In, class Out>
  DSTL_FN static auto order_for(const auto& less, const auto& first,
                                [[maybe_unused]] const auto& second) {
    if constexpr (std::is_same_v<In, Out>) {
      return detail::through(less, first);
    } else {
      return detail::through<sides::by_type<In>>(less, first, second);
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
