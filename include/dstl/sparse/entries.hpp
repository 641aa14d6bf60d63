// The three arrays that store a sparse matrix's entries, and the functions that build them.
#pragma once

#include <limits>

#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/container/tensor.hpp>
#include <dstl/container/vector.hpp>
#include <dstl/iterator/views.hpp>
#include <dstl/sparse/sort_entries.hpp>
#include <dstl/sparse/tally.hpp>

namespace dstl::detail {

/// A vector of `T` in the same kind of memory that `Allocator` allocates.
template <class Allocator, class T>
using vector_like = vector<T, typename std::allocator_traits<Allocator>::template rebind_alloc<T>>;

/// Returns the executor for a matrix that uses `Allocator`. `Device` is the `device_executor` of
/// the compiler in use.
template <class Allocator, class Device>
auto executor_for() {
  if constexpr (is_device_allocator_v<Allocator>) {
    require_kernels<Allocator>();
    return Device{};
  } else {
    return host_executor{};
  }
}

/// Waits for the executor's work if it runs on the device.
template <class Executor>
void finish_on([[maybe_unused]] Executor executor) {
  if constexpr (Executor::memory_space == space::device) wait(executor.stream);
}

template <class Index>
void require_fits(std::size_t count) {
  if (count > static_cast<std::size_t>(std::numeric_limits<Index>::max())) {
    fail<std::length_error>("dstl: a count of %lld does not fit an index of %lld bits",
                            static_cast<index>(count), size_of<Index> * 8);
  }
}

/// The algorithm that checks that every index along one axis is in `[0, extent)`.
struct check_axis : extension<signature<takes::input, takes::value, takes::value>> {
  DSTL_BODY static void run(auto executor, sequence auto& indices, index extent, index axis) {
    require_indices(executor, indices.size(), indices.begin(), 0, extent, axis);
  }
};

/// The arrays of a sparse matrix. In COO, `rows` holds each entry's row index. In CSR, it holds
/// each row's offset, followed by the number of entries.
template <class T, class Index, class Allocator>
struct entry_arrays {
  vector_like<Allocator, Index> rows;
  vector_like<Allocator, Index> columns;
  vector<T, Allocator> values;

  [[nodiscard]] index size() const { return std::ssize(values); }
};

/// Returns how many elements of a sorted array are less than a value, or less than or equal to it
/// if `Inclusive` is true.
template <bool Inclusive, class Index>
struct count_below {
  const Index* sorted;
  index n;

  DSTL_FN index operator()(index value) const {
    return detail::bisect(index{0}, n,
                          [&](index i) { return sorted[i] < value + (Inclusive ? 1 : 0); });
  }
};

/// Converts sorted COO row indices to CSR row offsets.
template <class Executor, class Indices>
Indices offsets_from_rows(Executor executor, index row_count, const Indices& rows) {
  Indices offsets(static_cast<std::size_t>(row_count) + 1, no_init);
  detail::map(executor, row_count + 1, offsets.data(),
              count_below<false, typename Indices::value_type>{rows.data(), std::ssize(rows)},
              positions());
  finish_on(executor);
  return offsets;
}

/// Converts CSR row offsets to COO row indices.
template <class Executor, class Indices>
Indices rows_from_offsets(Executor executor, index entries, const Indices& offsets) {
  Indices rows(static_cast<std::size_t>(entries), no_init);
  if (entries == 0) return rows;
  detail::map(
      executor, entries, rows.data(),
      count_below<true, typename Indices::value_type>{offsets.data() + 1, std::ssize(offsets) - 1},
      positions());
  finish_on(executor);
  return rows;
}

template <class T>
struct start_tally {
  DSTL_FN tally<T> operator()(const T& value) const { return {value}; }
};

/// Stores a tally's sum in `sums[i]`, and returns true if the sum overflowed.
template <class T>
struct store_tally {
  T* sums;

  DSTL_FN bool operator()(index i, const tally<T>& total) const {
    assign(sums[i], total.sum);
    return total.overflows != 0;
  }
};

/// Sorts entries by row and then column, and sums entries that have the same row and column. Throws
/// `sum_overflow` if a sum does not fit in a `T`.
template <class Executor, class T, class Index, class Allocator>
void sort_and_sum(Executor executor, entry_arrays<T, Index, Allocator>& entries) {
  const index n = entries.size();
  auto& [rows, columns, values] = entries;
  const zip_iterator keys(rows.data(), columns.data());
  if (find_adjacent(executor, n, negated<less<>>{}, keys) == n) return;
  detail::sort_entries(executor, n, rows.data(), columns.data(), values.data());

  const auto distinct =
      static_cast<std::size_t>(count_kept(executor, n, keys, keep_run_starts<equal_to<>>{}));
  if (distinct == entries.values.size()) return;
  entry_arrays<T, Index, Allocator> summed{
      {distinct, no_init}, {distinct, no_init}, {distinct, no_init}};
  vector_like<Allocator, tally<T>> totals(distinct, no_init);
  dstl::reduce_by_key(views::zip(rows, columns), views::transform(values, start_tally<T>{}),
                      views::zip(summed.rows, summed.columns), totals);
  const index bad = find_first(executor, std::ssize(totals), store_tally<T>{summed.values.data()},
                               positions(), totals.data());
  if (bad < std::ssize(totals))
    throw sum_overflow(static_cast<Index>(summed.rows[bad]),
                       static_cast<Index>(summed.columns[bad]));
  entries = std::move(summed);
}

/// Selects the elements of a dense matrix that become entries: those that are not zero, or all if
/// `keeps_zeros` is true.
template <class Elements>
struct keep_nonzero {
  Elements elements;
  bool keeps_zeros;

  template <class In>
  DSTL_FN bool operator()(const In& /*in*/, index i) const {
    return keeps_zeros || not_equal_to<>{}(elements[i], value_of<Elements>());
  }
};

/// Stores the dense element at row-major `position` as the sparse entry numbered `entry`.
template <class Elements, class T, class Index>
struct write_entry {
  Elements elements;
  divisor width;
  Index* rows;
  Index* columns;
  T* values;

  DSTL_FN void operator()(index entry, index position) const {
    const division place = width.divide(position);
    assign(rows[entry], place.quotient);
    assign(columns[entry], place.remainder);
    assign(values[entry], elements[position]);
  }
};

/// Returns the COO entries of a dense matrix, which must be in the executor's memory.
template <class T, class Index, class Allocator, class Executor, class Dense>
entry_arrays<T, Index, Allocator> entries_of_dense(Executor executor, const Dense& m,
                                                   bool keeps_zeros) {
  auto elements = detail::unwrap(m.begin());
  const keep_nonzero<decltype(elements)> keep{elements, keeps_zeros};
  const auto n = static_cast<std::size_t>(count_kept(executor, std::ssize(m), positions(), keep));
  require_fits<Index>(n);
  entry_arrays<T, Index, Allocator> entries{{n, no_init}, {n, no_init}, {n, no_init}};
  const write_entry<decltype(elements), T, Index> write{elements, divisor(m.extents()[1]),
                                                        entries.rows.data(), entries.columns.data(),
                                                        entries.values.data()};
  detail::compact(executor, std::ssize(m), positions(), sink_of<index>(write), keep);
  return entries;
}

template <class Index>
struct dense_position {
  index width;

  DSTL_FN index operator()(Index row, Index column) const { return row * width + column; }
};

}  // namespace dstl::detail
