// Scans many segments on the GPU.
//
// Segments that lie end to end are treated as one scan whose total restarts at each segment, which
// shares the work evenly whatever their lengths. Interleaved segments, such as columns, are scanned
// in tiles by columns.hpp. If those tiles would be half empty, each segment is cut into chunks with
// one thread for each.
#pragma once

#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/scan/runs.hpp>
#include <dstl/primitive/segmented_scan/columns.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

template <class T>
using restartable = run_total<T, int>;

/// Turns each element into a term of the restarting scan. An inclusive scan restarts at the first
/// element of a segment. An exclusive scan replaces the last element of a segment with the initial
/// value, and restarts there.
template <class Starts, class Op, class T, scan_kind Kind>
struct mark_restarts : library_function {
  Starts is_start;
  Op op;
  scan_start<T, Kind> start;

  template <class Numbered>
  DSTL_FN restartable<T> operator()(const Numbered& numbered) {
    const auto& [position, restarts, element] = numbered;
    if constexpr (Kind == scan_kind::exclusive_from) {
      if (restarts) return {1, start.initial.value};
    } else if constexpr (Kind == scan_kind::inclusive_from) {
      if (restarts && is_start.is_used(position))
        return {1, detail::convert<T>(op(start.initial.value, element))};
    }
    return {restarts ? 1 : 0, detail::convert<T>(element)};
  }
};

template <class In, class Out, class Starts, class Op, class T, scan_kind Kind>
void scan_end_to_end(gpu_executor gpu, index n, In in, Out out, Starts is_start, const Op& op,
                     const scan_start<T, Kind>& start) {
  const auto restarts = detail::tabulated(is_start) + (Kind == scan_kind::exclusive_from ? 1 : 0);
  const auto marked =
      detail::transformed(zip_iterator(positions(), restarts, detail::read_only(in)),
                          mark_restarts<Starts, Op, T, Kind>{{}, is_start, op, start});
  if constexpr (Kind == scan_kind::exclusive_from) {
    scan(gpu, n, marked, out, join_runs<T, Op>{op},
         exclusive_from(restartable<T>{1, start.initial.value}));
  } else {
    scan(gpu, n, marked, out, join_runs<T, Op>{op}, scan_start<restartable<T>>{});
  }
}

/// Tests whether a position is a multiple of `length`, without dividing. Multiplying by the inverse
/// of an odd number modulo 2^64 gives a small result exactly for the multiples of that number.
class is_multiple {
 public:
  explicit is_multiple(index length)
      : low_bits_(static_cast<std::uint64_t>((length & -length) - 1)) {
    const auto odd = static_cast<std::uint64_t>(length / (length & -length));
    inverse_ = odd;
    for (int doubling = 0; doubling < 5; ++doubling) inverse_ *= 2 - odd * inverse_;
    largest_quotient_ = UINT64_MAX / odd;
  }

  DSTL_FN bool operator()(index position) const {
    const auto bits = static_cast<std::uint64_t>(position);
    return (bits & low_bits_) == 0 && bits * inverse_ <= largest_quotient_;
  }

  [[nodiscard]] DSTL_FN bool is_used(index /*position*/) const { return true; }

 private:
  std::uint64_t low_bits_;
  std::uint64_t inverse_;
  std::uint64_t largest_quotient_;
};

template <class Out>
struct write_end_to_end {
  Out out;
  divisor length;

  template <class T>
  DSTL_FN void operator()(index position, const restartable<T>& result) const {
    const division place = length.divide(position);
    assign(out.at(place.quotient, place.remainder), result.total);
  }
};

/// Scans one chunk of one segment with one thread. The first pass finds only the chunk's total. The
/// second, in which `writes` is true, starts from the total of the earlier chunks and writes the
/// output.
template <class Segments, class Out, class Op, class T, scan_kind Kind>
struct scan_chunk {
  Segments segments;
  Out out;
  Op op;
  scan_start<T, Kind> start;
  divisor count;
  index chunks;
  index chunk_length;
  T* totals;
  bool writes;

  __device__ void operator()(index id) {
    constexpr int rows = items_in_flight<value_of<segment_iterator_of<Segments>>>;
    const auto [chunk, s] = count.divide(id);
    const auto in = segment_at(segments, s).first;
    const index end = smaller((chunk + 1) * chunk_length, segments.length());
    maybe<T> total{start.initial, Kind != scan_kind::inclusive && chunk == 0};
    if (writes && chunk > 0) total = {totals[s * (chunks - 1) + chunk - 1], true};
    for (index first = chunk * chunk_length; first < end; first += rows) {
      const auto own = batch_within<rows>(first, 1, end);
      auto items = own.load(in);
      DSTL_UNROLL
      for (int k = 0; k < rows; ++k) {
        if (own.has(k)) add(total, s, first + k, items[k]);
      }
    }

    if (!writes) assign(totals[s * (chunks - 1) + chunk], total.held.value);
  }

  template <class Element>
  __device__ void add(maybe<T>& total, index s, index i, const Element& element) {
    if (writes && Kind == scan_kind::exclusive_from) assign(out.at(s, i), total.held.value);
    if (Kind == scan_kind::exclusive_from && i + 1 == segments.length()) return;
    total = {total.present ? detail::convert<T>(op(total.held.value, element))
                           : detail::convert<T>(element),
             true};
    if (writes && Kind != scan_kind::exclusive_from) assign(out.at(s, i), total.held.value);
  }
};

