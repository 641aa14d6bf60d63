// Splits a range into pieces that start at aligned addresses. A piece is at most one pack long, and
// one thread processes it.
#pragma once

#include <dstl/simt/tile.hpp>
#include <dstl/utility/device_size.hpp>

namespace dstl::detail {

/// The positions `[begin, end)`. At the edge of a row, a piece may be shorter than a pack, or
/// empty.
struct piece {
  index begin;
  index end;
};

/// Returns how many elements `address` lies past the previous boundary of an aligned pack of `N`.
template <int N, class T>
DSTL_FN index past_alignment(const T* address) {
  return static_cast<index>(reinterpret_cast<std::uintptr_t>(address) / sizeof(T) % N);
}

/// Splits `size` elements into pieces of `N`. The first piece is `shift` elements short, so that
/// the others are aligned.
template <int N>
struct flat_tiling {
  static constexpr int length = N;
  static constexpr bool divides = false;
  index size;
  index shift;

  [[nodiscard]] DSTL_FN index pieces() const { return divide_up(size + shift, N); }
  DSTL_FN void cut_to(index n) { size = n; }
  /// Returns the `span` positions that start at piece `i`, clipped to the range.
  [[nodiscard]] __device__ piece from(index i, index span) const {
    const index begin = i * N - shift;
    return {larger(begin, 0), smaller(begin + span, size)};
  }
};

/// The largest product of column count and pack length for which a row counts as short. In a short
/// row, the partial packs at the two ends cost more than the whole packs save.
inline constexpr index longest_short_row = 1536;

/// Splits each row of a pitched range separately, so that no piece spans the padding between rows.
template <int N, class I>
struct row_tiling {
  static constexpr int length = N;
  static constexpr bool divides = true;
  I first;
  index size = 0;
  index first_row;
  index rows = 0;
  divisor pieces_per_row;

  DSTL_FN row_tiling(const I& start, index n) : first(start) {
    const divisor& columns = first.map().extents[I::rank - 1];
    first_row = columns.divide(first.position()).quotient;
    cut_to(n);
    index widest_shift = past_alignment<N>(first.origin());
    for (std::size_t axis = 0; axis + 1 < I::rank; ++axis) {
      if (first.map().strides[axis] % (N * size_of<value_of<I>>) != 0) widest_shift = N - 1;
    }
    pieces_per_row = divisor(divide_up(columns.value() + widest_shift, N));
  }

  [[nodiscard]] DSTL_FN index pieces() const { return rows * pieces_per_row.value(); }
  DSTL_FN void cut_to(index n) {
    const divisor& columns = first.map().extents[I::rank - 1];
    size = n;
    rows = n == 0 ? 0 : columns.divide(first.position() + n - 1).quotient + 1 - first_row;
  }
  /// Returns whether the rows are short, and also start or end in the middle of a pack.
  [[nodiscard]] bool has_many_short_pieces() const {
    const index columns = first.map().extents[I::rank - 1].value();
    return columns * N <= longest_short_row && pieces_per_row.value() * N != columns;
  }
  [[nodiscard]] __device__ piece from(index i, index span) const {
    const division place = pieces_per_row.divide(i);
    const index row = first_row + place.quotient;
    const index columns = first.map().extents[I::rank - 1].value();
    const index shift =
        past_alignment<N>(add_bytes(first.origin(), first.map().offset(row, I::rank - 1)));
    const index column = place.remainder * N - shift;
    const index row_start = row * columns - first.position();
    return {larger(row_start + larger(column, 0), 0),
            smaller(row_start + smaller(column + span, columns), size)};
  }
};

/// A tiling of as many elements as a range might have, which a kernel cuts to the range's length.
template <class Tiling>
struct unsettled_tiling : Tiling {
  device_size n;

