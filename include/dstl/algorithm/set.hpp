// Set operations on sorted ranges, with repeats treated as the standard says.
#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/merge.hpp>
#include <dstl/execution/scan.hpp>
#include <dstl/iterator/sink.hpp>

namespace dstl {
namespace detail {

/// Which elements an operation writes: those only in `a`, those in both, and those only in `b`.
struct set_rule {
  bool only_a;
  bool both;
  bool only_b;
};

/// Cuts two sorted ranges into chunks that threads can compare on their own.
template <class Pair>
struct set_chunks {
  Pair from;
  set_rule rule;
  index length;

  [[nodiscard]] DSTL_FN index count() const { return divide_up(from.size(), length); }

  /// The number of elements that a chunk writes.
  DSTL_FN index operator()(index chunk) const {
    return walk(chunk, discard_iterator{}) - discard_iterator{};
  }

  template <class Out>
  DSTL_FN Out walk(index chunk, Out out) const {
    cut at = balanced_cut(chunk * length);
    const cut end = balanced_cut((chunk + 1) * length);
    while (at.a < end.a || at.b < end.b) {
      if (at.b == end.b || (at.a < end.a && from.less(from.a[at.a], from.b[at.b]))) {
        if (rule.only_a) assign(*out++, from.a[at.a]);
        ++at.a;
      } else if (at.a == end.a || from.less(from.b[at.b], from.a[at.a])) {
        if (rule.only_b) assign(*out++, from.b[at.b]);
        ++at.b;
      } else {
        if (rule.both) assign(*out++, from.a[at.a]);
        at = {at.a + 1, at.b + 1};
      }
    }
    return out;
  }

 private:
  /// A cut near `count` elements in, which keeps the k-th repeat in `a` with the k-th in `b`.
  [[nodiscard]] DSTL_FN cut balanced_cut(index count) const {
    if (count >= from.size()) return {from.a_size, from.b_size};
    const cut at = from.after(count);
    return from.takes_from_a(at) ? within_run(at, from.a[at.a]) : within_run(at, from.b[at.b]);
  }

  template <class T>
  [[nodiscard]] DSTL_FN cut within_run(cut at, const T& key) const {
    const bool starts_run = (at.a == 0 || from.less(from.a[at.a - 1], key)) &&
                            (at.b == 0 || from.less(from.b[at.b - 1], key));
    if (starts_run) return at;
    const cut start{lower_position(at.a, from.a, key, from.less),
                    lower_position(at.b, from.b, key, from.less)};
    const index in_a = upper_position(from.a_size, from.a, key, from.less) - start.a;
    const index in_b = upper_position(from.b_size, from.b, key, from.less) - start.b;
    const index passed = at.a - start.a + at.b - start.b;
    const index repeats = larger(passed / 2, passed - smaller(in_a, in_b));
    return {start.a + smaller(repeats, in_a), start.b + smaller(repeats, in_b)};
  }
};

template <class Chunks, class Out>
struct write_chunk {
  Chunks chunks;
  Out out;

  DSTL_FN void operator()(index chunk, index offset) const { chunks.walk(chunk, out + offset); }
};

struct size_total {
  using state = index;

  DSTL_FN static index start() { return 0; }
  DSTL_FN static void add(index& total, index /*position*/, index size) { total += size; }
  DSTL_FN static index merge(index a, index b) { return a + b; }
};

DSTL_BODY auto chunks_of(auto executor, auto& a, auto& b, auto less, set_rule rule) {
  auto from = both_sorted(a.begin(), a.size(), b.begin(), b.size(), less);
  return set_chunks<decltype(from)>{from, rule, chunk_length(executor, from.size())};
}

template <bool OnlyA, bool Both, bool OnlyB>
struct set_operation
    : signature<takes::input, takes::input, takes::shorter_output, takes::ordering> {
  DSTL_BODY static auto run(auto executor, auto& a, auto& b, auto& out, auto less) {
    auto chunks = chunks_of(executor, a, b, less, {OnlyA, Both, OnlyB});
    const index n = fold(executor, chunks.count(), size_total{}, tabulated(chunks));
    const write_chunk<decltype(chunks), decltype(out.open(n))> write{chunks, out.open(n)};
    scan(executor, chunks.count(), tabulated(chunks), sink_of<index>(write), plus<>{},
         exclusive_from(index{0}));
    return out.close(n);
  }
};

struct set_union_definition : set_operation<true, true, true> {
  DSTL_STANDARD(set_union)
};
struct set_intersection_definition : set_operation<false, true, false> {
  DSTL_STANDARD(set_intersection)
};
struct set_difference_definition : set_operation<true, false, false> {
  DSTL_STANDARD(set_difference)
};
struct set_symmetric_difference_definition : set_operation<true, false, true> {
  DSTL_STANDARD(set_symmetric_difference)
};

struct includes_definition : signature<takes::input, takes::input, takes::ordering> {
  DSTL_STANDARD(includes)
  DSTL_BODY static bool run(auto executor, auto& a, auto& b, auto less) {
    auto chunks = chunks_of(executor, a, b, less, {.only_a = false, .both = false, .only_b = true});
    return fold(executor, chunks.count(), size_total{}, tabulated(chunks)) == 0;
  }
};

}  // namespace detail

/// `includes(a, b[, less])`: whether `a` holds all of `b`.
DSTL_CONSTANT detail::algorithm<detail::includes_definition> includes{};
/// `set_union(a, b, out[, less])` gives the end of what it wrote.
DSTL_CONSTANT detail::algorithm<detail::set_union_definition> set_union{};
/// `set_intersection(a, b, out[, less])`
DSTL_CONSTANT detail::algorithm<detail::set_intersection_definition> set_intersection{};
/// `set_difference(a, b, out[, less])`
DSTL_CONSTANT detail::algorithm<detail::set_difference_definition> set_difference{};
/// `set_symmetric_difference(a, b, out[, less])`
DSTL_CONSTANT detail::algorithm<detail::set_symmetric_difference_definition>
    set_symmetric_difference{};

}  // namespace dstl
