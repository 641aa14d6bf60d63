// Finds the unsigned word that a sort would put at a given rank, without moving any word.
//
// A bracket is an interval that holds the wanted word. A team counts the words of the bracket in
// bins, and the bin that reaches the rank becomes the next bracket.
#pragma once

#include <bit>

#include <dstl/primitive/select/tile.hpp>

namespace dstl::detail {

/// The interval `[low, high]`, which has `count` words. The wanted one has this `rank` among them.
template <class Word, class Count = int>
struct word_bracket {
  Word low;
  Word high;
  Count rank;
  Count count;

  [[nodiscard]] __device__ bool holds(Word word) const { return word - low <= high - low; }
};

/// Divides `[from, to]` into at most `Bins` equal bins. The outer two also take any word beyond.
template <class Word, int Bins>
struct word_bins {
  static constexpr int bits = std::bit_width(unsigned{Bins}) - 1;

  Word from;
  Word to;
  int shift;

  __device__ word_bins(Word first, Word last)
      : from(first), to(last), shift(shift_for(last - first)) {}

  __device__ static int shift_for(Word span) {
    return ::max(64 - __clzll(static_cast<long long>(span)) - bits, 0);
  }

  [[nodiscard]] __device__ int of(Word word) const {
    return static_cast<int>((::min(::max(word, from), to) - from) >> shift);
  }

  /// Shrinks `bracket` to one bin.
  template <class Count>
  __device__ void limit(word_bracket<Word, Count>& bracket, int bin) const {
    const Word start = from + (static_cast<Word>(bin) << shift);
    if (bin > 0) bracket.low = start;
    if (bin < of(to)) bracket.high = start + ((Word{1} << shift) - 1);
  }
};

/// Shrinks `bracket` to the bin that has its rank, and ends with a barrier. Each thread passes the
/// `counts` of its own consecutive bins. `shared` is a cell in shared memory.
template <any_team Team, class Word, class Count, int Bins, int Own>
__device__ void narrow_bracket(word_bracket<Word, Count>& bracket,
                               const word_bins<Word, Bins>& bins, const Count (&counts)[Own],
                               word_bracket<Word, Count>& shared) {
  Count sum = 0;
  DSTL_UNROLL
  for (const Count count : counts) sum += count;
  plus<Count> add;
  maybe<Count> all{Count{0}, true};
  bracket.rank -= total_before<Team, true>(sum, add, Team::size(), all).held.value;
  if (bracket.rank >= 0 && sum > bracket.rank) {
    int bin = 0;
    bracket.count = counts[0];
    DSTL_UNROLL
    for (int i = 1; i < Own; ++i) {
      if (bracket.count > bracket.rank) continue;
      bracket.rank -= bracket.count;
      bracket.count = counts[i];
      bin = i;
    }
    bins.limit(bracket, Team::rank() * Own + bin);
    shared = bracket;
  }
  Team::sync();
  bracket = shared;
}

/// Words in shared memory, as a source for a `word_search`.
template <any_team Team, class Word>
struct words_in_cells {
  const Word* cells;
  int size;

  __device__ Word operator[](int i) const { return cells[i]; }

  template <class Use>
  __device__ void share_out(const Use& use) const {
    for (int i = Team::rank(); i < size; i += Team::size()) use(cells[i]);
  }
};

/// The shared memory of a search by one team, which has `Own` counters for each thread. All the
/// team's threads must make each call. A source of words has `size`, `[]` and `share_out`.
template <of_whole_warps Team, class Word, int Own>
struct word_search {
  using bins = word_bins<Word, Own * Team::fixed_size>;
  using bracket = word_bracket<Word>;

  alignas(pack_bytes) int counters[Own * Team::fixed_size];
  Word few[warp_threads];
  bracket narrowed;
  int collected;

  /// Counts the words of `within` in `counters`, and ends with a barrier.
  template <class Count, class Source>
  __device__ void count(const word_bracket<Word, Count>& within, const bins& in_bins,
                        const Source& source) {
    DSTL_UNROLL
    for (int i = 0; i < Own; ++i) counters[Team::rank() * Own + i] = 0;
    if (Team::rank() == 0) collected = 0;
    Team::sync();
    source.share_out([&](Word word) {
      if (within.holds(word)) atomicAdd(&counters[in_bins.of(word)], 1);
    });
    Team::sync();
  }

  /// Returns a bracket that has at most `most` words, or only equal ones. It makes at least one
  /// pass, whose bins span a sample of the words.
  template <class Source>
  __device__ bracket narrow(const Source& source, int rank, int most) {
    const Word sample = source[static_cast<int>(index{source.size} * any_block::lane() / 32)];
    const Word least = warp_least(sample);
    const Word greatest = warp_greatest(sample);
    // The margin gives a word that fills the sample a bin of its own.
    bins next{least - (least > 0 ? 1 : 0), greatest + (greatest < ~Word{0} ? 1 : 0)};
    bracket found{0, ~Word{0}, rank, source.size};
    // The limit only ends the search if the source gives other words in each pass.
    DSTL_NO_UNROLL
    for (int bits = -bins::bits; bits < CHAR_BIT * size_of<Word>; bits += bins::bits) {
      count(found, next, source);
      int counts[Own];
      DSTL_UNROLL
      for (int i = 0; i < Own; ++i) counts[i] = counters[Team::rank() * Own + i];
      detail::narrow_bracket<Team>(found, next, counts, narrowed);
      if (most >= found.count || found.low == found.high) break;
      next = {found.low, found.high};
    }
    return found;
  }

  /// Copies the words of the bracket that `narrow` has returned, and ends with a barrier.
  template <class Source>
  __device__ void collect(const bracket& within, const Source& source, Word* cells, int room) {
    source.share_out([&](Word word) {
      if (within.holds(word)) cells[::min(atomicAdd(&collected, 1), room - 1)] = word;
    });
    Team::sync();
  }

  /// Returns the word of this rank. The team must pass a barrier before it searches again.
  __device__ Word find(words_in_cells<Team, Word> source, int rank) {
    if (source.size > warp_threads) {
      const bracket found = narrow(source, rank, warp_threads);
      if (found.low == found.high) return found.low;
      collect(found, source, few, warp_threads);
      source = {few, found.count};
      rank = found.rank;
    }
    const Word own = source[::min(any_block::lane(), source.size - 1)];
    int not_above = 0;
    for (int i = 0; i < source.size; ++i) not_above += source[i] <= own ? 1 : 0;
    return warp_least(not_above > rank ? own : ~Word{0});
  }
};

}  // namespace dstl::detail
