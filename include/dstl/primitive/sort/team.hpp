// The unstable sort for a warp or a block.
//
// It is a bitonic network in which every comparison puts the lesser element at the lower position.
// Positions past `n` therefore act as infinities, and their comparisons can be skipped. The range
// is divided into chunks that fit one warp's registers. Each complete warp makes the comparisons
// within a chunk in registers, and the whole team makes those between chunks in memory.
#pragma once

#include <concepts>

#include <dstl/primitive/map/team.hpp>
#include <dstl/simt/sorting_network.hpp>

namespace dstl::detail {

/// The network for one range. All the team's threads must call `run`.
template <any_team Team, class I, class Less, class Position>
class bitonic_sort {
  using element = value_of<I>;
  using warp = typename Team::warp;
  using keys = decltype(detail::keys_for<element, false>(detail::declval<Less>()));

 public:
  /// The number of keys in each thread's registers. They take up to 32 bytes. If the keys are too
  /// large, the number is 0 and every comparison is made in memory.
  static constexpr int count = keys_per_thread<keys> / 2;

  __device__ static void run(Position n, I data, Less& less) {
    const bool has_chunks = count > 0 && Team::size() >= warp::group;
    const Position chunk = has_chunks ? count * warp::group : 1;
    // Each round leaves sorted runs of length `sorted`. The first round only sorts the chunks.
    DSTL_NO_UNROLL
    for (Position sorted = chunk;; sorted *= 2) {
      DSTL_NO_UNROLL
      for (Position distance = sorted / 2; distance >= chunk; distance /= 2)
        compare_in_memory(n, data, distance, 2 * distance == sorted ? sorted - 1 : distance, less);
      if constexpr (count > 0) {
        if (has_chunks) finish_chunks(n, data, sorted == chunk, less);
      }
      if (sorted >= n) return;
    }
  }

 private:
  /// Runs one stage of the network in memory, and ends with a barrier. Each position `i` without
  /// the bit `distance` is compared with position `i ^ partner_bits`.
  __device__ static void compare_in_memory(Position n, I data, Position distance,
                                           Position partner_bits, Less& less) {
    constexpr int length = std::is_pointer_v<I> ? team_pack_length<I> : 1;
    const int step = length > 1 && distance >= length && are_aligned<length>(data, n) ? length : 1;
    DSTL_NO_UNROLL
    for (Position pair = Team::rank() * step;; pair += Team::size() * step) {
      const Position first = 2 * pair - (pair & (distance - 1));
      if (first >= n) break;
      if constexpr (length > 1) {
        if (const Position high = (first ^ partner_bits) & -length;
            step > 1 && high + length <= n) {
          compare_packs<length>(data + first, data + high, partner_bits != distance, less);
          continue;
        }
      }
      DSTL_NO_UNROLL
      for (Position low = first; low < first + step; ++low) {
        const Position high = low ^ partner_bits;
        if (high < n && less(data[high], data[low])) swap_elements(data + low, data + high);
      }
    }
    Team::sync();
  }

  /// Compares and swaps two aligned packs element by element. With `mirrors`, the second pack is
  /// taken in reverse.
  template <int Length>
  __device__ static void compare_packs(I low, I high, bool mirrors, Less& less) {
    auto lesser = load_pack<Length, true>(low, 0);
    auto greater = load_pack<Length, true>(high, 0);
    const auto order = [&](bool is_mirror) {
      DSTL_UNROLL
      for (int i = 0; i < Length; ++i) {
        element& partner = greater[is_mirror ? Length - 1 - i : i];
        detail::swap_if(static_cast<bool>(less(partner, lesser[i])), lesser[i], partner);
      }
    };
    mirrors ? order(true) : order(false);
    store_pack<true>(low, 0, lesser);
    store_pack<true>(high, 0, greater);
  }

  /// Shares the chunks among the team's complete warps, and ends with a barrier.
  __device__ static void finish_chunks(Position n, I data, bool are_unsorted, Less& less) {
    const int threads = Team::size() & -warp::group;
    DSTL_NO_UNROLL
    for (Position first = (Team::rank() - warp::rank()) * count;
         first < n && Team::rank() < threads; first += threads * count)
      finish_chunk(static_cast<int>(smaller(n - first, count * warp::group)), data + first,
                   are_unsorted, less);
    Team::sync();
  }

  /// Sorts one chunk in a warp's registers. Unless `is_unsorted` is true, the chunk is already
  /// bitonic and needs only the last merge.
  __device__ static void finish_chunk(int n, I data, bool is_unsorted, Less& less) {
    constexpr int length = static_cast<int>(smaller(count, team_pack_length<I>));
    const int member = warp::rank();
    const batch<coverage::partial, count / length, length> own{member * count, length,
                                                               n - member * count};
    auto items = own.load_widest(data);
    bitonic_keys<keys, count> part(detail::keys_for<element, false>(less));
    part.encode(own, items, member * count);
    if (is_unsorted) part.sort_own();
    DSTL_NO_UNROLL
    for (int run = is_unsorted ? 1 : warp::group / 2; run < warp::group; run *= 2) {
      if (is_unsorted && run * count >= n) break;
      part.merge(member, run, is_unsorted, [&](int bits, bool keeps_lesser, auto mirrors) {
        part.meet_lane(any_block::lane() ^ bits, keeps_lesser, mirrors, warp::group_mask());
      });
      if (run == 0) break;
    }
    DSTL_UNROLL
    for (int i = 0; i < count; ++i) assign(items[i], part.keys.decode(part.held[i]));
    if constexpr (std::is_pointer_v<I> && length * sizeof(element) == pack_bytes) {
      if (own.is_aligned_in(data))
        return own.template as<coverage::aligned>().store(rounded_to_pack(data), items);
    }
    own.store_widest(data, items);
  }
};

/// Sorts with a team, in its shared memory if the range fits and is longer than one chunk.
/// Positions have the type of `n`, because arithmetic on an `int` is faster.
template <any_team Team, std::signed_integral Position, class I, class Less>
__device__ void sort_elements(Team team, Position n, I data, Less less) {
  using element = value_of<I>;
  if (n < 2) return;
  if constexpr (cell_count<Team, element> > 0) {
    using in_cells = bitonic_sort<Team, element*, Less, int>;
    // NOLINTNEXTLINE(misc-redundant-expression): the range is empty for some element sizes.
    if (n > in_cells::count * warp_threads && n <= cell_count<Team, element>) {
      auto* cells = Team::template cells<element>();
      detail::map(team, n, cells, identity{}, data);
      in_cells::run(static_cast<int>(n), cells, less);
      return detail::map(team, n, data, identity{}, cells);
    }
  }
  bitonic_sort<Team, I, Less, Position>::run(n, data, less);
}

/// Returns the length up to which a selection sorts instead of partitioning.
template <any_team Team>
__device__ index few_to_sort(Team /*team*/) {
  return team_tuning::few_to_sort * Team::size();
}

}  // namespace dstl::detail
