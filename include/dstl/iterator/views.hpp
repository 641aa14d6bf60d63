// Lazy range adaptors. A pipeline computes nothing until an algorithm reads it, and the work then
// happens inside that algorithm's kernel.
//
//     float sum = dstl::reduce(v | dstl::views::stride(2) | dstl::views::transform(square));
#pragma once

#include <dstl/iterator/bounded_range.hpp>
#include <dstl/iterator/generated.hpp>
#include <dstl/iterator/range.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/strided_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/utility/projection.hpp>

namespace dstl {
namespace detail {

/// A random-access range whose elements outlive the expression, so not a temporary container.
template <class R>
concept pipeable = std::ranges::borrowed_range<R> && random_access<iterator_of<R>>;

/// A range or filter that the adaptor accepts. A filter's elements have no positions, so only an
/// adaptor that needs no positions accepts a filter.
template <class R, class Adaptor>
concept feeds = pipeable<R> || (is_filter<R> && Adaptor::takes_filters);

template <class R>
DSTL_FN index length_of(R& range) {
  return detail::length(begin_of(range), end_of(range));
}

DSTL_EITHER_SIDE
template <class I>
DSTL_FN subrange<I> counted(const I& first, index n) {
  return {first, first + n};
}

/// Returns the range that starts at `first` and is as long as `range`, but no longer than `most`.
/// If `range` is bounded, so is the result.
DSTL_EITHER_SIDE
template <class I, class R>
DSTL_FN auto as_long_as(const I& first, R& range, index most = largest_index) {
  if constexpr (bounded_range<R>) {
    bounded_length length = range.bounded_size();
    length.limit_to(most);
    return bounded_subrange<I>(first, length);
  } else {
    return detail::counted(first, smaller(most, length_of(range)));
  }
}

DSTL_FN inline index not_negative(index count) {
  if (count < 0) fail<std::invalid_argument>("dstl: a count of %lld is negative", count);
  return count;
}

/// The length of an unbounded range. It is longer than any range in memory, and small enough that
/// adding a position does not overflow.
inline constexpr index endless = largest_index / 2;

/// Stands for every length above `endless`. Such a length is not stored exactly, because adding to
/// it could overflow.
inline constexpr index uncountable = endless + endless / 2;

DSTL_FN inline index countable(index n) { return n > endless ? uncountable : n; }

/// Returns `length`, or throws if it is too large to be exact. Adaptors call this when their result
/// depends on where the range ends.
DSTL_FN inline index exact(index length) {
  if (length > endless)
    fail<std::length_error>("dstl: this range is too long to count; shorten it with take first");
  return length;
}

/// An adaptor with its argument but no range yet, such as `take(3)`.
template <class Adaptor, class Argument>
struct pipe_stage {
  Argument argument;

  template <feeds<Adaptor> R>
  DSTL_FN friend auto operator|(R&& range, const pipe_stage& stage) {
    return Adaptor::apply(range, stage.argument);
  }
};

/// Lets an adaptor be called in both ways: `take(range, 3)` and `range | take(3)`.
template <class Adaptor>
struct pipe {
  template <feeds<Adaptor> R, class Argument>
  DSTL_FN auto operator()(R&& range, const Argument& argument) const {
    return Adaptor::apply(range, argument);
  }
  DSTL_EITHER_SIDE
  template <std::copy_constructible Argument>
  DSTL_FN pipe_stage<Adaptor, Argument> operator()(Argument argument) const {
    return {argument};
  }
};

struct transform_adaptor {
  static constexpr bool takes_filters = true;

  DSTL_EITHER_SIDE
  template <class R, class F>
  DSTL_FN static auto apply(R& range, const F& f) {
    if constexpr (is_filter<R>) {
      return range.transformed(callable_for<F>{f});
    } else {
      return detail::as_long_as(dstl::make_transform_iterator(begin_of(range), callable_for<F>{f}),
                                range);
    }
  }
};

struct stride_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto stride) {
    const index step = saturated(stride);
    if (step <= 0) fail<std::invalid_argument>("dstl: a stride of %lld is not positive", step);
    const index n = exact(length_of(range));
    // Clamp the step to the length. A larger step selects the same elements, but could overflow the
    // position of the end iterator.
    return detail::counted(
        dstl::make_strided_iterator(begin_of(range), smaller(step, larger(n, 1))),
        divide_up(n, step));
  }
};

