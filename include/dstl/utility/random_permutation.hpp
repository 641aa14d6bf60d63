// A pseudo-random permutation that can be evaluated at any position without being stored.
#pragma once

#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// A pseudo-random permutation of `[0, n)`, built as a Feistel network. The positions are laid out
/// in a roughly square grid whose last row may be short. Even rounds reflect each row about its own
/// random point, and odd rounds do the same to each column. A round therefore only swaps pairs of
/// positions, and can run in place.
class random_permutation {
 public:
  DSTL_EITHER_SIDE
  template <class Engine>
  DSTL_FN random_permutation(index n, Engine& engine) {
    for (int draw = 0; draw < 2; ++draw)
      seed_ = random_bits(seed_ ^ static_cast<std::uint64_t>(engine()), draw);
    while (n >> (2 * column_bits_) > 1) ++column_bits_;
    whole_rows_ = static_cast<unsigned>(n >> column_bits_);
    last_row_ = static_cast<unsigned>(n) & (columns() - 1);
    round_pairs_ = 4 + 32 / column_bits_;  // Short rows mix slowly, so they need more rounds.
  }

  /// Returns an unrelated permutation of the same positions, which is different for each `number`.
  [[nodiscard]] DSTL_FN random_permutation varied_by(std::uint64_t number) const {
    random_permutation other = *this;
    other.seed_ = random_bits(seed_ ^ number, 0);
    return other;
  }

  [[nodiscard]] DSTL_FN int rounds() const { return 2 * round_pairs_; }

  /// Returns the position that `round` swaps with position `i`.
  [[nodiscard]] DSTL_FN index step(int round, index i) const {
    place at = place_of(i);
    round % 2 == 0 ? reflect_row(round, at) : reflect_column(round, at);
    return position_of(at);
  }

  /// Returns the original position of the element that is at `i` after all rounds.
  DSTL_FN index operator()(index i) const {
    place at = place_of(i);
    for (int round = rounds() - 2; round >= 0; round -= 2) {
      reflect_column(round + 1, at);
      reflect_row(round, at);
    }
    return position_of(at);
  }

 private:
  struct place {
    unsigned row;
    unsigned column;
  };

  [[nodiscard]] DSTL_FN unsigned columns() const { return 1U << column_bits_; }
  [[nodiscard]] DSTL_FN place place_of(index i) const {
    return {static_cast<unsigned>(i >> column_bits_), static_cast<unsigned>(i) & (columns() - 1)};
  }
  [[nodiscard]] DSTL_FN index position_of(place at) const {
    return (index{at.row} << column_bits_) + at.column;
  }

  DSTL_FN void reflect_row(int round, place& at) const {
    at.column = reflected(at.column, whole_rows_ > at.row ? columns() : last_row_, round, at.row);
  }
  DSTL_FN void reflect_column(int round, place& at) const {
    at.row = reflected(at.row, whole_rows_ + (last_row_ > at.column ? 1 : 0), round, at.column);
  }
  [[nodiscard]] DSTL_FN unsigned reflected(unsigned x, unsigned length, int round,
                                           unsigned line) const {
    const std::uint64_t bits = random_bits(seed_, (index{round} << 32) + line) >> 32U;
    const auto sum = static_cast<unsigned>(bits * length >> 32U);
    return sum >= x ? sum - x : sum - x + length;
  }

  std::uint64_t seed_ = 0;
  int column_bits_ = 1;
  unsigned whole_rows_;
  unsigned last_row_;
  int round_pairs_;
};

}  // namespace dstl::detail
