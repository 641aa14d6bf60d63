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
/// An iterator that knows at run time whether elements are adjacent, as a selection's does.
template <class I>
concept finds_its_rows = requires(const I& it) { it.within_row(1); };
template <finds_its_rows I>
inline constexpr int packed_size<I> = packed_size<value_of<I>*>;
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
concept in_rows = (std::is_pointer_v<I> || has_layout<I, pitched> || finds_its_rows<I>) &&
                  packed_size<I> != unpackable;

template <int Bytes>
using word = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<
        Bytes == 8, uint2,
        std::conditional_t<Bytes == 4, std::uint32_t,
                           std::conditional_t<Bytes == 2, std::uint16_t, std::uint8_t>>>>;

template <in_rows I>
__device__ auto* address_of(const I& it) {
  if constexpr (std::is_pointer_v<I>) {
    return it;
  } else if constexpr (finds_its_rows<I>) {
    return it.address();
  } else {
    const division place = it.map().extents[I::rank - 1].divide(it.position());
    return add_bytes(it.origin(), it.map().offset(place.quotient, I::rank - 1)) + place.remainder;
  }
}

template <in_rows I>
__device__ bool within_row([[maybe_unused]] const I& it, [[maybe_unused]] index span) {
  if constexpr (std::is_pointer_v<I>) {
    return true;
  } else if constexpr (finds_its_rows<I>) {
    return it.within_row(span);
  } else {
    const divisor& columns = it.map().extents[I::rank - 1];
    return columns.divide(it.position()).remainder + span <= columns.value();
  }
}

/// Moves packs of `N` elements through an iterator, at `offset` elements from it.
///
/// `is_whole_words(it, span)` says whether all packs in the next `span` elements are aligned words.
/// After that, `Whole` skips the test for each.
template <class I>
struct packer {
  template <int N>
  __device__ static bool is_whole_words(const I& /*it*/, index /*span*/) {
    return true;
  }
  template <int N, bool Whole>
  __device__ static pack<value_of<I>, N> load(const I& it, index offset) {
    pack<value_of<I>, N> loaded;
#pragma unroll
    for (int i = 0; i < N; ++i) assign(loaded[i], it[offset + i]);
    return loaded;
  }
  template <int N, bool Whole>
  __device__ static void store(const I& it, index offset, pack<value_of<I>, N> values) {
#pragma unroll
    for (int i = 0; i < N; ++i) assign(it[offset + i], values[i]);
  }
};

template <in_rows I>
struct packer<I> {
  using element = value_of<I>;

  template <int N>
  __device__ static bool is_whole_words(const I& it, index span) {
    return within_row(it, span) &&
           reinterpret_cast<std::uintptr_t>(address_of(it)) % (N * sizeof(element)) == 0;
  }
  template <int N, bool Whole>
  __device__ static pack<element, N> load(const I& it, index offset) {
    pack<element, N> loaded;
    const element* address = Whole ? address_of(it) + offset : address_of(it + offset);
    if (Whole || is_one_word<N>(it + offset)) {
      unpack(*reinterpret_cast<const word<sizeof loaded>*>(address), loaded);
    } else if (within_row(it + offset, N)) {
#pragma unroll
      for (int i = 0; i < N; ++i) assign(loaded[i], address[i]);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) assign(loaded[i], it[offset + i]);
    }
    return loaded;
  }
  template <int N, bool Whole>
  __device__ static void store(const I& it, index offset, pack<element, N> values) {
    element* address = Whole ? address_of(it) + offset : address_of(it + offset);
    if (Whole || is_one_word<N>(it + offset)) {
      word<sizeof values> bits;
      memcpy(&bits, static_cast<const void*>(&values), sizeof bits);
      if constexpr (std::is_class_v<element> && sizeof bits == pack_bytes) keep_padding(bits);
      *reinterpret_cast<word<sizeof values>*>(address) = bits;
    } else if (within_row(it + offset, N)) {
#pragma unroll
      for (int i = 0; i < N; ++i) assign(address[i], values[i]);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) assign(it[offset + i], values[i]);
    }
  }

 private:
  template <int N>
  __device__ static bool is_one_word(const I& it) {
    return N * sizeof(element) == alignof(element) || is_whole_words<N>(it, N);
  }
  /// Takes the word by value, so that it is read with one instruction.
  template <class Word, int N>
  __device__ static void unpack(Word bits, pack<element, N>& to) {
    memcpy(static_cast<void*>(&to), &bits, sizeof bits);
  }
  /// nvcc would store the members one by one, and memory must read a sector to change a part of it.
  __device__ static void keep_padding(uint4& bits) {
    asm("" : "+r"(bits.x), "+r"(bits.y), "+r"(bits.z), "+r"(bits.w));
  }
};

