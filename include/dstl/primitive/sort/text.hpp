// Sorts strings on the GPU, mostly as numbers.
//
// The positions of the strings are sorted by the codes of text_code.hpp. Only strings with equal
// codes are then compared: a short run by one thread, and the long runs that are out of order by a
// second sort.
#pragma once

#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/sort/sorter.hpp>
#include <dstl/primitive/sort/text_code.hpp>

namespace dstl::detail {

/// The tuning constants of the sort of strings.
struct text_tuning {
  /// Up to this many strings, a warp compares each pair. That is no slower than a sort by one
  /// block, and far faster if long strings are equal.
  static constexpr index most_paired = 512;
  /// There is one splitter for this many strings.
  static constexpr index strings_per_splitter = 8;
  /// Each thread that ranks a sample compares it with this many others.
  static constexpr index rivals_per_thread = 64;
  /// One thread sorts a run of up to this many equal codes.
  static constexpr index longest_short_run = 8;
  /// Runs that are out of order are marked in a table with one word for this many strings. Runs
  /// that share a word are sorted together, which is harmless.
  static constexpr index strings_per_mark = 16;
};

template <class T, class Less>
concept sorts_as_text =
    std::is_same_v<T, string_view> && (is_own_order<Less, true, T> || is_own_order<Less, false, T>);

/// Compares two positions by the strings there.
template <class Texts>
struct compare_texts {
  Texts texts;
  int direction;  ///< 1 for ascending order, and -1 for descending.

  [[nodiscard]] DSTL_FN local_text at(index i) const {
    return detail::text_in<value_of<Texts>>(texts[i]);
  }
  DSTL_FN bool operator()(index a, index b) const { return at(a).compare(at(b)) * direction < 0; }
};

/// Adds to `ranks[i]` the number of strings that come before string `i`. A warp compares one pair.
template <class Texts, std::unsigned_integral Rank>
__global__ void __launch_bounds__(block_threads)
    rank_texts_kernel(device_size n, compare_texts<Texts> less, Rank* ranks) {
  const index pair = index{blockIdx.x} * (block_threads / warp_threads) + warp_id();
  const index earlier = pair % n.most;
  const index later = pair / n.most;
  if (earlier >= later || later >= n.settled()) return;
  const local_text a = less.at(earlier);
  const local_text b = less.at(later);
  int side = 0;
  for (std::size_t first = 0; side == 0 && a.size > first && b.size > first;
       first += std::size_t{8} * warp_threads) {
    const std::size_t at = first + std::size_t{8} * lane_id();
    const int own = a.size > at && b.size > at ? a.compare_at(b, at) : 0;
    if (const unsigned differ = __ballot_sync(all_lanes, own != 0); differ != 0)
      side = detail::shuffle(own, __ffs(static_cast<int>(differ)) - 1);
  }
  if (side == 0) side = a.compare_sizes(b);
  if (lane_id() == 0) atomicAdd(&ranks[side * less.direction > 0 ? earlier : later], 1);
}

/// Writes the digits of a random string from each of `sample.count` equal parts of the range.
template <class Texts>
struct draw_sample {
  compare_texts<Texts> less;
  device_size n;
  text_splitters sample;

  DSTL_FN void operator()(index i) const {
    const index place = i % sample.count.most;
    const auto depth = static_cast<int>(i / sample.count.most);
    if (place >= sample.count.settled()) return;
    const index length = n.settled() / sample.count.settled();
    sample.row(depth)[place] = text_digits::of(
        less.at(place * length + random_below(length, random_bits(0, place))), depth);
  }
};

/// Adds to each sample's rank the number of some others that come before it.
struct rank_sample {
  text_splitters sample;
  unsigned* ranks;

  DSTL_FN void operator()(index i) const {
    const index own = i % sample.count.most;
    const index first = i / sample.count.most * text_tuning::rivals_per_thread;
    const index count = sample.count.settled();
    if (own >= count) return;
    unsigned before = 0;
    for (index other = first; other < smaller(first + text_tuning::rivals_per_thread, count);
         ++other)
      before += sample.comes_before(other, own) ? 1 : 0;
    update_atomically(ranks[own], before, plus<>{});
  }
};

struct order_sample {
  text_splitters sample;
  const unsigned* ranks;
  text_splitters sorted;

  DSTL_FN void operator()(index i) const {
    const index place = i % sample.count.most;
    const auto depth = static_cast<int>(i / sample.count.most);
    if (sample.count.settled() > place) sorted.row(depth)[ranks[place]] = sample.row(depth)[place];
  }
};

template <class Texts>
struct store_code {
  compare_texts<Texts> less;
  text_splitters splitters;
  unsigned long long* codes;

  __device__ void operator()(index i) const { codes[i] = splitters.code_of(less.at(i)); }
};

/// The runs of equal codes whose strings may differ. As a selector, it keeps the marked runs.
struct tied_runs {
  const unsigned long long* codes;
  device_size n;
  unsigned* marks;
  index mark_count;

