// Loads and stores a pack (several adjacent elements) with one instruction, where alignment allows.
#pragma once

#include <algorithm>

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/simt/intended_race.hpp>
#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// The size of the widest load or store that one thread can issue.
inline constexpr int pack_bytes = 16;

/// An array of `N` uninitialised elements. The whole array is in one `slot`, because under -G an
/// array of slots is constructed by an indirect call, which leaves the kernel with too small a
/// stack.
template <class T, int N>
struct pack {
  struct array {
    T items[N];
  };
  slot<array> held;

  __device__ T& operator[](int i) { return at(i); }
  /// The same as `operator[]`, which nvcc 12 cannot find in a pack expansion inside a lambda.
  __device__ T& at(int i) { return held.value.items[i]; }
};

/// `packed_size<I>` is the number of bytes of memory behind each element of the iterator `I`. It is
/// 0 if `I` has no memory behind it, and `unpackable` if its elements cannot be accessed in packs.
inline constexpr int unpackable = 2 * pack_bytes;
template <class I>
inline constexpr int packed_size = space_of<I> == space::none ? 0 : unpackable;
template <class T>
inline constexpr int packed_size<T*> = pack_bytes % sizeof(T) == 0 ? sizeof(T) : unpackable;
template <class T, std::size_t Rank>
inline constexpr int packed_size<layout_iterator<T, Rank, pitched, space::raw>> = packed_size<T*>;
/// An iterator that can tell at run time whether its next elements are adjacent in memory, such as
/// the iterator of a selection.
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

/// The number of elements in a pack, for a kernel that accesses all of `Iterators` together.
template <class... Iterators>
inline constexpr int pack_length =
    widest_packed<Iterators...> % unpackable == 0 ? 1 : pack_bytes / widest_packed<Iterators...>;

/// An iterator over rows of adjacent elements that can be accessed in packs.
template <class I>
concept in_rows = (std::is_pointer_v<I> || has_layout<I, pitched> || finds_its_rows<I>) &&
                  packed_size<I> != unpackable;

/// The type to use for loading or storing `Bytes` bytes with one instruction.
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

/// Returns whether the `span` elements that start at `it` are adjacent in memory.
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

/// Returns whether every pack of `N` among the next `span` elements is aligned for a single access.
/// An iterator with no memory behind it always counts as aligned.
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

/// Returns whether one instruction can access the `N` elements at `it`.
template <int N, class I>
__device__ bool is_one_word(const I& it) {
  return N * sizeof(value_of<I>) == alignof(value_of<I>) || are_aligned<N>(it, N);
}

/// Returns `first`, and tells the compiler that it is aligned to a pack of `N` elements. The
/// compiler can then merge reads of the single elements into one load.
template <int N, class T>
__device__ T* as_start_of_pack(T* first) {
  constexpr std::size_t bytes = N * sizeof(T);
  const void* untyped = first;  // nvcc's back end accepts no other pointer type here.
  untyped = __builtin_assume_aligned(untyped, bytes & (~bytes + 1));
  return static_cast<T*>(const_cast<void*>(untyped));
}

/// A transform iterator whose function can be given copies of the elements.
template <class I>
concept transforms_values =
    is_transform<I> &&
    takes_values<std::remove_reference_t<decltype(detail::declval<I>().function())>>;

/// A transform iterator whose function maps positions to results, and computes adjacent results
/// more cheaply together. The function's `give<N>(position, put)` calls `put(i, result)` for each
/// of `N` results.
template <class I>
concept gives_packs = is_transform<I> && requires(const I& it) {
  typename std::remove_cvref_t<decltype(it.function())>::is_pack_giver;
};

/// Returns the pack `{f(0), f(1), ...}`.
template <class T, int N, class F>
__device__ pack<T, N> pack_of(const F& f) {
  pack<T, N> made;
  DSTL_UNROLL
  for (int i = 0; i < N; ++i) {
    // Convert here, in device code, so that a host-only conversion is a compile error.
    if constexpr (std::is_class_v<T> && std::is_convertible_v<decltype(f(i)), T>) {
      const T converted = f(i);
      assign(made[i], converted);
    } else {
      assign(made[i], f(i));
    }
  }
  return made;
}

/// Loads the `N` elements at `it + offset`. Set `Aligned` only if `are_aligned` has returned true
/// for them.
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
    // The function may tell a copy from the original, so pass it the elements in memory.
    auto* first = detail::as_start_of_pack<N>(detail::address_of(it.base()) + offset);
    return pack_of<T, N>([&](int i) { return it.function()(first[i]); });
  } else {
    return pack_of<T, N>([&](int i) -> decltype(auto) { return it[offset + i]; });
  }
}

/// Calls `use(it)`. If the elements turn out to be better aligned than their type guarantees, `use`
/// gets an iterator that loads each element with one instruction instead.
template <class I, class Use>
__device__ void with_word_alignment(const I& it, Use use) {
  if constexpr (std::is_pointer_v<I> && in_rows<I> && alignof(value_of<I>) < sizeof(value_of<I>)) {
    if (are_aligned<1>(it, 1))
      return use(detail::tabulated([=](index i) { return load_pack<1, true>(it, i)[0]; }));
  }
  use(it);
}

/// Returns its argument, which must be aligned to a pack. In a loop, nvcc can lose track of the
/// alignment and split up a store, unless it sees the address rounded down.
template <class T>
__device__ T* rounded_to_pack(T* aligned) {
  return add_bytes(aligned,
                   -static_cast<index>(reinterpret_cast<std::uintptr_t>(aligned) % pack_bytes));
}

/// Stores `values` at `it + offset`. `Aligned` means the same as in `load_pack`.
template <bool Aligned, class I, class T, int N>
__device__ void store_pack(const I& it, index offset, pack<T, N> values) {
  if constexpr (in_rows<I>) {
    T* address = Aligned ? detail::address_of(it) + offset : detail::address_of(it + offset);
    if (Aligned || is_one_word<N>(it + offset)) {
      access_of<sizeof values> bits;
      memcpy(&bits, static_cast<const void*>(&values), sizeof bits);
      // nvcc would otherwise store the members one by one, and the memory system must read a whole
      // sector in order to change part of it.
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
    [[maybe_unused]] const race_of_stores<T> race{};
    DSTL_UNROLL
    for (int i = 0; i < N; ++i) assign(it[offset + i], values[i]);
  }
}

/// Stores a pack of tuples through a zip iterator, as one pack for each member.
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
