// Sorts many segments at once on the GPU.
//
// A short segment is sorted by a group of threads with a sorting network in registers, and a block
// holds several groups. Longer segments are added to the work lists of the GPU's sort
// (sort/work.hpp), which treats each like one of its own bins.
#pragma once

#include <dstl/primitive/segments.hpp>
#include <dstl/primitive/sort/gpu.hpp>
#include <dstl/simt/sorting_network.hpp>

namespace dstl::detail {

/// The tuning constants of the segmented sort. Long segments follow `sort_tuning`.
struct segmented_sort_tuning {
  /// Four blocks leave each thread 64 registers, a quarter of which hold keys.
  static constexpr int blocks_per_sm = 4;
  /// A list may be far shorter than its bound, so only this many blocks start, and they loop.
  static constexpr int list_blocks = 4096;
};

/// Segments that lie in one array, at the given offsets.
template <class T, class Offsets>
struct array_segments {
  T* values;
  Offsets offsets;

  DSTL_FN friend segment<T*> segment_at(const array_segments& all, index s) {
    const auto begin = static_cast<index>(all.offsets[s]);
    return {all.values + begin, static_cast<index>(all.offsets[s + 1]) - begin};
  }
};

struct multiples {
  index step;
  DSTL_FN index operator[](index i) const { return i * step; }
};

struct every_segment {
  index count;

  [[nodiscard]] DSTL_FN index size() const { return count; }
  DSTL_FN index operator[](index i) const { return i; }
};

/// The numbers of the segments that a kernel has listed.
struct listed_segments {
  index* list;
  unsigned long long* count;

  [[nodiscard]] DSTL_FN index size() const { return static_cast<index>(*count); }
  DSTL_FN index operator[](index i) const { return list[i]; }
};

/// This function is not inlined, because its address calculations would be hoisted out of the
/// caller's loop and spill from the registers.
template <class Kernel, class Keys, class I>
__device__ DSTL_OUT_OF_LINE void sort_in_network(Keys keys, int members, I data, int size) {
  sorting_network<Keys, Kernel>(keys, members).sort(data, size);
}

/// Sorts each chosen segment with a group of `members` threads. It skips any segment that is too
/// long for a group.
template <class Chosen, class Segments, class Keys>
__global__ void __launch_bounds__(block_threads,
                                  resident_blocks(segmented_sort_tuning::blocks_per_sm))
    sort_short_kernel(Chosen chosen, int members, Segments segments, Keys keys) {
  const int member_bits = __ffs(members) - 1;
  const index groups = block_threads >> member_bits;
  const index count = chosen.size();
  for (index first = blockIdx.x * groups; first < count; first += gridDim.x * groups) {
    const index i = first + (threadIdx.x >> member_bits);
    const auto [data, size] = segment_at(segments, chosen[smaller(i, count - 1)]);
    const bool fits = i < count && size <= members * keys_per_thread<Keys>;
    sort_in_network<this_kernel<Chosen, Segments, Keys>>(keys, members, data,
                                                         fits ? static_cast<int>(size) : 0);
  }
}

template <class Chosen, class Segments, class Keys>
void sort_short(gpu_executor gpu, const Chosen& chosen, index most, int members,
                const Segments& segments, const Keys& keys) {
  const index blocks = smaller(
      divide_up(most, block_threads / members),
      std::is_same_v<Chosen, listed_segments> ? segmented_sort_tuning::list_blocks : largest_grid);
  if (blocks > 0)
    launch_kernel(sort_short_kernel<Chosen, Segments, Keys>, blocks, gpu.stream, chosen, members,
                  segments, keys);
}

/// Adds each segment to the list for the smallest group of threads that can hold it. A segment that
/// is too long for any group goes to the GPU's sort. A segment that one thread can hold is not
/// listed.
template <class Offsets, class Work>
struct list_by_size {
  static constexpr int lists = 4;
  Offsets offsets;
  index per_thread;
  Work work;
  listed_segments by_size[lists];

  DSTL_FN static constexpr int members(int list) {
    return largest_network >> 2 * (lists - 1 - list);
  }