  /// Returns whether position `i` continues such a run.
  [[nodiscard]] DSTL_FN bool continues(index i) const {
    return i > 0 && codes[i] == codes[i - 1] && !text_splitters::is_complete(codes[i]);
  }
  [[nodiscard]] DSTL_FN unsigned& mark_of(index i) const {
    return marks[random_below(mark_count, random_bits(codes[i], 0))];
  }
  template <class In>
  DSTL_FN bool operator()(const In& /*positions*/, index i) const {
    return (continues(i) || (n.settled() > i + 1 && continues(i + 1))) && mark_of(i) != 0;
  }
};

/// Sorts a short run from its first position, and marks a long run that is out of order.
template <class Texts>
struct mend_runs {
  compare_texts<Texts> less;
  index* order;
  tied_runs runs;

  DSTL_FN void operator()(index i) const {
    constexpr index longest = text_tuning::longest_short_run;
    const index n = runs.n.settled();
    index first = i;
    while (i - first < longest && runs.continues(first)) --first;
    index end = i + 1;
    while (end - first <= longest && end < n && runs.continues(end)) ++end;
    if (end - first > longest) {
      if (first < i && less(order[i], order[i - 1]) && load_word(runs.mark_of(i)) == 0)
        update_atomically(runs.mark_of(i), 1U, replacement{});
    } else if (first == i) {
      for (index next = first + 1; next < end; ++next) {
        for (index at = next; at > first && less(order[at], order[at - 1]); --at)
          swap_elements(order + at, order + (at - 1));
      }
    }
  }
};

/// Sorts positions stably by comparing their strings.
template <class Texts>
void order_by_comparing(gpu_executor gpu, device_size n, const compare_texts<Texts>& less,
                        index* order) {
  auto* const stored = reinterpret_cast<aligned_bytes<index>*>(order);
  sorter(gpu, n.most, detail::keys_of<index, true>(less), stored).sort(n, 0, n.most);
}

/// Returns the code of each string.
template <class Texts>
auto find_codes(gpu_executor gpu, device_size n, const compare_texts<Texts>& less) {
  auto codes = scratch<unsigned long long>(gpu, n);
  const device_size count =
      at_most(n, smaller(n.most / text_tuning::strings_per_splitter, text_splitters::most));
  const index cells = count.most * text_digits::most;
  const auto digits = scratch<std::uint64_t>(gpu, 2 * cells);
  const text_splitters sample{digits.data(), count};
  const text_splitters splitters{digits.data() + cells, count};
  const auto ranks = scratch<unsigned>(gpu, count);
  set_bytes(ranks.data(), 0, count.most * size_of<unsigned>, gpu.stream);
  const auto each = [&](index threads, const auto& f) {
    detail::for_each_index(gpu, as_device_size(threads), f);
  };
  each(cells, draw_sample<Texts>{less, n, sample});
  each(count.most * divide_up(count.most, text_tuning::rivals_per_thread),
       rank_sample{sample, ranks.data()});
  each(cells, order_sample{sample, ranks.data(), splitters});
  detail::for_each_index(gpu, n, store_code<Texts>{less, splitters, codes.data()});
  return codes;
}

template <bool Ascending, class Texts>
void order_by_codes(gpu_executor gpu, extent auto length, const compare_texts<Texts>& less,
                    index* order) {
  const device_size n = as_device_size(length);
  size_cells cells;
  const auto codes = detail::find_codes(gpu, n, less);
  const auto keys = detail::keys_of<unsigned long long, true>(numeric_order<Ascending>{});
  sorter(gpu, n.most, keys, codes.data(), reinterpret_cast<aligned_bytes<index>*>(order))
      .sort(length, 0, n.most);

  const auto marks = scratch<unsigned>(gpu, n.most / text_tuning::strings_per_mark);
  set_bytes(marks.data(), 0, std::ssize(marks) * size_of<unsigned>, gpu.stream);
  const tied_runs runs{codes.data(), n, marks.data(), std::ssize(marks)};
  detail::for_each_index(gpu, n, mend_runs<Texts>{less, order, runs});
  const auto places = scratch<index>(gpu, n);
  const device_size ties = detail::compact(gpu, n, positions(), places.data(), runs);
  const permutation_iterator tied(order, detail::read_only(places.data()));
  auto* const together = reinterpret_cast<index*>(codes.data());
  copy_apart(gpu, ties, tied, together);
  detail::order_by_comparing(gpu, ties, less, together);
  copy_apart(gpu, ties, together, tied);
}

/// Sorts `order`, which holds 0 to `n - 1`, stably by the strings at those positions.
template <bool Ascending, class Texts>
void order_texts(gpu_executor gpu, extent auto length, Texts texts, index* order) {
  const device_size n = as_device_size(length);
  const compare_texts<Texts> less{texts, Ascending ? 1 : -1};
  if (n.most <= text_tuning::most_paired) {
    const auto ranks = scratch<unsigned>(gpu, n);
    set_bytes(ranks.data(), 0, n.most * size_of<unsigned>, gpu.stream);
    launch_kernel(rank_texts_kernel<Texts, unsigned>,
                  divide_up(n.most * n.most, block_threads / warp_threads), gpu.stream, n, less,
                  ranks.data());
    return copy_apart(gpu, n, positions(), permutation_iterator(order, ranks.data()));
  }
  try {
    detail::order_by_codes<Ascending>(gpu, length, less, order);
  } catch (const std::bad_alloc&) {
    detail::order_by_comparing(gpu, n, less, order);  // This needs less memory.
  }
}

}  // namespace dstl::detail
