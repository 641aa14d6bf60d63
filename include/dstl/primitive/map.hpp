// The primitives that treat each position independently, in any order.
//
//   for_each_index(executor, n, f)       calls `f(i)` for each `i` in `[0, n)`
//   map(executor, n, out, f, in...)      `out[i] = f(in[i]...)`; `out` may equal an `in`
//   exchange(executor, n, a, b)          swaps `a[i]` with `b[i]`; the ranges must not overlap
//   copy_forward(executor, n, in, out)   copies as if in order, so `out` may start before `in`
#pragma once

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/primitive/map/serial.hpp>
#include <dstl/primitive/sizes.hpp>
#include <dstl/utility/functional.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/map/gpu.hpp>
#include <dstl/primitive/map/team.hpp>
#include <dstl/primitive/map/transpose.hpp>
#include <dstl/primitive/map/words.hpp>
#endif

namespace dstl::detail {

DSTL_EITHER_SIDE
template <class Executor, class In, class Out>
DSTL_FN void copy_elements(Executor executor, extent auto n, In in, Out out) {
  detail::map(executor, n, out, identity{}, detail::read_only(in));
}

/// Returns an iterator over the same memory whose elements are plain bytes.
template <class T,
          class Bytes = std::conditional_t<std::is_const_v<T>, const bytes_of<T>, bytes_of<T>>>
Bytes* as_bytes(T* it) {
  return reinterpret_cast<Bytes*>(it);
}
template <class T, std::size_t Rank, class Layout>
auto as_bytes(const layout_iterator<T, Rank, Layout, space::raw>& it) {
  auto* origin = detail::as_bytes(it.origin());
  return layout_iterator<std::remove_pointer_t<decltype(origin)>, Rank, Layout, space::raw>(
      origin, it.map(), it.position());
}
template <class T>
auto as_bytes(const constant_iterator<T>& it) {
  const T value = *it;
  return constant_iterator(same_bits<bytes_of<T>>(value));
}

/// Whether a copy from `In` to `Out` is better made as a copy of bytes.
template <class In, class Out>
concept copies_bytes =
    std::is_same_v<value_of<In>, value_of<Out>> && storable<value_of<In>> &&
    (!std::is_arithmetic_v<value_of<In>> || std::is_same_v<value_of<In>, long double>) &&
    requires(In in, Out out) { detail::as_bytes(in), detail::as_bytes(out); };

/// Copies `n` elements between ranges that do not overlap.
DSTL_EITHER_SIDE
template <class Executor, class In, class Out>
DSTL_FN void copy_apart(Executor executor, extent auto n, In in, Out out) {
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<Executor, gpu_executor> && copies_words<In, Out>) {
    detail::copy_words(executor, n, in, out);
  } else if constexpr (std::is_same_v<Executor, gpu_executor> && fills_words<In, Out>) {
    const index few = smaller(most_of(n), map_tuning::most_filled_whole);
    copy_elements(executor, detail::at_most(n, few), detail::as_bytes(in), detail::as_bytes(out));
    if (few < most_of(n)) detail::repeat_first_words(executor, n, few, out);
  } else
#endif
    // Copying bytes keeps the element type out of the kernel's name. nvcc does not allow some types
    // there.
    if constexpr (std::is_same_v<Executor, gpu_executor> && copies_bytes<In, Out>) {
      copy_elements(executor, n, detail::as_bytes(in), detail::as_bytes(out));
    } else {
      copy_elements(executor, n, in, out);
    }
}

template <class I, class Predicate, class T>
struct overwrite_match {
  I data;
  Predicate matches;
  T value;

  DSTL_FN void operator()(index i) {
    if (matches(data[i])) assign(data[i], value);
  }
};

/// Sets the matching elements to `value`. Memory that holds no match is read but not written.
DSTL_EITHER_SIDE
template <class Executor, class I, class Predicate, class T>
DSTL_FN void overwrite_if(Executor executor, extent auto n, I data, const Predicate& matches,
                          const T& value) {
  detail::for_each_index(executor, n, overwrite_match<I, Predicate, T>{data, matches, value});
}

/// Returns a copy of `n` elements in scratch memory.
template <allocating Executor, class In>
auto scratch_copy(Executor executor, extent auto n, In in) {
  auto copy = scratch<value_of<In>>(executor, n);
  copy_apart(executor, n, in, copy.data());
  return copy;
}

/// Limits a footprint of unknown length to the allocation that contains it.
inline void narrow_to_allocation(footprint& reached) {
  const auto [begin, bytes] = allocation_around(reached.inside);
  if (bytes > 0) reached = {begin, begin + bytes};
}

/// Returns how two ranges in the executor's memory overlap.
template <allocating Executor, class A, class B>
overlap overlap_in(Executor /*executor*/, const A& a, extent auto a_size, const B& b,
                   extent auto b_size) {
  return detail::overlap_of(
      a, most_of(a_size), b, most_of(b_size),
      Executor::memory_space == space::device ? narrow_to_allocation : nullptr);
}

template <allocating Executor, class In, class Out>
void copy_forward(Executor executor, extent auto n, In in, Out out) {
  if (overlap_in(executor, in, n, out, n) == overlap::other) {
    copy_apart(executor, n, detail::scratch_copy(executor, n, in).data(), out);
  } else {
    copy_apart(executor, n, in, out);
  }
}

}  // namespace dstl::detail