  __device__ void operator()(index s) const {
    const auto begin = static_cast<index>(offsets[s]);
    const index size = static_cast<index>(offsets[s + 1]) - begin;
    if (size <= per_thread) return;
    DSTL_UNROLL
    for (int list = 0; list < lists; ++list) {
      if (size > members(list) * per_thread) continue;
      by_size[list].list[atomicAdd(by_size[list].count, 1)] = s;
      return;
    }
    work.add({begin, size, false, piece_kind::unsorted});
  }
};

/// Sorts `count` segments that lie within `n` elements. No segment is shorter than `shortest`.
template <bool Stable, class I, class Offsets, class Less>
void sort_within(gpu_executor gpu, index n, I data, index count, Offsets offsets, index shortest,
                 const Less& less) {
  using element = value_of<I>;
  const auto short_keys = network_keys_for<element, Stable>(less);
  constexpr index per_thread = keys_per_thread<std::remove_const_t<decltype(short_keys)>>;
  if constexpr (per_thread == 0) {
    detail::sort_by_position(gpu, n, data, less, [&](index* order, const auto& less_at) {
      detail::sort_within<Stable>(gpu, n, order, count, offsets, shortest, less_at);
    });
  } else {
    const auto keys = detail::lone_keys<element, Stable>(less);
    const as_array<typename decltype(keys)::key, I> array(gpu, n, data);
    sorter long_ones(gpu, n, keys, array.get());
    const auto& work = long_ones.empty_lists(smaller(count, n / (largest_network * per_thread)));
    using lister = list_by_size<Offsets, std::remove_cvref_t<decltype(work)>>;
    lister list{offsets, per_thread, work, {}};

    index most[lister::lists];
    index all = 0;
    for (int i = 0; i < lister::lists; ++i) {
      const index too_short = larger(1, lister::members(i) / 4) * per_thread;
      most[i] = shortest > lister::members(i) * per_thread ? 0 : smaller(count, n / too_short);
      all += most[i];
    }
    const auto listed = scratch<index>(gpu, all);
    const auto counts = scratch<unsigned long long>(gpu, lister::lists);
    set_bytes(counts.data(), 0, lister::lists * size_of<unsigned long long>, gpu.stream);
    for (index i = 0, used = 0; i < lister::lists; used += most[i++])
      list.by_size[i] = {listed.data() + used, counts.data() + i};
    for_each_index(gpu, count, list);

    const array_segments<element, Offsets> segments{reinterpret_cast<element*>(array.get()),
                                                    offsets};
    if (shortest <= per_thread)
      sort_short(gpu, every_segment{count}, count, 1, segments, short_keys);
    for (int i = 0; i < lister::lists; ++i)
      sort_short(gpu, list.by_size[i], most[i], lister::members(i), segments, short_keys);
    long_ones.sort_listed();
    array.write_back(n);
  }
}

template <bool Stable, ragged_segments Segments, class Less>
void sort_segments(gpu_executor gpu, index count, const Segments& segments, const Less& less) {
  if (count == 0 || segments.value_count() < 2) return;
  detail::sort_within<Stable>(gpu, segments.value_count(), detail::unwrap(segments.values()), count,
                              segments.offsets(), 0, less);
}

/// Sorts segments that all have the same `length`, if a network can hold one. Returns whether it
/// did.
template <bool Stable, class Segments, class Less>
bool sort_if_short([[maybe_unused]] gpu_executor gpu, [[maybe_unused]] index count,
                   [[maybe_unused]] index length, [[maybe_unused]] const Segments& segments,
                   const Less& less) {
  using element = value_of<decltype(segment_at(segments, 0).first)>;
  const auto keys = network_keys_for<element, Stable>(less);
  if constexpr (constexpr index each = keys_per_thread<std::remove_const_t<decltype(keys)>>;
                each > 0) {
    if (length <= each * largest_network) {
      sort_short(gpu, every_segment{count}, count,
                 power_of_two_for(divide_up(length, each), largest_network), segments, keys);
      return true;
    }
  }
  return false;
}

template <bool Stable, regular_segments Segments, class Less>
void sort_segments(gpu_executor gpu, index count, const Segments& segments, const Less& less) {
  using element = value_of<segment_iterator_of<Segments>>;
  const index length = segments.length();
  if (count == 0 || length < 2) return;
  if (detail::sort_if_short<Stable>(gpu, count, length, segments, less)) return;
  const auto sort_rows = [&](element* first, index rows) {
    detail::sort_within<Stable>(gpu, rows * length, first, rows, multiples{length}, length, less);
  };
  if (segments.is_one_array()) return sort_rows(segments.starts().address(), count);

  // The segments are copied half at a time, so that this copy and the sort's spare array together
  // are only as large as the input.
  const index half = larger(1, count / 2);
  const auto copy = scratch<element>(gpu, half * length);
  for (index first = 0; first < count; first += half) {
    const index rows = smaller(half, count - first);
    const auto elements = detail::end_to_end(segments + first, length);
    copy_apart(gpu, rows * length, elements, copy.data());
    sort_rows(copy.data(), rows);
    copy_apart(gpu, rows * length, copy.data(), elements);
  }
}

}  // namespace dstl::detail
