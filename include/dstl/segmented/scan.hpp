// Scans that restart in each segment. The output is either segments of the same lengths, or a plain
// range in which each total has the same position as its element has in the input. The output may
// be the same range as the input.
#pragma once

#include <dstl/algorithm/scan.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/segmented_scan.hpp>
#include <dstl/segmented/places.hpp>

namespace dstl {
namespace detail {

/// Returns whether writing a total to `out` could overwrite an input element that has not been read
/// yet.
template <class Executor, class Segments, class Out>
bool is_overwritten(Executor executor, index count, const Segments& segments, Out& out) {
  using iterator = decltype(out.begin());
  if constexpr (regular_segments<iterator>) {
    return overlap_in(executor, segments, count, out.begin(), count) == overlap::other;
  } else if constexpr (ragged_segments<iterator>) {
    const auto to = detail::unwrap(out.begin().values());
    const overlap found = overlap_in(executor, detail::unwrap(segments.values()),
                                     segments.value_count(), to, out.begin().value_count());
    return found == overlap::other ||
           (found == overlap::in_step && overlap_in(executor, segments.offsets(), 1,
                                                    out.begin().offsets(), 1) != overlap::in_step);
  } else if constexpr (ragged_segments<Segments>) {
    const index n = segments.value_count();
    return overlap_in(executor, detail::unwrap(segments.values()), n, out.begin(), n) ==
           overlap::other;
  } else {
    if constexpr (std::is_pointer_v<iterator>) {  // A dense tensor can be scanned in place.
      if (sizeof *out.begin() == sizeof *segments.starts().origin() &&
          segments.is_dense_at(out.begin()))
        return false;
    }
    const index n =
        (segments.starts().position() + count + segments.dense_step()) * segments.length();
    return overlap_in(executor, segments, count, out.begin(), smaller(n, out.size())) !=
           overlap::none;
  }
}

/// Copies the memory under the segments to scratch memory and scans that copy, so that the output
/// may overlap the input.
template <class Executor, class Segments>
void scan_copy(Executor executor, index count, const Segments& segments, const auto&... rest) {
  if constexpr (regular_segments<Segments>) {
    using element = value_of<segment_iterator_of<Segments>>;
    for_each_footprint(segments, count, [&](const footprint& all) {
      const auto* first =
          reinterpret_cast<const element*>(all.begin);  // NOLINT(performance-no-int-to-ptr)
      const auto copy = scratch<element>(
          executor, divide_up(static_cast<index>(all.end - all.begin), size_of<element>));
      using bytes = pointer_in<char, Executor::memory_space>;
      transfer(bytes(reinterpret_cast<char*>(const_cast<element*>(first))),
               static_cast<index>(all.end - all.begin), bytes(reinterpret_cast<char*>(copy.data())),
               {executor.stream, false});
      scan_segments(executor, count,
                    segments.moved_by(static_cast<index>(
                        reinterpret_cast<std::uintptr_t>(copy.data()) - all.begin)),
                    rest...);
    });
  } else {
    const auto copy =
        detail::scratch_copy(executor, segments.value_count(), detail::unwrap(segments.values()));
    scan_segments(executor, count, segments.with_values(copy.data()), rest...);
  }
}

/// The body of both segmented scans.
DSTL_EITHER_SIDE
template <class Executor, class In, class Out>
DSTL_FN void scan_each(Executor executor, In& in, Out& out, auto op, auto start) {
  const index count = in.size();
  const auto segments = segments_of(in);
  const auto places = places_in(executor, count, segments, out);
  const auto plan =
      scan_plan<segment_element_of<In>, typename written_type<Out>::type>(executor, op, start);
  bool is_done = false;
  if constexpr (allocating<Executor> && Out::longest_part == largest_index) {
    is_done = count > 0 && is_overwritten(executor, count, segments, out);
    if (is_done) scan_copy(executor, count, segments, places, plan.first, plan.second);
  }
  if (!is_done) scan_segments(executor, count, segments, places, plan.first, plan.second);
  out.close(length_of_places(count, segments, out));
}

struct segmented_inclusive_scan_definition
    : extension<signature<takes::input, takes::placed, takes::sum, takes::initial>> {
  DSTL_BODY static void run(auto executor, sequence auto& segments, sequence auto& out, auto op,
                            const auto& initial) {
    using term = segment_element_of<decltype(segments)>;
    using written = typename written_type<std::remove_reference_t<decltype(out)>>::type;
    scan_each(executor, segments, out, op,
              inclusive_from<wide_total<decltype(op), term, written>>(
                  widened_initial<decltype(op), term, written>(initial)));
  }
};

struct segmented_exclusive_scan_definition
    : extension<signature<takes::input, takes::placed, takes::value, takes::sum>> {
  DSTL_BODY static void run(auto executor, sequence auto& segments, sequence auto& out,
                            const auto& initial, auto op) {
    using written = typename written_type<std::remove_reference_t<decltype(out)>>::type;
    scan_each(executor, segments, out, op,
              exclusive_from(
                  widened_initial<decltype(op), segment_element_of<decltype(segments)>, written>(
                      initial)));
  }
};

}  // namespace detail

namespace segmented {

/// `inclusive_scan([executor,] segments, out[, op[, initial]])`
///
/// Writes running totals that restart in each segment. `out` is either segments of the same
/// lengths, or a plain range laid out like the input. `out` may be the input itself. `op` must be
/// associative, but need not be commutative. The call needs a little scratch memory.
///
/// @snippet doc/algorithms.cu segmented_scan
DSTL_CONSTANT detail::algorithm<detail::segmented_inclusive_scan_definition> inclusive_scan{};

/// `exclusive_scan([executor,] segments, out, initial[, op])`
///
/// Like `segmented::inclusive_scan`, but each result is the total of `initial` and the earlier
/// elements of the segment.
///
/// @snippet doc/algorithms.cu segmented_scan
DSTL_CONSTANT detail::algorithm<detail::segmented_exclusive_scan_definition> exclusive_scan{};

}  // namespace segmented
}  // namespace dstl
