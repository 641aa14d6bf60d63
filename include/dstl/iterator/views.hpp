// Lazy ranges. A pipeline computes nothing until an algorithm reads it, inside that algorithm's
// kernel.
//
//     float sum = dstl::reduce(v | dstl::views::stride(2) | dstl::views::transform(square));
#pragma once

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

/// A random-access range whose elements outlive the expression: not a temporary container.
template <class R>
concept pipeable = std::ranges::borrowed_range<R> && random_access<iterator_of<R>>;

/// A filter has no positions, so only an adaptor that needs none takes it.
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

DSTL_FN inline index not_negative(index count) {
  if (count < 0) fail<std::invalid_argument>("dstl: a count of %lld is negative", count);
  return count;
}

/// Longer than any range in memory, with room to add a position.
inline constexpr index endless = largest_index / 2;

/// The length that stands for any above `endless`, which leaves too little room to keep it exactly.
inline constexpr index uncountable = endless + endless / 2;

DSTL_FN inline index countable(index n) { return n > endless ? uncountable : n; }

/// For an adaptor whose result depends on where its range ends.
DSTL_FN inline index exact(index length) {
  if (length > endless)
    fail<std::length_error>("dstl: this range is too long to count; shorten it with take first");
  return length;
}

/// An adaptor that has its argument, and waits for a range.
template <class Adaptor, class Argument>
struct pipe_stage {
  Argument argument;

  template <feeds<Adaptor> R>
  DSTL_FN friend auto operator|(R&& range, const pipe_stage& stage) {
    return Adaptor::apply(range, stage.argument);
  }
};

/// Gives an adaptor both spellings: `take(range, 3)` and `range | take(3)`.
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
      return detail::counted(dstl::make_transform_iterator(begin_of(range), callable_for<F>{f}),
                             length_of(range));
    }
  }
};

struct stride_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto stride) {
    const index step = saturated(stride);
    if (step <= 0) fail<std::invalid_argument>("dstl: a stride of %lld is not positive", step);
    const index n = exact(length_of(range));
    // A step past the end gives the same elements, and could overflow the end's position.
    return detail::counted(
        dstl::make_strided_iterator(begin_of(range), smaller(step, larger(n, 1))),
        divide_up(n, step));
  }
};

struct take_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto count) {
    return detail::counted(begin_of(range),
                           smaller(not_negative(saturated(count)), length_of(range)));
  }
};

struct drop_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto count) {
    const auto dropped = take_adaptor::apply(range, count);
    if (length_of(range) - length_of(dropped) <= endless) exact(length_of(range));
    return subrange(dropped.end(), end_of(range));
  }
};

/// The same for one with no argument: `reverse(range)` and `range | reverse`.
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
    return detail::counted(dstl::make_zip_iterator(positions(), begin_of(range)), length_of(range));
  }
};

template <std::size_t Position>
struct elements_adaptor {
  static constexpr bool takes_filters = true;

  DSTL_EITHER_SIDE
  template <class R>
  DSTL_FN static auto apply(R& range) {
    if constexpr (requires { range.begin().bases(); }) {
      return detail::counted(dstl::get<Position>(range.begin().bases()), length_of(range));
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

/// The integers of `[first, last)`, in the bounds' common type. If that is unsigned and `first` is
/// negative, it throws `std::invalid_argument`.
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

/// The integers from `first` on, for `zip` or `take` to cut short.
template <std::integral T>
DSTL_FN auto iota(T first) {
  return detail::counted(counting_iterator<T>(first), detail::endless);
}

/// Tuples of the ranges' elements, as many as the shortest has.
///
/// @snippet doc/types.cu tuple_views
template <detail::pipeable... Ranges>
  requires(sizeof...(Ranges) > 0)
DSTL_FN auto zip(Ranges&&... ranges) {
  detail::index n = detail::largest_index;
  ((n = detail::smaller(n, detail::length_of(ranges))), ...);
  return detail::counted(dstl::make_zip_iterator(detail::begin_of(ranges)...), n);
}

/// `range | transform(f)`
///
/// `f` of each element. It can be written if `f` returns a reference.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::transform_adaptor> transform{};
/// `range | stride(n)`
///
/// Every `n`th element, from the first.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::stride_adaptor> stride{};
/// `range | take(n)`
///
/// The first `n` elements, or all if there are fewer.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::take_adaptor> take{};
/// `range | drop(n)`
///
/// All but the first `n` elements.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::pipe<detail::drop_adaptor> drop{};
/// `range | reverse`
///
/// The elements from last to first.
///
/// @snippet doc/types.cu pipes
DSTL_CONSTANT detail::plain_pipe<detail::reverse_adaptor> reverse{};
/// `range | enumerate`
///
/// Tuples of each position, from 0, and its element.
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::plain_pipe<detail::enumerate_adaptor> enumerate{};
/// `range | elements<Position>`
///
/// That member of each tuple, pair or `inline_array`. It can be written.
///
/// @snippet doc/types.cu tuple_views
template <std::size_t Position>
DSTL_CONSTANT detail::plain_pipe<detail::elements_adaptor<Position>> elements{};
/// `range | keys`
///
/// `elements<0>`
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::plain_pipe<detail::elements_adaptor<0>> keys{};
/// `range | values`
///
/// `elements<1>`
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::plain_pipe<detail::elements_adaptor<1>> values{};
/// `range | member(&T::x)`
///
/// That data member of each element. It can be written.
///
/// @snippet doc/ranges.cu member
DSTL_CONSTANT detail::pipe<detail::member_adaptor> member{};
/// `range | adjacent<N>`
///
/// Tuples of each `N` elements in a row, which overlap; none if there are fewer.
///
/// @snippet doc/types.cu tuple_views
template <std::size_t N>
  requires(N > 0)
DSTL_CONSTANT detail::plain_pipe<detail::adjacent_adaptor<std::make_index_sequence<N>>> adjacent{};
/// `repeat(value[, n])`
///
/// `n` copies, or enough for `zip` or `take` to cut short.
///
/// @snippet doc/types.cu tuple_views
DSTL_CONSTANT detail::repeat_function repeat{};

}  // namespace views
}  // namespace dstl
