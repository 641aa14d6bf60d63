// Maps each element of a range of segments to the corresponding element of a second range, such as
// the output of a scan. In each mapping, `at(s, i)` returns the counterpart of element `i` of
// segment `s`.
#pragma once

#include <dstl/dispatch/operand.hpp>
#include <dstl/dispatch/repeated_elements.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

/// The mapping for a second range that is itself made of segments of the same lengths.
template <class Segments>
struct into_segments {
  Segments segments;

  [[nodiscard]] DSTL_FN decltype(auto) at(index s, index i) const {
    return segment_at(segments, s).first[i];
  }
  [[nodiscard]] DSTL_FN auto front() const { return segment_at(segments, 0).first; }
  [[nodiscard]] bool is_flat() const { return segments.is_one_array(); }
  [[nodiscard]] auto flat() const {
    if constexpr (regular_segments<Segments>) {
      return segments.starts().address();
    } else {
      return discard_iterator{};
    }
  }
};

/// The mapping from the lanes of a tensor to a plain range, which is treated as a dense tensor of
/// the same shape.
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

/// The mapping from ragged segments to a plain range, which is indexed by the same offsets.
template <class Out, class Offsets>
struct into_values {
  Out out;
  Offsets offsets;

  [[nodiscard]] DSTL_FN decltype(auto) at(index s, index i) const {
    return out[static_cast<index>(offsets[s]) + i];
  }
  [[nodiscard]] DSTL_FN Out front() const { return out + static_cast<index>(offsets[0]); }
};

/// The type of the values written to `Out`: its element type or, if `Out` is a range of segments,
/// the element type of those segments.
template <class Out>
struct written_type : std::type_identity<element_of<Out>> {};
template <class Out>
  requires regular_segments<decltype(detail::declval<Out&>().begin())> ||
           ragged_segments<decltype(detail::declval<Out&>().begin())>
struct written_type<Out> : std::type_identity<segment_element_of<Out>> {};

template <class A, class B>
struct lengths_differ {
  A a;
  B b;

  DSTL_FN bool operator()(index s) const { return segment_at(a, s).size != segment_at(b, s).size; }
};

/// Throws `std::invalid_argument` unless each segment of `a` has the same length as the
/// corresponding segment of `b`.
DSTL_EITHER_SIDE
template <class A, class B>
DSTL_FN void require_same_lengths([[maybe_unused]] auto executor, index count, const A& a,
                                  const B& b) {
  static_assert(regular_segments<A> == regular_segments<B>,
                "dstl: the input and output must both be lanes, or both dstl::segments");
  if constexpr (regular_segments<A>) {
    require_same_length(a, b);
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

template <class Segments, class Fit>
struct check_last_position {
  Segments segments;
  index spare;
  Fit fit;

  DSTL_FN void operator()(index s) const {
    fit(larger(segment_at(segments, s).size - 1 + spare, 0));
  }
};

/// Fails unless a `T` holds every position within a segment, and `spare` more. If that depends on
/// offsets in device memory, the host's next wait throws.
DSTL_EITHER_SIDE
template <class T, class Segments>
DSTL_FN void require_positions_fit([[maybe_unused]] auto executor, [[maybe_unused]] index count,
                                   [[maybe_unused]] const Segments& segments,
                                   [[maybe_unused]] index spare = 0) {
  if constexpr (regular_segments<Segments>) {
    if (count > 0) require_holds<T>(segments.length() - 1 + spare);
  } else if constexpr (number<T>) {
    if (holds_up_to<T>(segments.value_count() - 1 + spare)) return;
    const auto fit = fitted_for<T>(executor);
    detail::for_each_index(
        executor, count,
        check_last_position<Segments, std::remove_const_t<decltype(fit)>>{segments, spare, fit});
  }
}

namespace takes {
/// An output with an element for each element of the segments. It may be segments itself.
struct placed : filled<visited_along> {};
}  // namespace takes

/// Returns the mapping from regular segments to a plain range.
template <class Out, regular_segments Segments>
DSTL_FN into_tensor<Out> into_tensor_like(const Segments& segments, const Out& out) {
  return {out, segments.starts().position(), segments.length(), divisor(segments.dense_step())};
}

/// Returns how many elements of the operand `out` the mapping from `segments` covers.
template <class Segments, class Out>
DSTL_FN index length_of_places([[maybe_unused]] index count,
                               [[maybe_unused]] const Segments& segments, Out& out) {
  using iterator = decltype(out.begin());
  if constexpr (regular_segments<iterator> || ragged_segments<iterator>) {
    return count;
  } else if constexpr (regular_segments<Segments>) {
    if (count == 0 || segments.length() == 0) return 0;
    return detail::into_tensor_like(segments, positions())
               .position(count - 1, segments.length() - 1) +
           1;
  } else {
    return segments.value_count();
  }
}

/// Opens the operand `out`, and returns the mapping from `segments` to it.
DSTL_EITHER_SIDE
template <class Segments, class Out>
DSTL_FN auto places_in([[maybe_unused]] auto executor, index count, const Segments& segments,
                       Out& out) {
  using iterator = decltype(out.begin());
  const iterator first = out.open(detail::length_of_places(count, segments, out));
  if constexpr (allocating<decltype(executor)>) detail::require_distinct_elements(first);
  if constexpr (regular_segments<iterator> || ragged_segments<iterator>) {
    require_same_lengths(executor, count, segments, first);
    return into_segments<iterator>{first};
  } else if constexpr (regular_segments<Segments>) {
    return detail::into_tensor_like(segments, first);
  } else {
    return into_values<iterator, std::remove_cvref_t<decltype(segments.offsets())>>{
        first, segments.offsets()};
  }
}

}  // namespace dstl::detail
