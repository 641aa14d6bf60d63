// How a team reads the range that it selects from.
#pragma once

#include <dstl/primitive/select/tuning.hpp>
#include <dstl/primitive/team_packs.hpp>

namespace dstl::detail {

/// Returns the tile to take in this turn. Alternating between the ends of the range gives a good
/// threshold early, if the range is sorted in either order.
__device__ inline int from_both_ends(int turn, int tiles) {
  return turn % 2 == 0 ? turn >> 1 : tiles - 1 - (turn >> 1);
}

/// One thread's items in a tile of a range, which has at most `select_tuning::longest_read`
/// elements.
template <any_team Team, class In>
class selection_tile {
  using element = value_of<In>;
  using packed = std::conditional_t<is_strided_line<In>, element*, In>;

 public:
  static constexpr int items = select_tuning::items_in_team<element>(Team::fixed_size);
  static constexpr unsigned all_items = ~0U >> (32 - items);

  /// Returns the number of tiles in a range of `n` elements.
  __device__ static int count(int n) { return (n + size() - 1) / size(); }

  /// Starts to bring a tile into the L2 cache, if the team's own loads cannot keep the memory busy.
  __device__ static void prefetch(int n, const In& in, int tile) {
    constexpr bool is_wanted = sizeof(element) < 4 || Team::fixed_size == 0;
    const int at = tile * size() + Team::rank() * (line_bytes / static_cast<int>(sizeof(element)));
    if constexpr (std::is_pointer_v<In> || is_strided_line<In>) {
      if (is_wanted && at < ::min(n, (tile + 1) * size()))
        prefetch_to_l2(__builtin_addressof(in[at]));
    }
  }

  __device__ selection_tile(int n, const In& in, int tile)
      : first_(tile * size() + Team::rank() * length) {
    if (position(items - 1) >= n) {
      DSTL_UNROLL
      for (int i = 0; i < items; ++i) {
        if (position(i) >= n) present_ &= ~(1U << i);
      }
    }
    if constexpr (is_strided_line<In>) {
      if (detail::has_unit_stride(in) && load_packs(n, in.address())) return;
    } else if constexpr (length > 1) {
      if (load_packs(n, in)) return;
    }
    loaded_ = batch_within<packs, length>(first_, step(), n).load(in);
  }

  /// Returns a bit for each item that exists.
  [[nodiscard]] __device__ unsigned present() const { return present_; }
  [[nodiscard]] __device__ bool has(int i) const { return (present_ >> i & 1U) != 0; }
  [[nodiscard]] __device__ int position(unsigned i) const {
    return first_ + static_cast<int>(i / length * step() + i % length);
  }
  __device__ element& operator[](int i) { return loaded_[i]; }

 private:
  static constexpr int length =
      is_flat<packed> ? static_cast<int>(smaller(items, pack_length<packed>)) : 1;
  static constexpr int packs = items / length;

  __device__ static int size() { return items * Team::size(); }
  __device__ static int step() { return length * Team::size(); }

  /// Loads each pack with one instruction, unless one of them is misaligned or incomplete.
  template <class I>
  __device__ bool load_packs(int n, const I& in) {
    if (!are_aligned<length>(in, n) || (present_ != all_items && n % length != 0)) return false;
    loaded_ = slot<decltype(loaded_)>::blank().value;
    DSTL_UNROLL
    for (int i = 0; i < packs; ++i) {
      if (has(i * length)) loaded_.packs[i] = load_pack<length, true>(in + first_, i * step());
    }
    return true;
  }

  int first_;
  unsigned present_ = all_items;
  thread_items<element, packs, length> loaded_;
};

}  // namespace dstl::detail
