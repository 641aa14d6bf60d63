// A stable sort of sparse entries, by row and then column.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/sort.hpp>
#include <dstl/runtime/threads.hpp>

namespace dstl::detail {

template <class Executor, class Index, class T>
void sort_entries(Executor executor, index n, Index* rows, Index* columns, T* values) {
  constexpr by_key<numeric_order<true>> by_index{};
  stable_sort_elements(executor, n, zip_iterator(columns, zip_iterator(rows, values)), by_index);
  stable_sort_elements(executor, n, zip_iterator(rows, zip_iterator(columns, values)), by_index);
}

inline constexpr int entry_digit_bits = 11;

/// Moves entries in order of one digit of their `Member`, and gives where each digit's end.
template <std::size_t Member, class Entries>
auto spread_by_digit(index n, Entries from, Entries to, int shift) {
  std::array<index, 1 << entry_digit_bits> places{};
  const auto* keys = dstl::get<Member>(from.bases());
  const auto digit = [&](index i) {
    return (static_cast<std::uint64_t>(keys[i]) >> shift) % places.size();
  };
  for (index i = 0; i < n; ++i) ++places[digit(i)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), index{0});
  for (index i = 0; i < n; ++i) to[places[digit(i)]++] = from[i];
  return places;
}

template <class Index>
int bits_of_largest(index n, const Index* indices) {
  return static_cast<int>(
      std::bit_width(static_cast<std::uint64_t>(*std::max_element(indices, indices + n))));
}

/// On the CPU, a radix sort. The rows' leading bits cut it into bins that fit a core's cache.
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
  const auto ends = spread_by_digit<0>(n, home, spare, row_bits);

  std::atomic<int> next = 0;
  auto sort_bins = [&] {
    for (int bin = next++; bin < 1 << bin_bits; bin = next++) {
      const index first = bin == 0 ? 0 : ends[bin - 1];
      const index size = ends[bin] - first;
      auto from = spare + first;
      auto to = home + first;
      const Index* in_bin = spare_columns.data() + first;
      const int column_bits =
          std::is_sorted(in_bin, in_bin + size) ? 0 : bits_of_largest(size, in_bin);
      for (int shift = 0; shift < column_bits; shift += entry_digit_bits, std::swap(from, to))
        spread_by_digit<1>(size, from, to, shift);
      for (int shift = 0; shift < row_bits; shift += entry_digit_bits, std::swap(from, to))
        spread_by_digit<0>(size, from, to, shift);
      if (dstl::get<0>(from.bases()) != rows + first)
        copy_forward(thread_executor{}, size, from, to);
    }
  };
  helper_thread helpers[most_helpers];
  for (int i = 0; i < std::min(helper_count(), (1 << bin_bits) / 8); ++i)
    helpers[i].start(sort_bins);
  sort_bins();
}

}  // namespace dstl::detail
