// A scatter whose indices may repeat, even if an element takes several stores.
//
// Two threads that stored such elements at one position could leave a mixture of both. So each item
// first tries to claim its position, and only those that succeed are stored.
#pragma once

#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/scatter.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// Returns true for only one of the items that have the same index, and for none that has a
/// negative index. `taken` has a bit for each position.
template <class Indices>
struct claims_position : library_function {
  static constexpr std::size_t word_bits = 32;
  /// The bits of this many positions are interleaved, so that neighbours use different words.
  static constexpr std::size_t group = word_bits * word_bits;

  Indices indices;
  unsigned* taken;

  DSTL_FN bool operator()(index i) const {
    const index position = saturated(static_cast<value_of<Indices>>(indices[i]));
    if (position < 0) return false;
    const auto at = static_cast<std::size_t>(position);
    unsigned& word = taken[at / group * word_bits + at % word_bits];
    const unsigned bit = 1U << at / word_bits % word_bits;
    return (load_word(word) & bit) == 0 && (update_atomically(word, bit, bit_or<>{}) & bit) == 0;
  }
};

/// A reduction that returns the length of the shortest range that has every index.
struct past_every_index {
  using state = index;
  static constexpr reduction_hooks hooks{};
  DSTL_FN static state start() { return 0; }
  DSTL_FN static void add(state& most, index /*position*/, index at) {
    most = larger(most, at + 1);
  }
  DSTL_FN static state merge(state a, state b) { return larger(a, b); }
};

/// Writes to `items` the number of one item for each distinct index, and returns their count. The
/// indices are below `size`. If that is `unknown_length`, the host waits for the largest index.
template <runs_on_device Executor, class Indices>
auto one_for_each_index(Executor executor, extent auto n, Indices indices, index size,
                        index* items) {
  using claim = claims_position<Indices>;
  if (size == unknown_length) {
    const index count = known_size(executor, n);
    size = count > 0 ? detail::reduce(executor, count, past_every_index{}, indices) : 0;
  }
  const index words = divide_up(size, index{claim::group}) * index{claim::word_bits};
  const auto taken = scratch<unsigned>(executor, words);
  set_bytes(taken.data(), 0, words * size_of<unsigned>, executor.stream);
  return detail::compact(executor, n, positions(), items,
                         keep_if<claim>{{{}, indices, taken.data()}});
}

/// Whether `Executor` could leave a mixture of two `T`s at one position.
template <class Executor, class T>
concept may_mix = std::is_same_v<Executor, gpu_executor> && !std::is_scalar_v<T> && !number<T>;

/// Scatters the items that claim their positions, and skips those with negative indices.
template <class In, class Indices, class Out>
void scatter_claimed(gpu_executor gpu, extent auto n, In in, Indices indices, Out out, index size) {
  const auto items = scratch<index>(gpu, n);
  const device_size count =
      detail::one_for_each_index(gpu, as_device_size(n), indices, size, items.data());
  const auto kept = detail::read_only(items.data());
  detail::scatter_directly(gpu, count, permutation_iterator(in, kept),
                           permutation_iterator(indices, kept), out, size);
}

struct to_word : library_function {
  template <class T>
  DSTL_FN word_of<T> operator()(const T& element) const {
    return same_bits<word_of<T>>(element);
  }
};

/// Like `scatter_elements`, but if an index repeats, one of its elements is stored whole.
template <class In, class Indices, class Out>
void scatter_whole(gpu_executor gpu, extent auto n, In in, Indices indices, Out out, index size) {
  using element = value_of<Out>;
  if constexpr (std::is_pointer_v<Out> && std::is_same_v<value_of<In>, element> &&
                word_sized<element>) {
    if (reinterpret_cast<std::uintptr_t>(out) % sizeof(element) == 0)
      return detail::scatter_elements(gpu, n, detail::transformed(in, to_word{}), indices,
                                      reinterpret_cast<word_of<element>*>(out), size);
  }
  detail::scatter_claimed(gpu, n, in, indices, out, size);
}

}  // namespace dstl::detail
