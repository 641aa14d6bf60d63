// Regroups items whose keys are the indices of an array, and applies each part to the array through
// a window in shared memory.
#pragma once

#include <dstl/primitive/regroup.hpp>

namespace dstl::detail {

/// Maps an index to the stretch of `1 << bits` elements that holds it.
struct stretch_of : library_function {
  int bits;

  DSTL_FN unsigned operator()(std::size_t position) const {
    return static_cast<unsigned>(position >> bits);
  }
};

/// The windows of an array of `size` elements, in which each element takes a `Cell`.
template <class Cell>
struct array_windows {
  index size;
  int bits;

  explicit array_windows(index length)
      : size(length), bits(regroup_tuning::window_bits(size_of<Cell>)) {}

  [[nodiscard]] DSTL_FN int length() const { return 1 << bits; }
  /// Returns the most items in a piece. A longer piece spends less time on its window for each
  /// item, but there must be enough pieces to keep all blocks busy.
  [[nodiscard]] index longest(index n) const {
    constexpr index pieces_per_sm = 12;
    return size > n / 2 ? 2 * length()
                        : larger(length(), n / (pieces_per_sm * current_card().multiprocessors));
  }

  /// Considers splitting the items by window. A place has `1 << place_bits` elements.
  template <class Key, class Value, class Indices, class Values>
  void consider(regrouped<Key, Value>& items, const Indices& indices, const Values& values,
                int place_bits = std::bit_width(regroup_tuning::place_bytes / sizeof(Cell)) -
                                 1) const {
    if (size > index{UINT32_MAX} + 1) return;
    items.consider(indices, values, stretch_of{{}, bits},
                   detail::transformed(indices, stretch_of{{}, place_bits}),
                   {divide_up(size, length())});
  }

  __device__ static Cell* cells() { return static_cast<Cell*>(dynamic_shared_storage()); }
  [[nodiscard]] __device__ int cell_of(std::size_t position) const {
    return static_cast<int>(position) & (length() - 1);
  }
};

/// The number of items that a thread loads at a time.
template <class Value>
inline constexpr int window_items = sizeof(Value) <= 4 ? 8 : 4;

/// Stores a piece's values. A bit for each cell says whether any went there.
template <class T>
struct store_through_window {
  array_windows<T> windows;
  T* out;

  [[nodiscard]] index shared_bytes() const {
    return windows.length() * size_of<T> + windows.length() / 8;
  }

  __device__ void operator()(const piece_of_part<unsigned, T>& piece) const {
    T* const cells = windows.cells();
    auto* const filled = reinterpret_cast<unsigned*>(cells + windows.length());
    for (int i = thread_id(); i < windows.length() / warp_threads; i += regroup_tuning::threads)
      filled[i] = 0;
    __syncthreads();
    [[maybe_unused]] const race_of_stores<T> race{};
    piece.template for_each<window_items<T>>([&](unsigned position, const T& value) {
      const int cell = windows.cell_of(position);
      assign(cells[cell], value);
      atomicOr(&filled[cell / warp_threads], 1U << cell % warp_threads);
    });
    __syncthreads();
    T* const to = out + (index{piece.part} << windows.bits);
    for (int i = thread_id(); i < windows.length(); i += regroup_tuning::threads) {
      if ((filled[i / warp_threads] >> lane_id() & 1U) != 0) assign(to[i], cells[i]);
    }
  }
};

/// Returns the value that `Op` leaves any `T` unchanged with.
template <class Op, class T>
  requires has_atomic_instruction<Op, T>
T identity_of() {
  if constexpr (floating<T>) {
    return detail::convert<T>(-0.0F);
  } else if constexpr (is_function<Op, minimum, T>) {
    return std::numeric_limits<T>::max();
  } else if constexpr (is_function<Op, maximum, T>) {
    return std::numeric_limits<T>::lowest();
  } else {
    return static_cast<T>(is_function<Op, bit_and, T> ? -1 : 0);
  }
}

/// Combines a piece's values in the window, and then the window with `out`. Items that have no
/// values count as 1, and an index at or past `out_size` is ignored.
template <class T, class Op, class Out>
struct reduce_through_window {
  array_windows<T> windows;
  Out out;
  index out_size;
  Op op;
  T identity = identity_of<Op, T>();

  [[nodiscard]] index shared_bytes() const { return windows.length() * size_of<T>; }

  template <class Key, class Value>
  __device__ void operator()(const piece_of_part<Key, Value>& piece) const {
    T* const cells = windows.cells();
    for (int i = thread_id(); i < windows.length(); i += regroup_tuning::threads)
      cells[i] = identity;
    __syncthreads();
    piece.template for_each<window_items<Value>>(
        [&](Key position, [[maybe_unused]] const Value& value) {
          if constexpr (std::is_same_v<Value, no_values>) {
            detail::update_atomically(cells[windows.cell_of(position)], T{1}, op);
          } else {
            detail::update_atomically(cells[windows.cell_of(position)], value, op);
          }
        });
    __syncthreads();
    const index first = index{piece.part} << windows.bits;
    for (int i = thread_id(); i < smaller(windows.length(), out_size - first);
         i += regroup_tuning::threads) {
      if (same_bits<word_of<T>>(cells[i]) != same_bits<word_of<T>>(identity))
        detail::update_atomically(out[first + i], detail::convert<value_of<Out>>(cells[i]), op);
    }
  }
};

/// Applies the parts of `items`, if they were split, with one of the two structs above.
template <class Key, class Value, class Finish>
void finish_windows(const regrouped<Key, Value>& items, const Finish& finish) {
  if (items.may_have_moved())
    items.finish(finish.windows.longest(items.moved().most), finish.shared_bytes(), finish);
}

}  // namespace dstl::detail
