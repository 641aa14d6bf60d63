// Finds the least elements of a range with one team, in one read.
//
// The team keeps candidates in shared memory. Whenever they get too many, it sorts them, keeps the
// least, and takes the last of those as a threshold. Few of the later elements pass the threshold.
#pragma once

#include <dstl/primitive/select/tuning.hpp>
#include <dstl/primitive/sort/team.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// Makes and compares candidates. A candidate holds an element and its position, which breaks ties.
template <class T, class Less>
struct candidate_keys : ranked_keys<T, Less> {
  using typename ranked_keys<T, Less>::key;

  __device__ explicit candidate_keys(const Less& given) : ranked_keys<T, Less>{given} {}
  __device__ static int position_in(const key& from) { return from.position; }
  __device__ bool operator()(const key& a, const key& b) { return this->are_in_order(a, b); }
  [[nodiscard]] __device__ candidate_keys comparison() const { return *this; }
};

/// A short number and its position fit in one word.
template <class T, bool Ascending>
  requires(sizeof(T) <= 4)
struct candidate_keys<T, numeric_order<Ascending>> : positioned_words<Ascending> {
  using typename positioned_words<Ascending>::key;

  __device__ explicit candidate_keys(numeric_order<Ascending> /*given*/) {}
  __device__ static key encode(const T& element, int position) {
    return positioned_words<Ascending>::encode(tuple<T>(element), position);
  }
  __device__ static numeric_order<true> comparison() { return {}; }
};

/// Selects with one team. All of its threads must make each call.
template <any_team Team, class T, class Less>
class team_selection {
  using keys = candidate_keys<T, Less>;

 public:
  using key = typename keys::key;

  /// Returns whether a team of `threads` can select `wanted` elements in `room` cells.
  DSTL_FN static constexpr bool fits(index wanted, index threads, index room) {
    return room >= 2 * larger(wanted, threads);
  }

  /// `cells` is shared memory for `room` candidates.
  __device__ team_selection(key* cells, int room, int wanted, const Less& less)
      : cells_(cells), room_(room), wanted_(wanted), order_(keys(less).comparison()) {}

  /// Finds the `wanted` least of `n` elements, or all of them if there are fewer. `n` must not
  /// exceed `select_tuning::longest_read`.
  template <class In>
  __device__ void find(int n, const In& in) {
    size_ = 0;
    threshold_.present = false;
    const int tile = items * Team::size();
    const int tiles = (n + tile - 1) / tile;
    unsigned pending = all_items;
    DSTL_NO_UNROLL
    for (int turn = 0; turn < tiles;) {
      // Tiles are taken from both ends, so a sorted range sets a good threshold in either order.
      const int first = tile * (turn % 2 == 0 ? turn / 2 : tiles - 1 - turn / 2);
      const bool is_taken = offer(n, in, first, pending);
      if (is_taken) {
        ++turn;
        pending = all_items;
      }
      // An unfinished tile is loaded again from the cache, which frees registers for the sort.
      if (!is_taken || turn == tiles) keep_least();
    }
  }

  /// Returns the position of the element that `find` put at `rank`, or -1 if it found too few.
  [[nodiscard]] __device__ int position(int rank) const {
    return rank < size_ ? keys::position_in(cells_[rank]) : -1;
  }

 private:
  using order = decltype(detail::declval<keys>().comparison());
  static constexpr int items =
      select_tuning::items_in_team<T>(std::is_same_v<Team, typename Team::warp>);
  static constexpr unsigned all_items = (1U << items) - 1;

  /// Loads a thread's items. The rows of a strided matrix often turn out to be contiguous, and are
  /// then loaded in packs.
  template <class Batch, class In>
  __device__ static auto load(const Batch& own, const In& in) {
    if constexpr (is_strided_line<In>) {
      if (in.map().strides[0] == size_of<T>) return own.load_widest(in.address());
    }
    return own.load_widest(in);
  }
  template <class In>
  static constexpr bool is_strided_line =
      has_layout<In, strided> && requires { requires In::rank == 1; };