template <regular_segments Segments, class Out, class Op, class T, scan_kind Kind>
void scan_segments(gpu_executor gpu, index count, const Segments& segments, const Out& out,
                   const Op& op, const scan_start<T, Kind>& start) {
  const index length = segments.length();
  if (count == 0 || length == 0) return;
  const is_multiple is_start(length);
  if (are_interleaved(count, segments)) {
    if constexpr (size_of<T> <= segmented_scan_tuning::widest_column_total) {
      if (column_tile<T>::suits(count, length))
        return detail::scan_columns(gpu, count, segments, out, op, start);
    }
    const index threads_wanted =
        current_card().multiprocessors * segmented_scan_tuning::threads_per_sm;
    const index chunk_length = larger(segmented_scan_tuning::least_chunk,
                                      divide_up(length, divide_up(threads_wanted, count)));
    const index chunks = divide_up(length, chunk_length);
    const auto totals = scratch<T>(gpu, count * (chunks - 1));
    scan_chunk<Segments, Out, Op, T, Kind> pass{
        segments, out, op, start, divisor(count), chunks, chunk_length, totals.data(), false};
    const auto run_pass = [&] {
      launch_tiles<1>(gpu, flat_tiling<1>{count * (pass.writes ? chunks : chunks - 1), 0},
                      call_action<decltype(pass)>{pass});
    };
    if (chunks > 1) {
      run_pass();
      scan_end_to_end(gpu, count * (chunks - 1), totals.data(), totals.data(),
                      is_multiple(chunks - 1), op, scan_start<T>{});
    }
    pass.writes = true;
    return run_pass();
  }
  if constexpr (std::is_same_v<value_of<decltype(out.flat())>, T>) {
    if (segments.is_one_array() && out.is_flat()) {
      return scan_end_to_end(gpu, count * length, segments.starts().address(), out.flat(), is_start,
                             op, start);
    }
  }
  scan_end_to_end(gpu, count * length, detail::end_to_end(segments, length),
                  sink_of<restartable<T>>(write_end_to_end<Out>{out, divisor(length)}), is_start,
                  op, start);
}

/// A bit for each position, which is set where a segment starts. It is also set for every value
/// outside the segments, so that the operator is never called on such a value.
template <class Offsets>
struct start_bits {
  using is_pack_giver = void;
  unsigned* words;
  Offsets offsets;
  index count;

  DSTL_FN bool operator()(index position) const {
    return (words[position >> 5U] >> (position & 31U) & 1U) != 0;
  }
  template <int N, class Put>
  __device__ void give(index position, Put put) const {
    const unsigned* word = words + (position >> 5U);
    const std::uint64_t both = std::uint64_t{word[1]} << 32U | word[0];
    const auto bits = static_cast<unsigned>(both >> (position & 31U));
    DSTL_UNROLL
    for (int i = 0; i < N; ++i) put(i, (bits >> i & 1U) != 0);
  }
  [[nodiscard]] DSTL_FN bool is_used(index position) const {
    return position >= static_cast<index>(offsets[0]) &&
           position < static_cast<index>(offsets[count]);
  }
};

/// Returns the initial value of a word of `start_bits`, with a bit set for each position outside
/// the segments.
template <class Offsets>
struct outside_bits {
  start_bits<Offsets> bits;

  DSTL_FN unsigned operator()(index word) const {
    const auto below = [&](index end) {
      return static_cast<unsigned>((std::uint64_t{1} << larger(0, smaller(end - 32 * word, 32))) -
                                   1);
    };
    return below(static_cast<index>(bits.offsets[0])) |
           ~below(static_cast<index>(bits.offsets[bits.count]));
  }
};

template <class Offsets>
struct set_start_bit {
  start_bits<Offsets> bits;

  __device__ void operator()(index s) const {
    const auto position = static_cast<index>(bits.offsets[s]);
    atomicOr(&bits.words[position >> 5U], 1U << (position & 31U));
  }
};

/// Writes only the results that lie within the segments. All values are scanned, because only the
/// device knows where the segments begin and end.
template <class T, class Offsets, class Out>
struct write_within_segments {
  Offsets offsets;
  index count;
  Out out;

  DSTL_FN void operator()(index position, const restartable<T>& result) const {
    const auto begin = static_cast<index>(offsets[0]);
    if (position >= begin && position < static_cast<index>(offsets[count]))
      assign(out.at(0, position - begin), result.total);
  }

  template <std::same_as<T*> Array = decltype(detail::declval<Out>().front())>
  [[nodiscard]] __device__ Array array_at(index position, index n) const {
    const auto begin = static_cast<index>(offsets[0]);
    const bool is_within = position >= begin && position + n <= static_cast<index>(offsets[count]);
    return is_within ? out.front() + (position - begin) : nullptr;
  }
};

template <ragged_segments Segments, class Out, class Op, class T, scan_kind Kind>
void scan_segments(gpu_executor gpu, index count, const Segments& segments, const Out& out,
                   const Op& op, const scan_start<T, Kind>& start) {
  using offsets_type = std::remove_cvref_t<decltype(segments.offsets())>;
  const index total = segments.value_count();
  if (count == 0 || total == 0) return;
  const auto words = scratch<unsigned>(gpu, total / 32 + 2);
  const start_bits<offsets_type> bits{words.data(), segments.offsets(), count};
  map(gpu, std::ssize(words), words.data(), outside_bits<offsets_type>{bits}, positions());
  for_each_index(gpu, count, set_start_bit<offsets_type>{bits});
  scan_end_to_end(gpu, total, detail::unwrap(segments.values()),
                  sink_of<restartable<T>>(
                      write_within_segments<T, offsets_type, Out>{segments.offsets(), count, out}),
                  bits, op, start);
}

}  // namespace dstl::detail
