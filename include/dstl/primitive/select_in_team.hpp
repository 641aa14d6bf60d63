// Finds the least elements of a range with one team, in one read.
//
// The team keeps candidates in shared memory. Whenever they get too many, it keeps the least, and
// takes the last of those as a threshold. Few of the later elements pass the threshold.
#pragma once

#include <dstl/primitive/select/candidates.hpp>
#include <dstl/primitive/select/word_search.hpp>
#include <dstl/primitive/sort/team.hpp>

namespace dstl::detail {

/// Selects with one team, in `Bytes` of shared memory. All of its threads must make each call.
template <any_team Team, class T, class Less, int Bytes>
class team_selection {
  using keys = candidate_keys<T, Less>;

 public:
  using key = typename keys::key;

 private:
  /// Candidates that are words can be thinned out without a sort.
  static constexpr bool has_words = selects_words<T, Less> && of_whole_warps<Team>;
  struct alignas(pack_bytes) plain_header {
    int size;
  };
  struct searching_header : plain_header {
    word_search<std::conditional_t<has_words, Team, warp_team<warp_threads>>, unsigned_of<8>,
                select_tuning::bins_for_candidates>
        search;
  };
  using header = std::conditional_t<has_words, searching_header, plain_header>;
  static constexpr int room = static_cast<int>((Bytes - size_of<header>) / size_of<key>);

 public:
  /// Returns whether the memory is enough to select `wanted` elements.
  DSTL_FN static constexpr bool fits(index wanted) {
    return room >= 2 * larger(wanted, Team::fixed_size);
  }

  __device__ team_selection(void* memory, int wanted, const Less& less)
      : shared_(static_cast<header*>(memory)),
        wanted_(wanted),
        less_(less),
        order_(keys(less).comparison()) {}

  /// Finds the `wanted` least of `n` elements, or all of them if there are fewer. `n` must not
  /// exceed `select_tuning::longest_read`. The team must pass a barrier before it calls this again.
  template <class In>
  __device__ void find(int n, const In& in) {
    using tile = selection_tile<Team, In>;
    size_ = 0;
    threshold_.present = false;
    if (Team::rank() == 0) shared_->size = 0;
    const int tiles = tile::count(n);
    unsigned pending = tile::all_items;
    bool is_first = true;
    DSTL_NO_UNROLL
    for (int turn = 0; turn < tiles; is_first = false) {
      tile own(n, in, from_both_ends(turn, tiles));
      if (turn + 1 < tiles) tile::prefetch(n, in, from_both_ends(turn + 1, tiles));
      pending &= own.present();
      unsigned offered = tile::all_items;
      // The least item of each thread is enough to give a first threshold.
      const bool is_sampled = is_first && wanted_ <= Team::size();
      if (is_first && !(is_sampled && has_words)) Team::sync();
      if (is_sampled) {
        const auto [least, item] = least_in(own);
        if constexpr (has_words) {
          set_threshold(bound_from(pending == 0 ? keys::padding() : least), in);
        } else {
          offered = 1U << item;
        }
      }
      if (threshold_.present) pending &= passing(own);
      const bool is_crowded =
          Team::any(append(own, in, offered, pending)) || (is_sampled && !has_words);
      // A crowded tile is loaded again from the cache, which frees registers for `keep_least`.
      if (!is_crowded) {
        ++turn;
        pending = tile::all_items;
      }
      if (is_crowded || turn == tiles) keep_least(in, !is_crowded);
    }
  }

  /// Returns the position of the element that `find` put at `rank`, or -1 if it found too few.
  [[nodiscard]] __device__ int position(int rank) const {
    return rank < size_ ? keys::position_in(cells()[rank]) : -1;
  }

  /// Returns shared memory for `wanted` elements, which is free after `find`.
  [[nodiscard]] __device__ T* spare() const { return reinterpret_cast<T*>(cells() + wanted_); }

 private:
  using order = decltype(detail::declval<keys>().comparison());

  [[nodiscard]] __device__ key* cells() const { return reinterpret_cast<key*>(shared_ + 1); }