  /// Makes candidates of the elements of a tile that pass the threshold, and returns whether there
  /// was room for all of them. `pending` has a bit for each of this thread's items that is still to
  /// be offered.
  template <class In>
  __device__ bool offer(int n, const In& in, int first, unsigned& pending) {
    using packed = std::conditional_t<is_strided_line<In>, T*, In>;
    constexpr int length = static_cast<int>(smaller(items, team_pack_length<packed>));
    first += Team::rank() * length;
    const auto own = batch_within<items / length, length>(first, Team::size() * length, n);
    auto loaded = load(own, in);
    const auto key_at = [&](int i) { return keys::encode(loaded[i], first + own.offset(i)); };
    DSTL_UNROLL
    for (int i = 0; i < items; ++i) {
      if (!own.has(i) || (threshold_.present && !order_(key_at(i), threshold_.held.value)))
        pending &= ~(1U << i);
    }
    if (!Team::any(pending != 0)) return true;

    // A low limit keeps the sorts short. Past it, there is still room for one from each thread.
    const bool wants_few = wanted_ <= Team::size();
    const int limit =
        wants_few ? ::min(::max(2 * wanted_, Team::size()), room_ - Team::size()) : room_;
    unsigned chosen = pending;
    pair<int, int> places = places_for(chosen);
    const bool is_taken = limit >= places.second;
    // If too many pass, each thread's least item is enough to give a much better threshold.
    if (!is_taken && wants_few) {
      chosen = least_of(pending, key_at);
      Team::sync();
      places = places_for(chosen);
    }
    if (chosen != 0) {
      DSTL_UNROLL
      for (int i = 0; i < items; ++i) {
        if (!has_bit(chosen, i) || places.first >= room_) continue;
        assign(cells_[places.first++], key_at(i));
        pending &= ~(1U << i);
      }
    }
    size_ = ::min(places.second, room_);
    return is_taken;
  }

  __device__ static bool has_bit(unsigned bits, int i) { return (bits >> i & 1U) != 0; }

  /// Returns the cell for this thread's first `chosen` item, and the end of the whole team's.
  __device__ pair<int, int> places_for(unsigned chosen) const {
    plus<int> add;
    maybe<int> end{size_, true};
    const int first = total_before<Team, true>(__popc(chosen), add, Team::size(), end).held.value;
    return {first, end.held.value};
  }

  /// Returns the bit of the least among the `pending` items.
  template <class KeyAt>
  __device__ unsigned least_of(unsigned pending, const KeyAt& key_at) {
    unsigned least_bit = 0;
    auto least = slot<key>::blank();
    DSTL_UNROLL
    for (int i = 0; i < items; ++i) {
      if (!has_bit(pending, i) || (least_bit != 0 && !order_(key_at(i), least.value))) continue;
      least = key_at(i);
      least_bit = 1U << i;
    }
    return least_bit;
  }

  /// Sorts the candidates, drops those that are not wanted, and updates the threshold.
  __device__ void keep_least() {
    Team::sync();
    if (size_ > 1) bitonic_sort<Team, key*, order, int>::run(size_, cells_, order_);
    if (size_ < wanted_) return;
    size_ = wanted_;
    threshold_ = {cells_[wanted_ - 1], true};
  }

  key* cells_;
  int room_;
  int wanted_;
  order order_;
  int size_ = 0;
  maybe<key> threshold_;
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
  using selection = team_selection<Team, value_of<In>, Less>;
  using key = typename selection::key;
  constexpr int room = cell_count<Team, key>;
  if (n > select_tuning::longest_read || !selection::fits(count, Team::size(), room)) return false;
  selection least(Team::template cells<key>(), room, static_cast<int>(count), less);
  least.find(static_cast<int>(n), in);
  // The cells after the candidates receive the elements, so that all reads precede the writes.
  auto* elements = reinterpret_cast<value_of<In>*>(Team::template cells<key>() + count);
  for (int rank = Team::rank(); rank < smaller(count, n); rank += Team::size())
    assign(elements[rank], in[least.position(rank)]);
  Team::sync();
  for (int rank = Team::rank(); rank < count; rank += Team::size())
    deliver(rank, least.position(rank), elements[rank]);
  Team::sync();
  return true;
}

}  // namespace dstl::detail
