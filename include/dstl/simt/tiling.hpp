// Cuts a range into pieces, one for each thread at a time, that start where packs are aligned.
#pragma once

#include <dstl/simt/tile.hpp>

namespace dstl::detail {

/// The positions `[begin, end)`. It is shorter than a pack, or empty, at the edge of a row.
struct piece {
  index begin;
  index end;
};

/// How many elements lie between the last aligned pack and `address`.
template <int N, class T>
DSTL_FN index past_alignment(const T* address) {
  return static_cast<index>(reinterpret_cast<std::uintptr_t>(address) / sizeof(T) % N);
}

template <int N>
struct flat_tiling {
  static constexpr int length = N;
  static constexpr bool divides = false;
  index size;
  index shift;

  [[nodiscard]] DSTL_FN index pieces() const { return divide_up(size + shift, N); }
  /// What exists of the `span` positions from the start of piece `i`.
  [[nodiscard]] __device__ piece from(index i, index span) const {
    const index begin = i * N - shift;
    return {larger(begin, 0), smaller(begin + span, size)};
  }
};

/// In columns times pack length. Below it, a row's two edges cost more than its packs save.
inline constexpr index longest_short_row = 1536;

/// Starts afresh on each row of a pitched range, so that no piece spans padding.
template <int N, class I>
struct row_tiling {
  static constexpr int length = N;
  static constexpr bool divides = true;
  I first;
  index size;
  index first_row;
  index rows;
  divisor pieces_per_row;

  DSTL_FN row_tiling(const I& start, index n) : first(start), size(n) {
    const divisor& columns = first.map().extents[I::rank - 1];
    first_row = columns.divide(first.position()).quotient;
    rows = n == 0 ? 0 : columns.divide(first.position() + n - 1).quotient + 1 - first_row;
    index widest_shift = past_alignment<N>(first.origin());
    for (std::size_t axis = 0; axis + 1 < I::rank; ++axis) {
      if (first.map().strides[axis] % (N * size_of<value_of<I>>) != 0) widest_shift = N - 1;
    }
    pieces_per_row = divisor(divide_up(columns.value() + widest_shift, N));
  }

  [[nodiscard]] DSTL_FN index pieces() const { return rows * pieces_per_row.value(); }
  /// Whether the rows are short, and start or end within a pack.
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

/// A tiling over `n` elements, aligned to the first of the iterators that has memory behind it.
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

/// Calls `use(tiling)`. A thread takes a short piece an element at a time, so where there would be
/// many the tiling has no packs, and neighbouring threads take neighbouring elements.
template <class Use, class... Iterators>
auto with_best_tiling(index n, const Use& use, const Iterators&... iterators) {
  const auto tiling = tiling_of(n, iterators...);
  if constexpr (decltype(tiling)::divides) {
    if (tiling.has_many_short_pieces()) return use(flat_tiling<1>{n, 0});
  }
  return use(tiling);
}

/// Gives `action` the `Count` pieces from `first`, `step` apart: as one batch where they are all
/// aligned words or single elements, and else a pack or an element at a time.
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

/// The number of pieces in a batch that puts about `Bytes` of the widest element in flight.
template <int Bytes, int Most, class... Iterators>
inline constexpr int batch_size = static_cast<int>(std::clamp<index>(
    Bytes / (std::max({size_of<value_of<Iterators>>...}) * pack_length<Iterators...>), 1, Most));

}  // namespace dstl::detail
