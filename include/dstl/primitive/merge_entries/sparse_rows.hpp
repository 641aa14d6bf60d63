// Walks two sparse matrices together, one step at a time. A step either takes an entry or ends a
// row, so equal numbers of steps are equal amounts of work, whatever the lengths of the rows.
#pragma once

#include <dstl/iterator/facade.hpp>
#include <dstl/utility/bisect.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

/// A matrix in compressed rows. Row `r` has the entries `[offsets[r], offsets[r + 1])`, in
/// ascending order of key.
template <class Offsets, class Keys, class Values>
struct sparse_rows {
  Offsets offsets;
  Keys keys;
  Values values;
};

/// A place in the walk: the current row, and the next entry of each matrix.
template <class Position>
struct entry_cursor {
  Position row;
  Position a;
  Position b;

  [[nodiscard]] DSTL_FN Position steps() const { return row + a + b; }
};

/// Returns the cursor after `steps` steps, or after one more if that keeps two entries with the
/// same key together.
template <class Position, class A, class B>
DSTL_FN entry_cursor<Position> seek(Position rows, const A& a, const B& b, Position steps) {
  const auto start_of = [&](Position r) {
    return entry_cursor<Position>{r, static_cast<Position>(a.offsets[r]),
                                  static_cast<Position>(b.offsets[r])};
  };
  const auto start = start_of(detail::bisect(
      Position{0}, rows, [&](Position r) { return start_of(r + 1).steps() <= steps; }));
  if (start.row == rows) return start;
  const auto end = start_of(start.row + 1);
  const Position sum = steps - start.row;
  const Position i = detail::bisect(sum - end.b > start.a ? sum - end.b : start.a,
                                    end.a > sum - start.b ? sum - start.b : end.a,
                                    [&](Position k) { return !(b.keys[sum - 1 - k] < a.keys[k]); });
  const bool splits_a_pair = i > start.a && sum - i < end.b && a.keys[i - 1] == b.keys[sum - i];
  return {start.row, i, sum - i + (splits_a_pair ? 1 : 0)};
}

/// Says how to combine the two matrices' entries for one key. A missing entry is passed as zero.
template <class T, class Op>
struct entry_rule {
  Op op;
  bool keeps_zeros;

  /// Takes one step. It calls either `end_row()` or `add_entry(key, value)`, unless the result is a
  /// zero that is dropped.
  template <class Position, class A, class B, class EndRow, class AddEntry>
  DSTL_FN void step(entry_cursor<Position>& at, const A& a, const B& b, EndRow end_row,
                    AddEntry add_entry) {
    bool in_a = static_cast<Position>(a.offsets[at.row + 1]) > at.a;
    bool in_b = static_cast<Position>(b.offsets[at.row + 1]) > at.b;
    if (!in_a && !in_b) {
      ++at.row;
      return end_row();
    }
    using key = value_of<decltype(a.keys)>;
    using a_value = value_of<decltype(a.values)>;
    using b_value = value_of<decltype(b.values)>;
    const key from_a = in_a ? key(a.keys[at.a]) : key();
    const key from_b = in_b ? key(b.keys[at.b]) : key();
    if (in_a && in_b) {
      in_a = !(from_b < from_a);
      in_b = !(from_a < from_b);
    }
    const auto value = detail::convert<T>(
        op(in_a ? a.values[at.a] : a_value(), in_b ? b.values[at.b] : b_value()));
    at.a += in_a ? 1 : 0;
    at.b += in_b ? 1 : 0;
    if (keeps_zeros || not_equal_to<>{}(value, T())) add_entry(in_a ? from_a : from_b, value);
  }
};

}  // namespace dstl::detail