  [[nodiscard]] DSTL_FN Tiling settled() const {
    Tiling cut = *this;
    cut.cut_to(n.settled());
    return cut;
  }
};

/// Takes a tiling of `most_of(n)` elements, and returns one of `n`.
template <class Tiling>
Tiling with_length(const Tiling& tiling, index /*n*/) {
  return tiling;
}
template <class Tiling>
unsettled_tiling<Tiling> with_length(const Tiling& tiling, device_size n) {
  return {tiling, n};
}

/// Returns a tiling whose pieces are single elements.
auto single_tiling(extent auto n) { return with_length(flat_tiling<1>{most_of(n), 0}, n); }

/// Returns a tiling of `n` elements that is aligned to the first iterator with memory behind it.
template <int N, class I, class... Others>
DSTL_FN auto aligned_tiling(index n, const I& it, const Others&... others) {
  if constexpr (N == 1 || (packed_size<I> == 0 && sizeof...(Others) == 0)) {
    return flat_tiling<N>{n, 0};
  } else if constexpr (packed_size<I> == 0) {
    return aligned_tiling<N>(n, others...);
  } else if constexpr (std::is_pointer_v<I>) {
    return flat_tiling<N>{n, past_alignment<N>(it)};
  } else if constexpr (has_layout<I, pitched>) {
    return row_tiling<N, I>(it, n);
  } else if constexpr (std::is_same_v<I, reverse_iterator<value_of<I>*>> ||
                       std::is_same_v<I, reverse_iterator<const value_of<I>*>>) {
    return flat_tiling<N>{n, (N - past_alignment<N>(it.base())) % N};
  } else if constexpr (made_by<I, reverse_iterator> || finds_its_rows<I>) {
    return flat_tiling<N>{n, 0};
  } else if constexpr (is_zip<I>) {
    return aligned_tiling<N>(n, dstl::get<0>(it.bases()),
                             dstl::get<std::tuple_size_v<value_of<I>> - 1>(it.bases()), others...);
  } else {
    return aligned_tiling<N>(n, it.base());
  }
}

template <class... Iterators>
DSTL_FN auto tiling_of(index n, const Iterators&... iterators) {
  return aligned_tiling<pack_length<Iterators...>>(n, iterators...);
}

/// Calls `use(tiling)` with the tiling that suits the iterators. A thread handles a short piece one
/// element at a time. So if many pieces would be short, the tiling uses no packs, and adjacent
/// threads take adjacent elements.
template <class Use, class... Iterators>
auto with_best_tiling(extent auto n, const Use& use, const Iterators&... iterators) {
  const auto tiling = with_length(tiling_of(most_of(n), iterators...), n);
  if constexpr (decltype(tiling)::divides) {
    if (tiling.has_many_short_pieces()) return use(single_tiling(n));
  }
  return use(tiling);
}

/// Calls `action` on `Count` pieces, which start at piece `first` and are `step` pieces apart. If
/// all are aligned packs or single elements, `action` gets them as one batch. Otherwise it gets one
/// pack or one element at a time.
template <int Count, class Tiling, class Action, class... Iterators>
__device__ void visit_pieces(const Tiling& tiling, index first, int step, Action& action,
                             const Iterators&... iterators) {
  constexpr int length = Tiling::length;
  const int span = ((Count - 1) * step + 1) * length;
  const piece all = tiling.from(first, span);
  if (all.end - all.begin == span && (are_aligned<length>(iterators + all.begin, span) && ...)) {
    action(batch<coverage::aligned, Count, length>{all.begin, step * length}, iterators...);
    return;
  }
  if constexpr (length == 1 && Count > 1) {
    if (all.end - all.begin == span)
      return action(batch<coverage::full, Count>{all.begin, step}, iterators...);
  }
  DSTL_NO_UNROLL
  for (int i = 0; i < Count; ++i) {
    const piece part = tiling.from(first + i * step, length);
    if (part.end - part.begin == length) {
      action(batch<coverage::full, 1, length>{part.begin, 0}, iterators...);
    } else if constexpr (length > 1) {
      DSTL_NO_UNROLL
      for (index at = part.begin; at < part.end; ++at)
        action(batch<coverage::full, 1>{at, 0}, iterators...);
    }
  }
}

/// The number of pieces that a batch needs in order to have about `Bytes` bytes of the widest
/// element type in flight. The number is at least 1 and at most `Most`.
template <int Bytes, int Most, class... Iterators>
inline constexpr int batch_size = static_cast<int>(std::clamp<index>(
    Bytes / (std::max({size_of<value_of<Iterators>>...}) * pack_length<Iterators...>), 1, Most));

}  // namespace dstl::detail