template <class I>
struct packer<reverse_iterator<I>> {
  template <int N>
  __device__ static bool is_whole_words(const reverse_iterator<I>& it, index span) {
    return packer<I>::template is_whole_words<N>(it.base() - span, span);
  }
  template <int N, bool Whole>
  __device__ static auto load(const reverse_iterator<I>& it, index offset) {
    return reversed(packer<I>::template load<N, Whole>(it.base() - N, -offset));
  }
  template <int N, bool Whole>
  __device__ static void store(const reverse_iterator<I>& it, index offset,
                               pack<value_of<I>, N> values) {
    packer<I>::template store<N, Whole>(it.base() - N, -offset, reversed(values));
  }

 private:
  template <class T, int N>
  __device__ static pack<T, N> reversed(pack<T, N> forward) {
    pack<T, N> backward;
#pragma unroll
    for (int i = 0; i < N; ++i) backward.items[i] = forward.items[N - 1 - i];
    return backward;
  }
};

template <class I, class F>
struct packer<transform_iterator<I, F>> {
  using iterator = transform_iterator<I, F>;

  template <int N>
  __device__ static bool is_whole_words(const iterator& it, index span) {
    return packer<I>::template is_whole_words<N>(it.base(), span);
  }
  template <int N, bool Whole>
  __device__ static auto load(const iterator& it, index offset) {
    auto arguments = packer<I>::template load<N, Whole>(it.base(), offset);
    pack<value_of<iterator>, N> results;
#pragma unroll
    for (int i = 0; i < N; ++i) assign(results[i], it.function()(arguments[i]));
    return results;
  }
};

template <class Members, class... Iterators>
struct zip_packer;

template <std::size_t... Members, class... Iterators>
struct zip_packer<std::index_sequence<Members...>, Iterators...> {
  using iterator = zip_iterator<Iterators...>;
  using element = value_of<iterator>;

  template <int N>
  __device__ static bool is_whole_words(const iterator& it, index span) {
    return (packer<Iterators>::template is_whole_words<N>(dstl::get<Members>(it.bases()), span) &&
            ...);
  }
  template <int N, bool Whole>
  __device__ static auto load(const iterator& it, index offset) {
    return zipped<N>(
        packer<Iterators>::template load<N, Whole>(dstl::get<Members>(it.bases()), offset)...);
  }
  template <int N, bool Whole>
  __device__ static void store(const iterator& it, index offset, pack<element, N> tuples) {
    (packer<Iterators>::template store<N, Whole>(dstl::get<Members>(it.bases()), offset,
                                                 member<Members>(tuples)),
     ...);
  }

 private:
  template <int N>
  __device__ static pack<element, N> zipped(pack<value_of<Iterators>, N>... members) {
    pack<element, N> tuples;
#pragma unroll
    for (int i = 0; i < N; ++i) tuples.items[i] = element(members[i]...);
    return tuples;
  }
  template <std::size_t Member, int N>
  __device__ static auto member(pack<element, N>& tuples) {
    pack<std::tuple_element_t<Member, element>, N> members;
#pragma unroll
    for (int i = 0; i < N; ++i) members.items[i] = dstl::get<Member>(tuples[i]);
    return members;
  }
};

template <class... Iterators>
struct packer<zip_iterator<Iterators...>>
    : zip_packer<std::index_sequence_for<Iterators...>, Iterators...> {};

/// `Count` packs of `N` elements, `step` elements apart, that one thread has in flight: loading all
/// before using any hides the memory's latency.
template <int N, int Count, bool Whole>
struct batch {
  static constexpr int length = N;
  static constexpr int count = Count;
  index begin;
  index step;

  template <class I>
  __device__ auto load(const I& it) const {
    const I first = it + begin;
    pack<pack<value_of<I>, N>, Count> packs;
#pragma unroll
    for (int i = 0; i < Count; ++i)
      packs.items[i] = packer<I>::template load<N, Whole>(first, i * step);
    return packs;
  }

  template <class I>
  __device__ void store(const I& it, int i, const pack<value_of<I>, N>& values) const {
    packer<I>::template store<N, Whole>(it + begin, i * step, values);
  }
};

template <int N, class... Iterators>
__device__ bool are_whole_words(index begin, index span, const Iterators&... iterators) {
  return (packer<Iterators>::template is_whole_words<N>(iterators + begin, span) && ...);
}

}  // namespace dstl::detail

#endif
