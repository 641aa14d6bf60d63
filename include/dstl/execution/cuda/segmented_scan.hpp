// Scans many segments on the GPU. The contract is in ../segmented_scan.hpp.
//
// Segments laid end to end are one scan whose totals can restart, so any lengths share the work
// evenly. Interleaved segments, such as columns, get a thread for each chunk instead.
#pragma once

#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/scan.hpp>
#include <dstl/execution/segments.hpp>
#include <dstl/iterator/sink.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

template <class T>
struct restartable {
  T total;
  int restarts;  // A whole register, which saves unpacking it.

  DSTL_FN operator T() const { return total; }
};

template <class T, class Op>
struct add_unless_restarted {
  Op op;

  DSTL_FN restartable<T> operator()(const restartable<T>& a, const restartable<T>& b) {
    return {b.restarts != 0 ? b.total : static_cast<T>(op(a.total, b.total)),
            a.restarts | b.restarts};
  }
};

/// An inclusive scan restarts at a segment's first element. An exclusive one drops the last
/// element, and restarts there from the initial value.
template <class Starts, class Op, class T, scan_kind Kind>
struct mark_restarts {
  Starts is_start;
  Op op;
  scan_start<T, Kind> start;

  template <class Numbered>
  DSTL_FN restartable<T> operator()(const Numbered& numbered) {
    const auto& [position, element] = numbered;
    const bool restarts = is_start(Kind == scan_kind::exclusive_from ? position + 1 : position);
    if constexpr (Kind == scan_kind::exclusive_from) {
      if (restarts) return {start.initial.value, 1};
    } else if constexpr (Kind == scan_kind::inclusive_from) {
      if (restarts) return {static_cast<T>(op(start.initial.value, element)), 1};
    }
    return {static_cast<T>(element), restarts ? 1 : 0};
  }
};

template <class In, class Out, class Starts, class Op, class T, scan_kind Kind>
void scan_end_to_end(gpu_executor gpu, index n, In in, Out out, Starts is_start, const Op& op,
                     const scan_start<T, Kind>& start) {
  const auto marked = transformed(zip_iterator(positions(), read_only(in)),
                                  mark_restarts<Starts, Op, T, Kind>{is_start, op, start});
  if constexpr (Kind == scan_kind::exclusive_from) {
    scan(gpu, n, marked, out, add_unless_restarted<T, Op>{op},
         exclusive_from(restartable<T>{start.initial.value, 1}));
  } else {
    scan(gpu, n, marked, out, add_unless_restarted<T, Op>{op}, scan_start<restartable<T>>{});
  }
}

/// Tests for a multiple without dividing: times the inverse of an odd number modulo 2^64, exactly
/// its multiples become small.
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

 private:
  std::uint64_t low_bits_;
  std::uint64_t inverse_;
  std::uint64_t largest_quotient_;
};

template <class Segments>
struct read_end_to_end {
  Segments segments;
  divisor length;

  DSTL_FN auto operator()(index position) const {
    const division place = length.divide(position);
    return segment_at(segments, place.quotient).first[place.remainder];
  }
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

/// One thread scans one chunk of one segment: first for its total alone, and then from the total of
/// the chunks before it.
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
    constexpr index batch =
        larger(1, smaller(16, 64 / size_of<value_of<segment_iterator_of<Segments>>>));
    const auto [chunk, s] = count.divide(id);
    const auto in = segment_at(segments, s).first;
    const index end = smaller((chunk + 1) * chunk_length, segments.length());
    maybe<T> total{start.initial, Kind != scan_kind::inclusive && chunk == 0};
    if (writes && chunk > 0) total = {totals[s * chunks + chunk - 1], true};
    for (index first = chunk * chunk_length; first < end; first += batch) {
      slot<value_of<decltype(in)>> elements[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (first + k < end) assign(elements[k].value, in[first + k]);
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (first + k < end) add(total, s, first + k, elements[k].value);
      }
    }
    if (!writes) assign(totals[s * chunks + chunk], total.held.value);
  }

  template <class Element>
  __device__ void add(maybe<T>& total, index s, index i, const Element& element) {
    if (writes && Kind == scan_kind::exclusive_from) assign(out.at(s, i), total.held.value);
    total = {
        total.present ? static_cast<T>(op(total.held.value, element)) : static_cast<T>(element),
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
    const index threads_wanted = index{cuda_context::current().multiprocessors()} * 7500;
    const index chunk_length = larger(64, divide_up(length, divide_up(threads_wanted, count)));
    const index chunks = divide_up(length, chunk_length);
    const auto totals = scratch<T>(gpu, chunks > 1 ? count * chunks : 0);
    scan_chunk<Segments, Out, Op, T, Kind> pass{
        segments, out, op, start, divisor(count), chunks, chunk_length, totals.data(), false};
    const auto run_pass = [&] {
      launch_tiles<1>(gpu, flat_walk<1>{count * chunks, 0}, call_action<decltype(pass)>{pass});
    };
    if (chunks > 1) {
      run_pass();
      scan_end_to_end(gpu, count * chunks, totals.data(), totals.data(), is_multiple(chunks), op,
                      scan_start<T>{});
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
  scan_end_to_end(
      gpu, count * length, tabulated(read_end_to_end<Segments>{segments, divisor(length)}),
      sink_of<restartable<T>>(write_end_to_end<Out>{out, divisor(length)}), is_start, op, start);
}

/// A bit for each position, set where a segment starts.
struct start_bits {
  unsigned* words;

  DSTL_FN bool operator()(index position) const {
    return (words[position >> 5U] >> (position & 31U) & 1U) != 0;
  }
};

template <class Offsets>
struct set_start_bit {
  Offsets offsets;
  start_bits bits;

  __device__ void operator()(index s) const {
    const auto position = static_cast<index>(offsets[s]);
    atomicOr(&bits.words[position >> 5U], 1U << (position & 31U));
  }
};

/// Only the device knows where the segments begin and end, so all values are scanned, and this
/// keeps what lies outside them unwritten.
template <class Offsets, class Out>
struct write_within_segments {
  Offsets offsets;
  index count;
  Out out;

  template <class T>
  DSTL_FN void operator()(index position, const restartable<T>& result) const {
    const auto begin = static_cast<index>(offsets[0]);
    if (position >= begin && position < static_cast<index>(offsets[count]))
      assign(out.at(0, position - begin), result.total);
  }
};

template <ragged_segments Segments, class Out, class Op, class T, scan_kind Kind>
void scan_segments(gpu_executor gpu, index count, const Segments& segments, const Out& out,
                   const Op& op, const scan_start<T, Kind>& start) {
  using offsets_type = std::remove_cvref_t<decltype(segments.offsets())>;
  const index total = segments.value_count();
  if (count == 0 || total == 0) return;
  const auto words = scratch<unsigned>(gpu, total / 32 + 1);
  set_bytes(words.data(), 0, std::ssize(words) * size_of<unsigned>, gpu.stream);
  const start_bits bits{words.data()};
  for_each_index(gpu, count, set_start_bit<offsets_type>{segments.offsets(), bits});
  scan_end_to_end(gpu, total, unwrap(segments.values()),
                  sink_of<restartable<T>>(
                      write_within_segments<offsets_type, Out>{segments.offsets(), count, out}),
                  bits, op, start);
}

}  // namespace dstl::detail

#endif
