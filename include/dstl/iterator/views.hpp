// Lazy ranges. A pipeline computes nothing until an algorithm reads it, inside that algorithm's
// kernel.
//
//     float sum = dstl::reduce(v | dstl::views::stride(2) | dstl::views::transform(square));
#pragma once

#include <dstl/iterator/range.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/strided_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/runtime/error.hpp>

namespace dstl {
namespace detail {

/// A random-access range whose elements outlive the expression: not a temporary container.
template <class R>
concept pipeable = std::ranges::borrowed_range<R> && random_access<iterator_of<R>>;

template <class R>
DSTL_FN index length_of(R& range) {
  return length(begin_of(range), end_of(range));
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

/// An adaptor that has its argument, and waits for a range.
template <class Adaptor, class Argument>
struct pipe_stage {
  Argument argument;

  template <pipeable R>
  DSTL_FN friend auto operator|(R&& range, const pipe_stage& stage) {
    return Adaptor::apply(range, stage.argument);
  }
};

/// Gives an adaptor both spellings: `take(range, 3)` and `range | take(3)`.
template <class Adaptor>
struct pipe {
  template <pipeable R, class Argument>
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
  DSTL_EITHER_SIDE
  template <class R, class F>
  DSTL_FN static auto apply(R& range, const F& f) {
    return counted(dstl::make_transform_iterator(begin_of(range), f), length_of(range));
  }
};

struct stride_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto stride) {
    const auto step = static_cast<index>(stride);
    if (step <= 0) fail<std::invalid_argument>("dstl: a stride of %lld is not positive", step);
    return counted(dstl::make_strided_iterator(begin_of(range), step),
                   divide_up(length_of(range), step));
  }
};

struct take_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto count) {
    return counted(begin_of(range),
                   smaller(not_negative(static_cast<index>(count)), length_of(range)));
  }
};

struct drop_adaptor {
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto count) {
    return subrange(take_adaptor::apply(range, count).end(), end_of(range));
  }
};

struct reverse_pipe {
  template <pipeable R>
  DSTL_FN auto operator()(R&& range) const {
    return counted(dstl::make_reverse_iterator(end_of(range)), length_of(range));
  }
  template <pipeable R>
  DSTL_FN friend auto operator|(R&& range, reverse_pipe reverse) {
    return reverse(range);
  }
};

}  // namespace detail

namespace views {

/// The integers of `[first, last)`.
template <std::integral First, std::integral Last>
DSTL_FN auto iota(First first, Last last) {
  const detail::index n = static_cast<detail::index>(last) - static_cast<detail::index>(first);
  using value = std::common_type_t<First, Last>;
  return detail::counted(counting_iterator<value>(static_cast<value>(first)), detail::larger(n, 0));
}

/// The integers from `first` on, for `zip` or `take` to cut short.
template <std::integral T>
DSTL_FN auto iota(T first) {
  return detail::counted(counting_iterator<T>(first), detail::largest_index / 2);
}

/// Tuples of the ranges' elements, as many as the shortest has.
template <detail::pipeable... Ranges>
  requires(sizeof...(Ranges) > 0)
DSTL_FN auto zip(Ranges&&... ranges) {
  detail::index n = detail::largest_index;
  ((n = detail::smaller(n, detail::length_of(ranges))), ...);
  return detail::counted(dstl::make_zip_iterator(detail::begin_of(ranges)...), n);
}

/// `f` of each element.
DSTL_CONSTANT detail::pipe<detail::transform_adaptor> transform{};
/// Every `n`th element, from the first.
DSTL_CONSTANT detail::pipe<detail::stride_adaptor> stride{};
/// The first `n` elements, or all if there are fewer.
DSTL_CONSTANT detail::pipe<detail::take_adaptor> take{};
/// All but the first `n` elements.
DSTL_CONSTANT detail::pipe<detail::drop_adaptor> drop{};
/// The elements from last to first.
DSTL_CONSTANT detail::reverse_pipe reverse{};

}  // namespace views
}  // namespace dstl