  /// Returns the key and the number of a thread's least item. With NaNs, it may be another item.
  template <class Tile>
  __device__ pair<key, int> least_in(Tile& own) {
    slot<T> least = own[0];
    int item = 0;
    DSTL_UNROLL
    for (int i = 1; i < Tile::items; ++i) {
      if (!own.has(i) || !detail::surely_precedes(less_, own[i], least.value)) continue;
      least = own[i];
      item = i;
    }
    return {keys::encode(least.value, own.position(item)), item};
  }

  /// Given one key from each thread, returns a key that at least `wanted` of them do not exceed.
  /// Each warp picks its share of that number. The call includes a barrier.
  __device__ key bound_from(key own) const {
    constexpr int warps = Team::fixed_size / warp_threads;
    const int lane = any_block::lane();
    if constexpr (warps > 1) {
      // This deals the keys out, because one warp has all the good ones if the range is sorted.
      auto* dealt = reinterpret_cast<key*>(shared_->search.counters);
      dealt[Team::rank()] = own;
      Team::sync();
      own = dealt[lane * warps + any_block::warp()];
    }
    // The picks compare only the top of a key, and the lane breaks ties.
    const unsigned rough = static_cast<unsigned>(own >> 32U) / warp_threads * warp_threads + lane;
    unsigned left = rough;
    unsigned last = 0;
    for (int count = 0; count < wanted_; count += warps) {
      last = warp_least(left);
      if (last == left) left = ~0U;
    }
    const key picked = warp_greatest(rough <= last ? own : 0);
    if (warps > 1 && lane == 0) shared_->search.few[any_block::warp()] = picked;
    Team::sync();
    return warps > 1 ? warp_greatest(key{shared_->search.few[lane % warps]}) : picked;
  }

  template <class In>
  __device__ void set_threshold(const key& threshold, const In& in) {
    if (0 > keys::position_in(threshold)) return;  // It is padding.
    threshold_ = {threshold, true};
    assign(bound_.value, in[keys::position_in(threshold)]);
  }

  /// Returns a bit for each item that may pass the threshold.
  template <class Tile>
  __device__ unsigned passing(Tile& own) {
    unsigned bits = 0;
    DSTL_UNROLL
    for (int i = 0; i < Tile::items; ++i) {
      // A user's comparison must not see an item that does not exist.
      if (!trusted_order<Less> && !own.has(i)) continue;
      if (!detail::surely_precedes(less_, bound_.value, own[i])) bits |= 1U << i;
    }
    return bits;
  }

  /// Makes candidates of the `offered` items among the `pending` ones, if they pass the threshold.
  /// An item stays pending if there is no room for it. Returns whether the candidates are too many.
  template <class Tile, class In>
  __device__ bool append(const Tile& own, const In& in, unsigned offered, unsigned& pending) {
    const int limit = ::max(2 * wanted_, Team::size());
    int place = 0;
    // Few items pass, and registers cannot be indexed, so each is read again from the cache.
    DSTL_NO_UNROLL
    for (; (pending & offered) != 0; pending &= ~lowest_bit(pending & offered)) {
      const int at = own.position(__ffs(static_cast<int>(pending & offered)) - 1);
      const key candidate = keys::encode(in[at], at);
      if (threshold_.present && order_(threshold_.held.value, candidate)) continue;
      place = atomicAdd(&shared_->size, 1);
      if (place >= room) break;
      assign(cells()[place], candidate);
    }
    return place >= limit;
  }

  __device__ static unsigned lowest_bit(unsigned bits) { return bits & (0U - bits); }

