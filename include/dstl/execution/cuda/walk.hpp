// Cuts a range into pieces, one for each thread at a time, that start where packs are aligned.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/pack.hpp>
#include <dstl/execution/cuda/team.hpp>

#ifdef DSTL_HAS_KERNELS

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
struct flat_walk {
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

/// Starts afresh on each row of a pitched range, so that no piece spans padding.
template <int N, class I>
struct row_walk {
  static constexpr int length = N;
  static constexpr bool divides = true;
  I first;
  index size;
  index first_row;
  index rows;
  divisor pieces_per_row;

  DSTL_FN row_walk(const I& start, index n) : first(start), size(n) {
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
    return columns * N <= 1536 && pieces_per_row.value() * N != columns;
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

/// A walk over `n` elements, aligned to the first of the iterators that has memory behind it.
template <int N, class I, class... Others>
DSTL_FN auto aligned_walk(index n, const I& it, const Others&... others) {
  if constexpr (N == 1 || (packed_size<I> == 0 && sizeof...(Others) == 0)) {
    return flat_walk<N>{n, 0};
  } else if constexpr (packed_size<I> == 0) {
    return aligned_walk<N>(n, others...);
  } else if constexpr (std::is_pointer_v<I>) {
    return flat_walk<N>{n, past_alignment<N>(it)};
  } else if constexpr (has_layout<I, pitched>) {
    return row_walk<N, I>(it, n);
  } else if constexpr (std::is_same_v<I, reverse_iterator<value_of<I>*>> ||
                       std::is_same_v<I, reverse_iterator<const value_of<I>*>>) {
    return flat_walk<N>{n, (N - past_alignment<N>(it.base())) % N};
  } else if constexpr (made_by<I, reverse_iterator> || finds_its_rows<I>) {
    return flat_walk<N>{n, 0};
  } else if constexpr (is_zip<I>) {
    return aligned_walk<N>(n, dstl::get<0>(it.bases()),
                           dstl::get<std::tuple_size_v<value_of<I>> - 1>(it.bases()), others...);
  } else {
    return aligned_walk<N>(n, it.base());
  }
}

template <class... Iterators>
DSTL_FN auto walk_over(index n, const Iterators&... iterators) {
  return aligned_walk<pack_length<Iterators...>>(n, iterators...);
}

/// Calls `use(walk)`. A thread takes a short piece an element at a time, so where there would be
/// many the walk has no packs, and neighbouring threads take neighbouring elements.
template <class Use, class... Iterators>
auto with_best_walk(index n, const Use& use, const Iterators&... iterators) {
  const auto walk = walk_over(n, iterators...);
  if constexpr (decltype(walk)::divides) {
    if (walk.has_many_short_pieces()) return use(flat_walk<1>{n, 0});
  }
  return use(walk);
}

/// Gives `action` the `Count` pieces from `first`, `step` apart: as one batch where they are all
/// aligned words or single elements, and else a pack or an element at a time.
template <int Count, class Walk, class Action, class... Iterators>
__device__ void visit_pieces(const Walk& walk, index first, int step, Action& action,
                             const Iterators&... iterators) {
  constexpr int length = Walk::length;
  const int span = ((Count - 1) * step + 1) * length;
  const piece all = walk.from(first, span);
  if (all.end - all.begin == span && are_whole_words<length>(all.begin, span, iterators...)) {
    action(batch<length, Count, true>{all.begin, index{step} * length}, iterators...);
    return;
  }
  if constexpr (length == 1 && Count > 1) {
    if (all.end - all.begin == span)
      return action(batch<1, Count, false>{all.begin, step}, iterators...);
  }
#pragma unroll 1
  for (int i = 0; i < Count; ++i) {
    const piece part = walk.from(first + i * step, length);
    if (part.end - part.begin == length) {
      action(batch<length, 1, false>{part.begin, 0}, iterators...);
    } else if constexpr (length > 1) {
#pragma unroll 1
      for (index at = part.begin; at < part.end; ++at)
        action(batch<1, 1, false>{at, 0}, iterators...);
    }
  }
}

/// The first of this thread's `Count` pieces in a block's tile. Each warp has a stretch of its own,
/// in which a thread's pieces are `warp_threads` apart.
template <int Count>
__device__ index first_piece(index tile, int threads = block_threads) {
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  return tile * Count * threads + ((static_cast<int>(threadIdx.x) - lane) * Count + lane);
}

/// The number of pieces in a batch that puts about `Bytes` of the widest element in flight.
template <int Bytes, int Most, class... Iterators>
constexpr int find_batch_size() {
  index widest = 1;
  ((widest = larger(widest, size_of<value_of<Iterators>>)), ...);
  return static_cast<int>(larger(1, smaller(Most, Bytes / (widest * pack_length<Iterators...>))));
}
template <int Bytes, int Most, class... Iterators>
inline constexpr int batch_size = find_batch_size<Bytes, Most, Iterators...>();

}  // namespace dstl::detail

#endif
