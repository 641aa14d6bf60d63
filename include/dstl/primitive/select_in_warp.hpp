// Finds a few least elements in one read, for a team that has no shared memory.
//
// One warp keeps a sorted list of candidates in its registers. The last of them is a threshold,
// which few of the later elements pass.
#pragma once

#include <dstl/primitive/select/candidates.hpp>
#include <dstl/primitive/select/tile.hpp>

namespace dstl::detail {

/// The list of a `warp_team`, all of whose lanes must make each call. Each lane has `per_lane`
/// consecutive candidates.
template <any_team Warp, class T, class Less>
class warp_selection {
  using keys = candidate_keys<T, Less>;
  using key = typename keys::key;

 public:
  static constexpr int per_lane = sizeof(key) <= 8 ? 4 : 2;

  __device__ warp_selection(int wanted, const Less& less)
      : wanted_(wanted), order_(keys(less).comparison()) {}

  template <class In>
  __device__ void find(int n, const In& in) {
    using tile = selection_tile<Warp, In>;
    const int tiles = tile::count(n);
    DSTL_NO_UNROLL
    for (int turn = 0; turn < tiles; ++turn) {
      tile own(n, in, from_both_ends(turn, tiles));
      if (turn + 1 < tiles) tile::prefetch(n, in, from_both_ends(turn + 1, tiles));
      unsigned pending = 0;
      DSTL_UNROLL
      for (int i = 0; i < tile::items; ++i) {
        if (own.has(i) && passes(keys::encode(own[i], own.position(i)))) pending |= 1U << i;
      }
      for (; Warp::any(pending != 0); pending &= pending - 1) {
        const int at = pending == 0 ? 0 : own.position(__ffs(static_cast<int>(pending)) - 1);
        offer(keys::encode(in[at], at), pending != 0);
      }
    }
  }

  /// Returns the position of this lane's candidate number `i`, or -1 if `find` found too few.
  [[nodiscard]] __device__ int position(int i) {
    return rank_of(i) < size_ ? keys::position_in(held_[i].value) : -1;
  }
  __device__ static int rank_of(int i) { return Warp::rank() * per_lane + i; }

 private:
  __device__ bool passes(const key& candidate) {
    return size_ < wanted_ || order_(candidate, threshold_.value);
  }

  /// Inserts the candidates of the lanes that have one, for as long as they pass the threshold.
  __device__ void offer(const key& own, bool has_one) {
    while (const unsigned lanes = Warp::ballot(has_one && passes(own))) {
      const int next = __ffs(static_cast<int>(lanes)) - 1;
      has_one = has_one && Warp::rank() > next;
      insert(Warp::broadcast(own, next));
    }
  }

  /// All lanes agree on one rank, so even an inconsistent comparison cannot repeat a candidate.
  __device__ void insert(const key& candidate) {
    int before = 0;
    DSTL_UNROLL
    for (int i = 0; i < per_lane; ++i)
      before += rank_of(i) < size_ && order_(held_[i].value, candidate) ? 1 : 0;
    plus<int> add;
    const int rank = Warp::reduce(before, add);
    const slot<key> of_previous_lane = Warp::previous(held_[per_lane - 1].value);
    slot<key> last = of_previous_lane;
    DSTL_UNROLL
    for (int i = per_lane - 1; i >= 0; --i) {
      if (rank_of(i) > rank) held_[i] = i > 0 ? held_[i - 1] : of_previous_lane;
      if (rank_of(i) == rank) held_[i] = candidate;
      if (rank_of(i) == wanted_ - 1) last = held_[i];
    }
    threshold_ = Warp::broadcast(last.value, (wanted_ - 1) / per_lane);
    size_ = ::min(size_ + 1, wanted_);
  }

  int wanted_;
  decltype(detail::declval<keys>().comparison()) order_;
  int size_ = 0;
  slot<key> threshold_ = slot<key>::blank();
  pack<slot<key>, per_lane> held_ = slot<pack<slot<key>, per_lane>>::blank().value;
};

/// Does the work of `try_one_read` in select_in_team.hpp. In a block, only the first warp works.
template <any_team Team, class In, class Less, class Deliver>
  requires(Team::shared_bytes == 0 && size_of<value_of<In>> <= select_tuning::widest_in_team)
__device__ bool try_one_read(Team /*team*/, index n, In in, index count, Less less,
                             Deliver deliver) {
  using selection = warp_selection<typename Team::warp, value_of<In>, Less>;
  const int lanes = ::min(Team::size(), warp_threads);
  if (n > select_tuning::longest_read || count > lanes * selection::per_lane) return false;
  if (Team::rank() < lanes) {
    selection least(static_cast<int>(count), less);
    least.find(static_cast<int>(n), in);
    // All reads must precede the writes.
    auto elements = slot<pack<value_of<In>, selection::per_lane>>::blank().value;
    DSTL_UNROLL
    for (int i = 0; i < selection::per_lane; ++i) {
      if (least.position(i) >= 0) assign(elements[i], in[least.position(i)]);
    }
    Team::warp::sync();
    DSTL_UNROLL
    for (int i = 0; i < selection::per_lane; ++i) {
      if (selection::rank_of(i) < count)
        deliver(selection::rank_of(i), least.position(i), elements[i]);
    }
  }
  Team::sync();
  return true;
}

}  // namespace dstl::detail