  /// Drops the candidates that are not wanted, and updates the threshold. The last call sorts them.
  template <class In>
  __device__ void keep_least(const In& in, [[maybe_unused]] bool is_last) {
    if constexpr (std::is_same_v<Team, typename Team::warp>) Team::sync();
    size_ = ::min(shared_->size, room);
    if constexpr (has_words) {
      constexpr int few = static_cast<int>(smaller(Team::fixed_size, select_tuning::most_to_count));
      if (size_ > ::max(wanted_, few)) set_threshold(thin_out(), in);
      if (!is_last) return;
      if (size_ <= few) return sort_by_counting();
    }
    bitonic_sort<Team, key*, order, int>::run(size_, cells(), order_);
    if constexpr (!has_words) {
      if (size_ >= wanted_) set_threshold(cells()[wanted_ - 1], in);
      if (size_ > wanted_ && Team::rank() == 0) shared_->size = wanted_;
      size_ = ::min(size_, wanted_);
      Team::sync();
    }
  }

  /// Keeps the `wanted` least words, in any order, and returns the greatest of them.
  __device__ key thin_out() {
    const key last = shared_->search.find({cells(), size_}, wanted_ - 1);
    if (Team::rank() == 0) shared_->size = 0;
    DSTL_NO_UNROLL
    for (int i = Team::rank(); i - Team::rank() < size_; i += Team::size()) {
      const key own = i < size_ ? cells()[i] : keys::padding();
      Team::sync();
      if (own <= last) cells()[atomicAdd(&shared_->size, 1)] = own;
    }
    Team::sync();
    size_ = wanted_;
    return last;
  }

  __device__ void sort_by_counting() const {
    const bool has_one = Team::rank() < size_;
    const key own = has_one ? cells()[Team::rank()] : 0;
    int rank = 0;
    if (has_one) {
      for (int i = 0; i < size_; ++i) rank += cells()[i] < own ? 1 : 0;
    }
    Team::sync();
    if (has_one) cells()[rank] = own;
    Team::sync();
  }

  header* shared_;
  int wanted_;
  Less less_;
  order order_;
  int size_ = 0;
  maybe<key> threshold_;
  slot<T> bound_ = slot<T>::blank();  ///< The element of the threshold.
};

/// A team with shared memory of its own, in which it can select elements of this type.
template <class Team, class T>
concept selects_in_cells =
    any_team<Team> && Team::shared_bytes > 0 && size_of<T> <= select_tuning::widest_in_team;

/// Calls `deliver(rank, position, element)` for each of the `count` least elements, and returns
/// true. `deliver` may overwrite the input. If the team's shared memory is too small, the function
/// does nothing and returns false.
template <class Team, class In, class Less, class Deliver>
  requires selects_in_cells<Team, value_of<In>>
__device__ bool try_one_read(Team /*team*/, index n, In in, index count, Less less,
                             Deliver deliver) {
  using selection = team_selection<Team, value_of<In>, Less, Team::shared_bytes>;
  if (n > select_tuning::longest_read || !selection::fits(count)) return false;
  selection least(Team::template cells<char>(), static_cast<int>(count), less);
  least.find(static_cast<int>(n), in);
  // All reads must precede the writes.
  auto* elements = least.spare();
  for (int rank = Team::rank(); rank < smaller(count, n); rank += Team::size())
    assign(elements[rank], in[least.position(rank)]);
  Team::sync();
  for (int rank = Team::rank(); rank < count; rank += Team::size())
    deliver(rank, least.position(rank), elements[rank]);
  Team::sync();
  return true;
}

template <class In, class Less, class Deliver>
__global__ void __launch_bounds__(block_threads)
    select_in_block_kernel(index n, In in, index count, Less less, Deliver deliver) {
  detail::try_one_read(block_team<block_threads>{}, n, in, count, less, deliver);
}

/// From the host, one block takes a short range of short numbers.
template <class In, class Less, class Deliver>
  requires selects_words<value_of<In>, Less>
bool try_one_read(gpu_executor gpu, index n, In in, index count, Less less, Deliver deliver) {
  using team = block_team<block_threads>;
  static_assert(
      team_selection<team, value_of<In>, Less, team::shared_bytes>::fits(select_tuning::most_few));
  if (n > select_tuning::longest_for_one_block || count > select_tuning::most_few) return false;
  launch_kernel(select_in_block_kernel<In, Less, Deliver>, 1, gpu.stream, n, in, count, less,
                deliver);
  return true;
}

}  // namespace dstl::detail
