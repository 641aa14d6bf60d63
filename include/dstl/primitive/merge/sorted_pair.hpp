// Two sorted ranges that many threads merge or compare at once. Each thread finds its own starting
// point, called a split, by binary search.
#pragma once

#include <dstl/utility/bisect.hpp>
#include <dstl/utility/device_size.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// Describes a set operation. The k-th copy of a value in `a` is paired with the k-th copy in `b`.
/// The parameters say whether to write the unpaired elements of `a`, the first element of each
/// pair, and the unpaired elements of `b`.
template <bool OnlyA, bool Both, bool OnlyB>
struct set_rule {
  static constexpr bool pairs = true;
  static constexpr bool only_a = OnlyA;
  static constexpr bool both = Both;
  static constexpr bool only_b = OnlyB;
};

/// Describes a stable merge, which pairs no elements and writes them all.
struct merge_rule : set_rule<true, false, true> {
  static constexpr bool pairs = false;
};

/// A position in each of the two ranges.
template <class Position = index>
struct merge_split {
  Position a;
  Position b;
};

/// Returns whether `end` is at most `length` elements after `begin`, and behind it in neither
/// range. Each split is found by a separate search, so this can be false if the ranges are unsorted
/// or the comparison is inconsistent.
DSTL_FN inline bool is_step(merge_split<> begin, merge_split<> end, index length) {
  return end.a >= begin.a && end.b >= begin.b && length >= end.a - begin.a + end.b - begin.b;
}

/// The positions in the first range at which a thread's stretch of a merge began and ended.
template <class Position = int>
struct stretch_ends {
  Position start = -1;  ///< Negative for the first stretch of a merge.
  Position end = -1;
};

template <class A, class B, class Less, class Position = index>
struct sorted_pair {
  A a;
  Position a_size;
  B b;
  Position b_size;
  mutable Less less;

  [[nodiscard]] DSTL_FN Position size() const { return a_size + b_size; }

  /// Returns the split after the first `count` merged elements. For a set operation it may be one
  /// element earlier, to keep a pair together.
  template <class Rule = merge_rule>
  [[nodiscard]] DSTL_FN merge_split<Position> after(Position count) const {
    if (count >= size()) return {a_size, b_size};
    const Position from_a =
        detail::bisect(static_cast<Position>(larger(count - b_size, 0)),
                       static_cast<Position>(smaller(count, a_size)),
                       [&](Position i) { return !less(b[count - 1 - i], a[i]); });
    if constexpr (Rule::pairs) {
      return balanced({from_a, count - from_a});
    } else {
      return {from_a, count - from_a};
    }
  }

  /// Returns the split after `count` elements of `a` followed by `b`. It makes no comparisons, so
  /// such splits always satisfy `is_step`.
  [[nodiscard]] DSTL_FN merge_split<> after_unmerged(index count) const {
    const index all = smaller(count, size());
    return {smaller(all, a_size), larger(all - a_size, 0)};
  }

  /// Merges the elements between two splits into their place in `out`.
  template <class Out>
  DSTL_FN void merge_between(merge_split<> begin, merge_split<> end, const Out& out) const {
    const sorted_pair part{a + begin.a, end.a - begin.a, b + begin.b, end.b - begin.b, less};
    part.template write<merge_rule>(0, part.size(), out + (begin.a + begin.b), largest_index);
  }

  /// Calls `take(is_from_a, position)` for each element that `Rule` writes, from `after(first)` to
  /// `after(first + length)`.
  template <class Rule, class Take>
  DSTL_FN stretch_ends<Position> walk(Position first, Position length, Take take) const {
    const auto end = static_cast<Position>(smaller(first + length, size()));
    merge_split<Position> at = after<Rule>(first);
    const Position start = at.a;
    while (end > at.a + at.b) {
      const bool is_from_a = at.b == b_size || (a_size > at.a && !less(b[at.b], a[at.a]));
      bool is_pair = false;
      if constexpr (Rule::pairs) is_pair = is_from_a && b_size > at.b && !less(a[at.a], b[at.b]);
      if (is_pair && at.a + at.b + 1 == end) break;
      if (is_pair ? Rule::both : (is_from_a ? Rule::only_a : Rule::only_b))
        take(is_from_a, is_from_a ? at.a : at.b);
      at.a += is_from_a ? 1 : 0;
      at.b += is_pair || !is_from_a ? 1 : 0;
    }
    return {start, at.a};
  }

