// One random input to a property, and the memory that a call leaves behind.
#pragma once

#include <sstream>

#include <dstl/utility/pair.hpp>

#include "property/elements.hpp"

namespace test {

/// A call's result, with iterators as positions in the arena.
using outcome = dstl::pair<index, index>;

/// Where a trial's ranges lie in its arena.
template <class T>
struct placement {
  index n;
  index a;
  index b;
  index out;
  T value;
  witness watch;
};

/// What a call works on. Outputs of another type lie in a second arena.
template <class Types, class I, class O>
struct ranges {
  using element = typename Types::in;
  using operand = typename Types::operand;

  index n;
  I arena, a, middle, a_end, b, b_end;
  O out_arena, out, out_end;
  /// One that the input is likely to hold.
  element value;
  witness watch;

  DSTL_EITHER_SIDE
  DSTL_FN ranges(I in, O to, const placement<element>& at)
      : n(at.n),
        arena(in),
        a(in + at.a),
        middle(a + n / 3),
        a_end(a + n),
        b(in + at.b),
        b_end(b + n),
        out_arena(to),
        out(to + at.out),
        out_end(out + 2 * n),
        value(at.value),
        watch(at.watch) {}

  [[nodiscard]] DSTL_FN key_is_odd<operand> is_odd() const { return {watch}; }
  [[nodiscard]] DSTL_FN key_is_large<operand> is_large() const { return {watch}; }
  [[nodiscard]] DSTL_FN key_as_element<operand> to_key() const { return {watch}; }
  [[nodiscard]] DSTL_FN tens_are_less<operand> by_tens() const { return {watch}; }
  [[nodiscard]] DSTL_FN tens_are_equal<operand> same_tens() const { return {watch}; }
  [[nodiscard]] DSTL_FN mixed_keys<element> mix() const { return {}; }
  // These may get copies, or `value`.
  [[nodiscard]] DSTL_FN tens_are_less<operand> sort_order() const { return {{watch.complaint}}; }
  [[nodiscard]] DSTL_FN wrong_order<operand> no_order() const {
    return {{watch.complaint}, static_cast<int>((key(value) + n) % wrong_order<operand>::kinds)};
  }
  [[nodiscard]] DSTL_FN tens_are_equal<operand> same_value() const { return {{watch.complaint}}; }
  [[nodiscard]] DSTL_FN last_of_the_marked<operand> last_marked() const {
    return {{watch.complaint}};
  }
};

/// How a property's input is made and its result compared. Others derive from this.
struct plain {
  static constexpr values drawn_from = values::any;
  static constexpr index largest = 70001;
  static constexpr bool is_for_ints = false;
  /// If so, `std::` or `settle` compares what was written, so the output may not be narrower.
  static constexpr bool reads_out = false;
  /// If so, `out` may lie over the inputs, and the result must be as if it did not.
  static constexpr bool only_writes_out = false;
  /// Shapes the random input, as by sorting it.
  static void prepare(const auto& /*ranges*/) {}
  /// Checks whatever the standard leaves open, and then makes it the same for all right answers.
  static void settle(const auto& /*ranges*/, outcome /*result*/) {}
};
struct ordered : plain {
  static constexpr values drawn_from = values::ordered;
};
struct exact : plain {
  static constexpr values drawn_from = values::exact;
};
struct sortable : plain {
  static constexpr values drawn_from = values::sortable;
};
struct sorted : sortable {
  static void prepare(const auto& r) {
    std::stable_sort(r.a, r.a_end, nans_at_ends{});
    std::stable_sort(r.b, r.b_end, nans_at_ends{});
  }
};
template <class How = plain>
struct to_out : How {
  static constexpr bool only_writes_out = true;
};

template <class How>
struct read_back : How {
  static constexpr bool reads_out = true;
};

template <class Types>
struct memory_image {
  std::vector<typename Types::in> in;
  /// Empty if the two types are the same.
  std::vector<typename Types::out> out;
  outcome result;