struct take_adaptor {
  DSTL_EITHER_SIDE
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto count) {
    return detail::as_long_as(begin_of(range), range, not_negative(saturated(count)));
  }
};

struct drop_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto count) {
    const auto dropped = take_adaptor::apply(range, count);
    if (length_of(range) - length_of(dropped) <= endless) exact(length_of(range));
    return subrange(end_of(dropped), end_of(range));
  }
};

/// Lets an adaptor with no argument be called in both ways: `reverse(range)` and `range | reverse`.
template <class Adaptor>
struct plain_pipe {
  template <feeds<Adaptor> R>
  DSTL_FN auto operator()(R&& range) const {
    return Adaptor::apply(range);
  }
  template <feeds<Adaptor> R>
  DSTL_FN friend auto operator|(R&& range, plain_pipe /*stage*/) {
    return Adaptor::apply(range);
  }
};

struct reverse_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range) {
    return detail::counted(dstl::make_reverse_iterator(end_of(range)), exact(length_of(range)));
  }
};

struct enumerate_adaptor {
  DSTL_EITHER_SIDE
  template <class R>
  DSTL_FN static auto apply(R& range) {
    return detail::as_long_as(dstl::make_zip_iterator(positions(), begin_of(range)), range);
  }
};

template <std::size_t Position>
struct elements_adaptor {
  static constexpr bool takes_filters = true;

  DSTL_EITHER_SIDE
  template <class R>
  DSTL_FN static auto apply(R& range) {
    if constexpr (requires { range.begin().bases(); }) {
      return detail::as_long_as(dstl::get<Position>(range.begin().bases()), range);
    } else {
      return transform_adaptor::apply(range, element_at<Position>{});
    }
  }
};

struct member_adaptor {
  static constexpr bool takes_filters = true;

  template <class R, class Member, class Class>
    requires std::is_object_v<Member>
  DSTL_FN static auto apply(R& range, Member Class::* pointer) {
    return transform_adaptor::apply(range, pointer);
  }
};

template <class Offsets>
struct adjacent_adaptor;
template <std::size_t... Offsets>
struct adjacent_adaptor<std::index_sequence<Offsets...>> {
  DSTL_EITHER_SIDE
  template <class R>
  DSTL_FN static auto apply(R& range) {
    const index n = length_of(range);
    return detail::counted(dstl::make_zip_iterator(begin_of(range) + smaller(Offsets, n)...),
                           larger(n + 1 - index{sizeof...(Offsets)}, 0));
  }
};

struct repeat_function {
  template <storable T>
  DSTL_FN subrange<constant_iterator<T>> operator()(const T& value,
                                                    any_index count = endless) const {
    return detail::counted(constant_iterator<T>(value), countable(not_negative(count.value)));
  }
};

}  // namespace detail