  /// Copies up to `room` of the elements that `walk` takes to `out`, and returns the end of the
  /// copy.
  template <class Rule, class Out>
  DSTL_FN Out write(Position first, Position length, Out out, index room) const {
    walk<Rule>(first, length, [&](bool is_from_a, Position i) {
      if (Rule::pairs && room-- <= 0) return;
      if constexpr (Rule::only_b) {
        if (!is_from_a) return assign(*out++, b[i]);
      }
      assign(*out++, a[i]);
    });
    return out;
  }

 private:
  /// Adjusts a split that lies within a run of equal elements, so that only whole pairs come before
  /// it.
  [[nodiscard]] DSTL_FN merge_split<Position> balanced(merge_split<Position> at) const {
    if (at.a == 0 || at.b == b_size || less(a[at.a - 1], b[at.b])) return at;
    const auto& of_a = a[at.a - 1];
    const auto& of_b = b[at.b];
    const Position passed_a =
        detail::gallop(at.a, [&](Position k) { return !less(a[at.a - 1 - k], of_b); });
    const Position passed_b =
        detail::gallop(at.b, [&](Position k) { return !less(b[at.b - 1 - k], of_a); });
    const Position in_a = passed_a + detail::gallop(a_size - at.a, [&](Position k) {
                            return !less(of_b, a[at.a + k]);
                          });
    const Position in_b = passed_b + detail::gallop(b_size - at.b, [&](Position k) {
                            return !less(of_a, b[at.b + k]);
                          });
    const Position passed = passed_a + passed_b;
    const index repeats = larger(passed / 2, passed - smaller(in_a, in_b));
    return {static_cast<Position>(at.a - passed_a + smaller(repeats, in_a)),
            static_cast<Position>(at.b - passed_b + smaller(repeats, in_b))};
  }
};

template <class A, class B, class Less>
DSTL_FN sorted_pair<A, B, Less> both_sorted(const A& a, index a_size, const B& b, index b_size,
                                            const Less& less) {
  return {a, a_size, b, b_size, less};
}

/// Two sorted ranges whose lengths only the device knows. Its base has the most that they can be.
template <class A, class B, class Less>
struct unsettled_pair : sorted_pair<A, B, Less> {
  device_size a_length;
  device_size b_length;

  unsettled_pair(const A& first, device_size first_size, const B& second, device_size second_size,
                 const Less& order)
      : sorted_pair<A, B, Less>{first, first_size.most, second, second_size.most, order},
        a_length(first_size),
        b_length(second_size) {}

  [[nodiscard]] DSTL_FN sorted_pair<A, B, Less> settled() const {
    return {this->a, a_length.settled(), this->b, b_length.settled(), this->less};
  }
};

template <class A, class B, class Less>
unsettled_pair<A, B, Less> both_sorted(const A& a, device_size a_size, const B& b,
                                       device_size b_size, const Less& less) {
  return {a, a_size, b, b_size, less};
}

/// Returns the most elements that a pair has in all, as a length of the pair's kind. Only its limit
/// and its kind may be used.
template <class Pair>
auto limit_of(const Pair& pair) {
  if constexpr (unsettled<Pair>) {
    return device_size{
        pair.a_length.address == nullptr ? pair.b_length.address : pair.a_length.address,
        pair.size()};
  } else {
    return pair.size();
  }
}

/// Returns the split at which a chunk starts. With no argument, it returns the end of the first
/// chunk.
template <class Rule, class Pair>
struct chunk_start {
  Pair from;
  index length;

  DSTL_FN merge_split<> operator()(index chunk = 1) const {
    return from.template after<Rule>(chunk * length);
  }
};

}  // namespace dstl::detail