  [[nodiscard]] typename Types::out* out_data() {
    if constexpr (std::is_same_v<typename Types::in, typename Types::out>) {
      return in.data();
    } else {
      return out.data();
    }
  }
};

template <class Types>
struct trial {
  using element = typename Types::in;
  using host_ranges = ranges<Types, element*, typename Types::out*>;
  static constexpr bool has_one_type = std::is_same_v<element, typename Types::out>;

  values kind;
  index columns;
  placement<element> at{0, 0, 0, 0, element(0), {}};
  memory_image<Types> start;

  trial(std::uint64_t seed, index n, values drawn_from, bool overlaps)
      // Kernels take short rows an element at a time, and long ones in packs.
      : kind(drawn_from), columns(n == 4097 ? 389 : 37) {
    std::mt19937_64 engine(seed * 1'000'003 + static_cast<std::uint64_t>(n));
    const auto below = [&](index limit) {
      return static_cast<index>(engine() % static_cast<std::uint64_t>(limit));
    };
    const index distinct[] = {2, 100, 100, n + 1};
    std::vector<element> pool;
    for (index left = distinct[below(4)]; left > 0; --left)
      pool.push_back(random_value<element>(engine, kind));

    // Half of the ranges start at a multiple of 16 elements.
    const auto after = [&](index end) { return (end / 16 + 1) * 16 + below(2) * below(16); };
    at.n = n;
    at.value = pool[0];
    at.a = after(overlaps ? n / 2 : 0);
    at.b = after(at.a + n + 2);
    at.out = after(at.b + n + 2);
    const auto size = static_cast<std::size_t>(((at.out + 2 * n + 3) / columns + 1) * columns);
    const index over_inputs[] = {at.a,         at.a - 1, at.a + 1, at.a - n / 2,
                                 at.a + n / 2, at.b,     at.b + 1};
    if (overlaps) at.out = over_inputs[below(7)];

    start.in.assign(size, element(poison));
    if (!has_one_type) start.out.assign(size, static_cast<typename Types::out>(poison));
    for (index i = 0; i < n; ++i) {
      start.in[at.a + i] = pool[below(std::ssize(pool))];
      start.in[at.b + i] = pool[below(std::ssize(pool))];
    }
  }

  [[nodiscard]] index size() const { return std::ssize(start.in); }
  [[nodiscard]] host_ranges ranges_in(memory_image<Types>& image) const {
    return {image.in.data(), image.out_data(), at};
  }

  /// Empty if there is none.
  [[nodiscard]] std::string difference(const memory_image<Types>& actual,
                                       const memory_image<Types>& expected) const {
    std::ostringstream text;
    if (actual.result != expected.result) {
      text << "it gave " << actual.result.first << ' ' << actual.result.second << " for "
           << expected.result.first << ' ' << expected.result.second;
      return text.str();
    }
    const auto compare = [&](const auto& ours, const auto& right) {
      const auto [found, wanted] =
          std::mismatch(ours.begin(), ours.end(), right.begin(),
                        [&](const auto& a, const auto& b) { return are_same(a, b, kind); });
      if (found != ours.end())
        text << "position " << found - ours.begin() << " holds " << +widened(*found) << " for "
             << +widened(*wanted);
    };
    compare(actual.in, expected.in);
    compare(actual.out, expected.out);
    return text.str();
  }

  [[nodiscard]] std::string description() const {
    std::ostringstream text;
    text << "n = " << at.n << ", value = " << +widened(at.value) << ", out at " << at.out;
    const index firsts[] = {at.a, at.b};
    for (const index first : firsts) {
      text << "\n  " << (first == at.a ? 'a' : 'b') << " at " << first << ':';
      for (index i = 0; i < std::min<index>(at.n, 40); ++i)
        text << ' ' << +widened(start.in[first + i]);
    }
    return text.str();
  }
};

}  // namespace test
