// Sorts sparse entries stably, by row and then by column.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <span>
#include <vector>

#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/sort.hpp>
#include <dstl/runtime/threads.hpp>

namespace dstl::detail {

/// The general version: a stable sort by column, followed by a stable sort by row.
template <class Executor, class Index, class T>
void sort_entries(Executor executor, index n, Index* rows, Index* columns, T* values) {
  constexpr by_key<numeric_order<true>> by_index{};
  sort_as<true>(executor, n, zip_iterator(columns, zip_iterator(rows, values)), by_index);
  sort_as<true>(executor, n, zip_iterator(rows, zip_iterator(columns, values)), by_index);
}

/// The number of bits that each pass of the CPU's radix sort handles.
inline constexpr int entry_digit_bits = 11;

/// Calls `f(i)` for each `i` in `[0, count)`, using up to `threads` threads. `f` must not throw.
template <class F>
void share_out(int count, int threads, const F& f) {
  std::atomic<int> next = 0;
  auto work = [&] {
    for (int i = next++; i < count; i = next++) f(i);
  };
  helper_thread helpers[most_helpers];
  for (int i = 0; i + 1 < threads; ++i) helpers[i].start(work);
  work();
}

/// One thread's counter for each digit value, which holds first a count and then an output
/// position.
using digit_places = std::array<index, 1 << entry_digit_bits>;

/// Performs one radix sort pass, ordering entries by the digit at bit `shift` of array `Member` (0
/// for rows, 1 for columns). One thread runs for each element of `places`, and takes an equal share
/// of the entries. Afterwards, `places.back()` holds the end position of each digit's entries.
template <std::size_t Member, class Entries>
void spread_by_digit(index n, Entries from, Entries to, int shift, std::span<digit_places> places) {
  const auto* keys = dstl::get<Member>(from.bases());
  const auto threads = static_cast<int>(places.size());
  const auto for_each_entry = [&](auto use) {
    share_out(threads, threads, [&](int t) {
      index* own = places[t].data();
      for (index i = n * t / threads, end = n * (t + 1) / threads; i < end; ++i)
        use(i, own[(static_cast<std::uint64_t>(keys[i]) >> shift) % (1U << entry_digit_bits)]);
    });
  };
  for (digit_places& own : places) own.fill(0);
  for_each_entry([](index /*i*/, index& count) { ++count; });
  index start = 0;
  for (int digit = 0; digit < 1 << entry_digit_bits; ++digit) {
    for (digit_places& own : places) start += std::exchange(own[digit], start);
  }
  for_each_entry([=](index i, index& place) { to[place++] = from[i]; });
}

template <class Index>
int bits_of_largest(index n, const Index* indices) {
  return static_cast<int>(
      std::bit_width(static_cast<std::uint64_t>(*std::max_element(indices, indices + n))));
}

/// The CPU version, a radix sort. The leading bits of the row indices first split the entries into
/// bins that fit in a core's cache, and then each bin is sorted separately.
template <space Space, class Index, class T>
void sort_entries(cpu_executor<Space> cpu, index n, Index* rows, Index* columns, T* values) {
  const auto spare_rows = scratch<Index>(cpu, n);
  const auto spare_columns = scratch<Index>(cpu, n);
  const auto spare_values = scratch<T>(cpu, n);
  const zip_iterator home(rows, columns, values);
  const zip_iterator spare(spare_rows.data(), spare_columns.data(), spare_values.data());
  const int bin_bits =
      std::min<int>(std::bit_width(static_cast<std::size_t>(n) / 32768), entry_digit_bits);
  const int row_bits = std::max(bits_of_largest(n, rows) - bin_bits, 0);
  const int threads = 1 + std::min(helper_count(), (1 << bin_bits) / 8);
  std::vector<digit_places> of_threads(static_cast<std::size_t>(threads));
  spread_by_digit<0>(n, home, spare, row_bits, of_threads);

  const digit_places& ends = of_threads.back();
  share_out(1 << bin_bits, threads, [&](int bin) {
    const index first = bin == 0 ? 0 : ends[bin - 1];
    const index size = ends[bin] - first;
    auto from = spare + first;
    auto to = home + first;
    const Index* in_bin = spare_columns.data() + first;
    const int column_bits =
        std::is_sorted(in_bin, in_bin + size) ? 0 : bits_of_largest(size, in_bin);
    digit_places places[1];
    for (int shift = 0; shift < column_bits; shift += entry_digit_bits, std::swap(from, to))
      spread_by_digit<1>(size, from, to, shift, places);
    for (int shift = 0; shift < row_bits; shift += entry_digit_bits, std::swap(from, to))
      spread_by_digit<0>(size, from, to, shift, places);
    if (dstl::get<0>(from.bases()) != rows + first) copy_forward(thread_executor{}, size, from, to);
  });
}

}  // namespace dstl::detail