namespace views {

/// Returns the integers of `[first, last)`, in the common type of the two bounds. Throws
/// `std::invalid_argument` if that type is unsigned and the range starts with a negative number.
///
/// @snippet doc/types.cu pipes
template <std::integral First, std::integral Last>
DSTL_FN auto iota(First first, Last last) {
  using value = std::common_type_t<First, Last>;
  using wide = detail::wide_unsigned<value>;
  const bool starts_negative = detail::saturated(first) < 0;
  const bool is_empty = starts_negative == (detail::saturated(last) < 0)
                            ? static_cast<wide>(first) >= static_cast<wide>(last)
                            : !starts_negative;
  if (std::is_unsigned_v<value> && starts_negative && !is_empty) {
    detail::fail<std::invalid_argument>(
        "dstl: iota cannot start at %lld in an unsigned type; make both bounds signed",
        detail::saturated(first));
  }
  const wide n = is_empty ? 0 : static_cast<wide>(last) - static_cast<wide>(first);
  return detail::counted(counting_iterator<value>(static_cast<value>(first)),
                         detail::countable(detail::saturated(n)));
}

/// Returns an unbounded range of the integers from `first`. Limit its length with `zip` or `take`.
template <std::integral T>
DSTL_FN auto iota(T first) {
  return detail::counted(counting_iterator<T>(first), detail::endless);
}

/// Returns a range of tuples, each with one element from every range. The result is as long as the
/// shortest range.
///
/// @snippet doc/types.cu tuple_views
template <detail::pipeable... Ranges>
  requires(sizeof...(Ranges) > 0 && !(detail::bounded_range<Ranges> || ...))
DSTL_FN auto zip(Ranges&&... ranges) {
  detail::index n = detail::largest_index;
  ((n = detail::smaller(n, detail::length_of(ranges))), ...);
  return detail::counted(dstl::make_zip_iterator(detail::begin_of(ranges)...), n);
}
/// A zip with a bounded vector in it follows that vector's size. As an output, it sets the sizes of
/// all its bounded vectors.
template <detail::pipeable... Ranges>
  requires(detail::bounded_range<Ranges> || ...)
auto zip(Ranges&&... ranges) {
  detail::bounded_length length;
  const auto limit_to = [&]<class R>(R& range) {
    if constexpr (detail::bounded_range<R>) {
      length.limit_to(range.bounded_size());
    } else {
      length.limit_to(detail::length_of(range));
    }
  };
  (limit_to(ranges), ...);
  const auto first = dstl::make_zip_iterator(detail::begin_of(ranges)...);
  constexpr bool is_resizable =
      ((detail::resizable_range<Ranges> || !detail::bounded_range<Ranges>) && ...);
  return detail::bounded_subrange<std::remove_const_t<decltype(first)>, is_resizable>(first,
                                                                                      length);
}

/// `range | transform(f)`
///
/// Applies `f` to each element. The result can be written if `f` returns a reference.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::transform_adaptor> transform{};
/// `range | stride(n)`
///
/// Selects every `n`th element, starting with the first.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::stride_adaptor> stride{};
/// `range | take(n)`
///
/// Selects the first `n` elements, or all of them if there are fewer.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::take_adaptor> take{};
/// `range | drop(n)`
///
/// Skips the first `n` elements.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::drop_adaptor> drop{};
/// `range | reverse`
///
/// Presents the elements in reverse order.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::plain_pipe<detail::reverse_adaptor> reverse{};
/// `range | enumerate`
///
/// Pairs each element with its position, counted from 0, as the tuple `(position, element)`.
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::plain_pipe<detail::enumerate_adaptor> enumerate{};
/// `range | elements<Position>`
///
/// Selects the member at `Position` of each tuple, pair or `inline_array`. The result can be
/// written.
///
/// @snippet doc/types.cu tuple_views
template <std::size_t Position>
DSTL_CONSTANT detail::plain_pipe<detail::elements_adaptor<Position>> elements{};
/// `range | keys`
///
/// Selects the first member of each element, like `elements<0>`.
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::plain_pipe<detail::elements_adaptor<0>> keys{};
/// `range | values`
///
/// Selects the second member of each element, like `elements<1>`.
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::plain_pipe<detail::elements_adaptor<1>> values{};
/// `range | member(&T::x)`
///
/// Selects the given data member of each element. The result can be written.
///
/// @snippet doc/ranges.cu member
DSTL_CONSTANT detail::pipe<detail::member_adaptor> member{};
/// `range | adjacent<N>`
///
/// Makes a tuple of every `N` consecutive elements, as a sliding window. The result is empty if the
/// range has fewer than `N` elements.
///
/// @snippet doc/types.cu tuple_views
template <std::size_t N>
  requires(N > 0)
DSTL_CONSTANT detail::plain_pipe<detail::adjacent_adaptor<std::make_index_sequence<N>>> adjacent{};
/// `repeat(value[, n])`
///
/// Returns a range of `n` copies of `value`. Without `n` the range is unbounded, so limit its
/// length with `zip` or `take`.
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::repeat_function repeat{};

}  // namespace views
}  // namespace dstl
