// Reads and writes several adjacent elements with one instruction, where memory allows it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// The widest load and store that a thread has.
inline constexpr int pack_bytes = 16;

template <class T, int N>
struct pack {
  slot<T> items[N];

  __device__ T& operator[](int i) { return items[i].value; }
};

/// The bytes of memory behind each element of `I`: 0 for none, or `unpackable`.
inline constexpr int unpackable = 2 * pack_bytes;
template <class I>
inline constexpr int packed_size = space_of<I> == space::none ? 0 : unpackable;
template <class T>
inline constexpr int packed_size<T*> = pack_bytes % sizeof(T) == 0 ? sizeof(T) : unpackable;
template <class T, std::size_t Rank>
inline constexpr int packed_size<layout_iterator<T, Rank, pitched, space::raw>> = packed_size<T*>;
template <class I>
inline constexpr int packed_size<reverse_iterator<I>> = packed_size<I>;
template <class I, class F>
inline constexpr int packed_size<transform_iterator<I, F>> = packed_size<I>;

template <class... Iterators>
inline constexpr int widest_packed = std::max({packed_size<Iterators>...});
template <class... Iterators>
inline constexpr int packed_size<zip_iterator<Iterators...>> = widest_packed<Iterators...>;

/// How many elements of each of `Iterators` a thread takes at a time.
template <class... Iterators>
inline constexpr int pack_length =
    widest_packed<Iterators...> % unpackable == 0 ? 1 : pack_bytes / widest_packed<Iterators...>;

template <class I>
concept in_rows = (std::is_pointer_v<I> || has_layout<I, pitched>) && packed_size<I> != unpackable;

template <int Bytes>
using word = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<Bytes == 8, uint2,
                       std::conditional_t<Bytes == 4, std::uint32_t,
                                          std::conditional_t<Bytes == 2, std::uint16_t, std::uint8_t>>>>;

/// The word that holds the `N` elements from `it`, or null if they span rows or are misaligned.
template <int N, in_rows I>
__device__ auto* word_at(const I& it) {
  using element = std::remove_reference_t<std::iter_reference_t<I>>;
  constexpr int bytes = N * sizeof(element);
  element* address = nullptr;
  bool adjacent = true;
  if constexpr (std::is_pointer_v<I>) {
    address = it;
  } else {
    const divisor& columns = it.map().extents[I::rank - 1];
    const division place = columns.divide(it.position());
    address = add_bytes(it.origin(), it.map().offset(place.quotient, I::rank - 1)) + place.remainder;
    adjacent = place.remainder + N <= columns.value();
  }
  using result = std::conditional_t<std::is_const_v<element>, const word<bytes>, word<bytes>>;
  const bool aligned = reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
  return adjacent && aligned ? reinterpret_cast<result*>(address) : nullptr;
}

template <class T, int N>
__device__ pack<T, N> reversed(pack<T, N> forward) {
  pack<T, N> backward;
#pragma unroll
  for (int i = 0; i < N; ++i) backward.items[i] = forward.items[N - 1 - i];
  return backward;
}

template <int N, class I>
__device__ pack<value_of<I>, N> load_pack(const I& it);
template <class I, class T, int N>
__device__ void store_pack(const I& it, pack<T, N> values);

template <int N, class... Ts>
__device__ pack<tuple<Ts...>, N> zipped(pack<Ts, N>... members) {
  pack<tuple<Ts...>, N> tuples;
#pragma unroll
  for (int i = 0; i < N; ++i) tuples.items[i] = tuple<Ts...>(members[i]...);
  return tuples;
}

template <std::size_t Member, class Tuple, int N>
__device__ auto unzipped(pack<Tuple, N>& tuples) {
  pack<std::tuple_element_t<Member, Tuple>, N> members;
#pragma unroll
  for (int i = 0; i < N; ++i) members.items[i] = dstl::get<Member>(tuples[i]);
  return members;
}

template <int N, class Zip, std::size_t... Members>
__device__ auto load_members(const Zip& it, std::index_sequence<Members...> /*each*/) {
  return zipped(load_pack<N>(dstl::get<Members>(it.bases()))...);
}

template <class Zip, class Pack, std::size_t... Members>
__device__ void store_members(const Zip& it, Pack& tuples, std::index_sequence<Members...> /*each*/) {
  (store_pack(dstl::get<Members>(it.bases()), unzipped<Members>(tuples)), ...);
}

template <int N, class I>
__device__ pack<value_of<I>, N> load_pack(const I& it) {
  pack<value_of<I>, N> loaded;
  if constexpr (in_rows<I>) {
    if (const auto* source = word_at<N>(it)) {
      const auto bits = *source;
      memcpy(static_cast<void*>(&loaded), &bits, sizeof bits);
      return loaded;
    }
  }
  if constexpr (made_by<I, reverse_iterator>) {
    return reversed(load_pack<N>(it.base() - N));
  } else if constexpr (is_zip<I>) {
    return load_members<N>(it, typename I::members{});
  } else if constexpr (is_transform<I>) {
    auto arguments = load_pack<N>(it.base());
#pragma unroll
    for (int i = 0; i < N; ++i) assign(loaded[i], it.function()(arguments[i]));
    return loaded;
  } else {
#pragma unroll
    for (int i = 0; i < N; ++i) assign(loaded[i], it[i]);
    return loaded;
  }
}

template <class I, class T, int N>
__device__ void store_pack(const I& it, pack<T, N> values) {
  if constexpr (in_rows<I>) {
    if (auto* target = word_at<N>(it)) {
      std::remove_pointer_t<decltype(target)> bits;
      memcpy(&bits, &values, sizeof bits);
      *target = bits;
      return;
    }
  }
  if constexpr (made_by<I, reverse_iterator>) {
    store_pack(it.base() - N, reversed(values));
  } else if constexpr (is_zip<I>) {
    store_members(it, values, typename I::members{});
  } else {
#pragma unroll
    for (int i = 0; i < N; ++i) assign(it[i], values[i]);
  }
}

}  // namespace dstl::detail

#endif
