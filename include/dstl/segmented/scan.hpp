// Running totals within each segment. The output is segments of the same lengths, or a plain range
// in which each total takes the position that its element has in the input. It may be the input.
#pragma once

#include <dstl/algorithm/scan.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/fold.hpp>
#include <dstl/execution/segmented_scan.hpp>

namespace dstl {
namespace detail {

template <class Segments>
struct into_segments {
  Segments segments;

  [[nodiscard]] DSTL_FN decltype(auto) at(index s, index i) const {
    return segment_at(segments, s).first[i];
  }
  [[nodiscard]] bool is_flat() const { return segments.is_one_array(); }
  [[nodiscard]] auto flat() const {
    if constexpr (regular_segments<Segments>) {
      return segments.starts().address();
    } else {
      return discard_iterator{};
    }
  }
};

/// The places of lanes in a dense tensor of their shape.
template <class Out>
struct into_tensor {
  Out out;
  index first_lane;
  index length;
  divisor step;

  [[nodiscard]] DSTL_FN index position(index s, index i) const {
    const division place = step.divide(first_lane + s);
    return (place.quotient * length + i) * step.value() + place.remainder;
  }
  [[nodiscard]] DSTL_FN decltype(auto) at(index s, index i) const { return out[position(s, i)]; }
  [[nodiscard]] bool is_flat() const { return step.value() == 1; }
  [[nodiscard]] Out flat() const { return out + position(0, 0); }
};

template <class Out, class Offsets>
struct into_values {
  Out out;
  Offsets offsets;

  [[nodiscard]] DSTL_FN decltype(auto) at(index s, index i) const {
    return out[static_cast<index>(offsets[s]) + i];
  }
};

template <class A, class B>
struct lengths_differ {
  A a;
  B b;

  DSTL_FN bool operator()(index s) const { return segment_at(a, s).size != segment_at(b, s).size; }
};

DSTL_EITHER_SIDE
template <class A, class B>
DSTL_FN void require_same_lengths([[maybe_unused]] auto executor, index count, const A& a,
                                  const B& b) {
  static_assert(regular_segments<A> == regular_segments<B>,
                "dstl: the input and output must both be lanes, or both dstl::segments");
  if constexpr (regular_segments<A>) {
    if (a.length() != b.length())
      fail<std::invalid_argument>("dstl: lanes of %lld and %lld elements do not match", a.length(),
                                  b.length());
  } else {
    if constexpr (requires { a.offsets() == b.offsets(); }) {
      if (a.offsets() == b.offsets()) return;
    }
    const index s = find_first(executor, count, lengths_differ<A, B>{a, b}, positions());
    if (s < count)
      fail<std::invalid_argument>(
          "dstl: segment %lld has different lengths in the input and the output", s);
  }
}

DSTL_EITHER_SIDE
template <class Segments, class Out>
DSTL_FN auto places_in([[maybe_unused]] auto executor, index count, const Segments& segments,
                       Out& out) {
  using iterator = decltype(out.begin());
  if constexpr (regular_segments<iterator> || ragged_segments<iterator>) {
    require_same_lengths(executor, count, segments, out.open(count));
    return into_segments<iterator>{out.begin()};
  } else if constexpr (regular_segments<Segments>) {
    into_tensor<iterator> places{
        {}, segments.starts().position(), segments.length(), divisor(segments.dense_step())};
    places.out = out.open(
        count == 0 || places.length == 0 ? 0 : places.position(count - 1, places.length - 1) + 1);
    return places;
  } else {
    return into_values<iterator, std::remove_cvref_t<decltype(segments.offsets())>>{
        out.open(segments.value_count()), segments.offsets()};
  }
}

DSTL_BODY void scan_each(auto executor, auto& segments, auto& out, auto op, auto start) {
  const index count = segments.size();
  scan_segments(executor, count, segments_of(segments),
                places_in(executor, count, segments_of(segments), out), op, start);
}

struct segmented_inclusive_scan_definition
    : extension<signature<takes::input, takes::visited_along, takes::sum, takes::initial>> {
  DSTL_BODY static void run(auto executor, auto& segments, auto& out, auto op,
                            const auto& initial) {
    scan_each(executor, segments, out, op,
              inclusive_from<segment_element_of<decltype(segments)>>(initial));
  }
};

struct segmented_exclusive_scan_definition
    : extension<signature<takes::input, takes::visited_along, takes::value, takes::sum>> {
  DSTL_BODY static void run(auto executor, auto& segments, auto& out, const auto& initial,
                            auto op) {
    scan_each(executor, segments, out, op, exclusive_from(initial));
  }
};

}  // namespace detail

namespace segmented {

/// `inclusive_scan(segments, out[, op[, initial]])`. `op` must be associative, and need not
/// commute.
///
///     dstl::segmented::inclusive_scan(m.rows(), m.rows());
DSTL_CONSTANT detail::algorithm<detail::segmented_inclusive_scan_definition> inclusive_scan{};
/// `exclusive_scan(segments, out, initial[, op])`
DSTL_CONSTANT detail::algorithm<detail::segmented_exclusive_scan_definition> exclusive_scan{};

}  // namespace segmented
}  // namespace dstl
