// Reads and writes several adjacent elements with one instruction, where memory allows it.
#pragma once

#include <algorithm>

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// The widest load and store that a thread has.
inline constexpr int pack_bytes = 16;

/// `N` unset elements. They share one slot, because under -G an array of slots is made by an
/// indirect call, and the kernel then gets too small a stack.
template <class T, int N>
struct pack {
  struct array {
    T items[N];
  };
  slot<array> held;

  __device__ T& operator[](int i) { return at(i); }
  /// nvcc 12 cannot find `operator[]` in a pack expansion within a lambda.
  __device__ T& at(int i) { return held.value.items[i]; }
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

/// The type that one instruction loads or stores `Bytes` as.
template <int Bytes>
using access_of = std::conditional_t<Bytes == 16, uint4,
                                     std::conditional_t<Bytes == 8, uint2, unsigned_of<Bytes>>>;

template <in_rows I>
__device__ auto* address_of(const I& it) {
  if constexpr (std::is_pointer_v<I>) {
    return it;
  } else {
    return it.address();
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

/// Whether all packs of `N` in the next `span` elements are aligned words, or have no memory.
template <int N, class I>
__device__ bool are_aligned([[maybe_unused]] const I& it, [[maybe_unused]] index span) {
  if constexpr (in_rows<I>) {
    return within_row(it, span) &&
           reinterpret_cast<std::uintptr_t>(detail::address_of(it)) % (N * sizeof(value_of<I>)) ==
               0;
  } else if constexpr (made_by<I, reverse_iterator>) {
    return are_aligned<N>(it.base() - span, span);
  } else if constexpr (is_transform<I>) {
    return are_aligned<N>(it.base(), span);
  } else if constexpr (is_zip<I>) {
    return with_members(it.bases(),
                        [&](auto&... each) { return (are_aligned<N>(each, span) && ...); });
  } else {
    return true;
  }
}

template <int N, class I>
__device__ bool is_one_word(const I& it) {
  return N * sizeof(value_of<I>) == alignof(value_of<I>) || are_aligned<N>(it, N);
}

/// Lets the compiler read `N` elements from `first` as one word, even one at a time.
template <int N, class T>
__device__ T* as_start_of_pack(T* first) {
  constexpr std::size_t bytes = N * sizeof(T);
  const void* untyped = first;  // nvcc's back end refuses any other type here.
  untyped = __builtin_assume_aligned(untyped, bytes & (~bytes + 1));
  return static_cast<T*>(const_cast<void*>(untyped));
}

template <class I>
concept transforms_values =
    is_transform<I> &&
    takes_values<std::remove_reference_t<decltype(detail::declval<I>().function())>>;

/// A function of the position that gives neighbouring results more cheaply together. Its
/// `give<N>(position, put)` calls `put(i, result)` for each.
template <class I>
concept gives_packs = is_transform<I> && requires(const I& it) {
  typename std::remove_cvref_t<decltype(it.function())>::is_pack_giver;
};

/// The pack `{f(0), f(1), ...}`.
template <class T, int N, class F>
__device__ pack<T, N> pack_of(const F& f) {
  pack<T, N> made;
  DSTL_UNROLL
  for (int i = 0; i < N; ++i) {
    // Converting here, in device code, makes a host-only conversion an error.
    if constexpr (std::is_class_v<T> && std::is_convertible_v<decltype(f(i)), T>) {
      const T converted = f(i);
      assign(made[i], converted);
    } else {
      assign(made[i], f(i));
    }
  }
  return made;
}

/// The `N` elements at `offset` from `it`. With `Aligned`, the caller has asked `are_aligned`.
template <int N, bool Aligned, class I, class T = value_of<I>>
__device__ pack<T, N> load_pack(const I& it, index offset) {
  if constexpr (in_rows<I>) {
    const T* address = Aligned ? detail::address_of(it) + offset : detail::address_of(it + offset);
    if (Aligned || is_one_word<N>(it + offset)) {
      const auto bits = *reinterpret_cast<const access_of<N * sizeof(T)>*>(address);
      pack<T, N> loaded;
      memcpy(static_cast<void*>(&loaded), &bits, sizeof bits);
      return loaded;
    }
    if (within_row(it + offset, N)) return pack_of<T, N>([&](int i) { return address[i]; });
  }
  if constexpr (made_by<I, reverse_iterator>) {
    auto forward = load_pack<N, Aligned>(it.base() - N, -offset);
    return pack_of<T, N>([&](int i) { return forward[N - 1 - i]; });
  } else if constexpr (gives_packs<I>) {
    pack<T, N> made;
    it.function().template give<N>(it.base()[offset],
                                   [&](int i, const T& value) { assign(made[i], value); });
    return made;
  } else if constexpr (transforms_values<I>) {
    auto arguments = load_pack<N, Aligned>(it.base(), offset);
    return pack_of<T, N>([&](int i) { return it.function()(arguments[i]); });
  } else if constexpr (is_zip<I>) {
    const auto zip = [](auto... members) {
      return pack_of<T, N>([&](int i) { return T(members.at(i)...); });
    };
    return with_members(it.bases(),
                        [&](auto&... each) { return zip(load_pack<N, Aligned>(each, offset)...); });
  } else if constexpr (Aligned && is_transform<I> &&
                       requires { requires in_rows<std::remove_cvref_t<decltype(it.base())>>; }) {
    // The function gets the elements themselves.
    auto* first = detail::as_start_of_pack<N>(detail::address_of(it.base()) + offset);
    return pack_of<T, N>([&](int i) { return it.function()(first[i]); });
  } else {
    return pack_of<T, N>([&](int i) -> decltype(auto) { return it[offset + i]; });
  }
}

/// Calls `use(it)`, or gives it an iterator that reads each element as one word if that is more
/// than the element's own alignment promises.
template <class I, class Use>
__device__ void with_word_alignment(const I& it, Use use) {
  if constexpr (std::is_pointer_v<I> && in_rows<I> && alignof(value_of<I>) < sizeof(value_of<I>)) {
    if (are_aligned<1>(it, 1))
      return use(detail::tabulated([=](index i) { return load_pack<1, true>(it, i)[0]; }));
  }
  use(it);
}

template <bool Aligned, class I, class T, int N>
__device__ void store_pack(const I& it, index offset, pack<T, N> values) {
  if constexpr (in_rows<I>) {
    T* address = Aligned ? detail::address_of(it) + offset : detail::address_of(it + offset);
    if (Aligned || is_one_word<N>(it + offset)) {
      access_of<sizeof values> bits;
      memcpy(&bits, static_cast<const void*>(&values), sizeof bits);
      // nvcc would store the members one by one, and memory must read a sector to change a part.
      if constexpr (std::is_class_v<T> && sizeof bits == pack_bytes) keep_padding(bits);
      *reinterpret_cast<access_of<sizeof values>*>(address) = bits;
      return;
    }
    if (within_row(it + offset, N)) {
      DSTL_UNROLL
      for (int i = 0; i < N; ++i) assign(address[i], values[i]);
      return;
    }
  }
  if constexpr (made_by<I, reverse_iterator>) {
    store_pack<Aligned>(it.base() - N, -offset,
                        pack_of<T, N>([&](int i) { return values[N - 1 - i]; }));
  } else if constexpr (is_zip<I>) {
    store_members<Aligned>(it, offset, values, typename I::members{});
  } else {
    DSTL_UNROLL
    for (int i = 0; i < N; ++i) assign(it[offset + i], values[i]);
  }
}

template <bool Aligned, class Zip, class T, int N, std::size_t... Members>
__device__ void store_members(const Zip& it, index offset, pack<T, N>& tuples,
                              std::index_sequence<Members...> /*each*/) {
  const auto store = [&]<std::size_t Member>(std::index_sequence<Member> /*which*/) {
    const auto member = [&](int i) { return dstl::get<Member>(tuples[i]); };
    store_pack<Aligned>(dstl::get<Member>(it.bases()), offset,
                        pack_of<std::tuple_element_t<Member, T>, N>(member));
  };
  (store(std::index_sequence<Members>{}), ...);
}

}  // namespace dstl::detail
