// Ways to divide a range into segments: `segments`, by offsets, and `views::chunk`, by a fixed
// length.
#pragma once

#include <memory>

#include <dstl/container/ragged_iterator.hpp>
#include <dstl/iterator/views.hpp>

namespace dstl {
namespace detail {

/// A range of segments. If the offsets had to be copied, the range also owns that copy.
template <class I>
class ragged_range : public subrange<I> {
 public:
  ragged_range(I first, index count, std::shared_ptr<void> offsets)
      : subrange<I>(first, first + count), offsets_(std::move(offsets)) {}

 private:
  std::shared_ptr<void> offsets_;
};

/// Returns the start of `range`. The iterator of a contiguous host container is converted to a
/// pointer, which both host and device code can use.
DSTL_EITHER_SIDE
template <class R>
DSTL_FN auto portable_begin(R& range) {
  if constexpr (array_iterator<iterator_of<R>> && !std::is_pointer_v<iterator_of<R>>) {
    return std::to_address(begin_of(range));
  } else {
    return begin_of(range);
  }
}

/// Computes the offset at which a chunk starts, clamped to the end of the range.
struct chunk_offset : library_function {
  index length;
  index total;

  DSTL_FN index operator()(index chunk) const { return smaller(chunk * length, total); }
};

struct chunk_adaptor {
  DSTL_EITHER_SIDE
  template <class R>
  DSTL_FN static auto apply(R& range, std::integral auto wanted) {
    const index n = exact(length_of(range));
    const index length = saturated(wanted);
    if (length <= 0) fail<std::invalid_argument>("dstl: a chunk of %lld is not positive", length);
    auto first = portable_begin(range);
    auto offsets = detail::tabulated(chunk_offset{{}, smaller(length, n), n});
    return detail::counted(ragged_iterator(first, n, offsets), divide_up(n, length));
  }
};

}  // namespace detail

namespace views {

/// `range | chunk(n)`
///
/// Divides a range into pieces of `n` elements. The last piece may be shorter. The pieces can be
/// passed as segments to the algorithms in `dstl::segmented`.
///
/// @snippet doc/ranges.cu chunk
DSTL_CONSTANT detail::pipe<detail::chunk_adaptor> chunk{};

}  // namespace views

inline namespace DSTL_PER_COMPILER {

/// Returns a range whose segment `s` is `values[offsets[s] .. offsets[s + 1])`, so `n + 1` offsets
/// make `n` segments. The offsets must not decrease, and must lie within `values`. The call checks
/// both conditions unless the last argument is `dstl::no_check`. The result refers to the caller's
/// offsets, but holds a copy if they are a temporary or are in a different kind of memory from
/// `values`.
///
/// @snippet doc/algorithms.cu segmented_scan
template <class Values, detail::any_range Offsets, std::same_as<no_check_t>... Tag>
  requires std::ranges::borrowed_range<Values> && std::ranges::random_access_range<Values> &&
           std::integral<std::ranges::range_value_t<Offsets>>
auto segments(Values&& values, Offsets&& offsets, Tag... /*tag*/) {
  using namespace detail;
  const auto first = portable_begin(values);
  const detail::index value_count = detail::length(begin_of(values), end_of(values));
  const detail::index n = detail::length(begin_of(offsets), end_of(offsets));
  if constexpr (sizeof...(Tag) == 0) algorithm<check_offsets>{}(offsets, value_count);

  constexpr bool on_host = in_host_memory<std::remove_const_t<decltype(first)>>;
  using given = decltype(portable_begin(offsets));
  if constexpr (std::ranges::borrowed_range<Offsets> &&
                (space_of<given> == space::none ||
                 space_of<given> == (on_host ? space::raw : space::device))) {
    return ragged_range(ragged_iterator(first, value_count, portable_begin(offsets)),
                        larger(n - 1, 0), nullptr);
  } else {
    using offset = value_of<given>;
    using copy_type =
        buffer<offset,
               std::conditional_t<on_host, std::allocator<offset>, device_allocator<offset>>>;
    const auto copy = std::make_shared<copy_type>(static_cast<std::size_t>(n));
    copy_between(device_executor{}, begin_of(offsets), n, copy->begin());
    if (!on_host) wait(default_stream());
    return ragged_range(ragged_iterator(first, value_count, copy->begin()), larger(n - 1, 0), copy);
  }
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
