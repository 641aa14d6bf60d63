// Finds up to 256 least elements on the GPU, with one pass over the input and few launches.
//
// The elements are dealt into stripes, and the minimum of each stripe forms the next level. That is
// repeated until a level has 1,024 minima. The `count` least elements of a level must lie in the
// stripes of the `count` least minima above it, so one block goes down the levels and reads only
// those stripes.
#pragma once

#include <dstl/primitive/map.hpp>
#include <dstl/primitive/select/tuning.hpp>
#include <dstl/simt/least_so_far.hpp>

namespace dstl::detail {

/// Returns the least element of stripe `s`, which has the positions `s`, `s + count` and so on, so
/// that neighbouring threads' reads are coalesced. The first `longer` stripes have `length + 1`
/// elements, and the others have `length`.
template <class In, class Less>
struct least_of_stripe {
  In in;
  index count;
  index length;
  index longer;
  Less less;

  __device__ value_of<In> operator()(index s) {
    constexpr int in_flight = items_in_flight<value_of<In>>;
    slot<value_of<In>> least = value_of<In>(in[s]);
    In next = in + s;
    const auto take = [&](int present) {
      pack<value_of<In>, in_flight> items;
      DSTL_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        if (i < present) next = next + count;
        assign(items[i], *next);
      }
      DSTL_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        if (less(items[i], least.value)) least = items[i];
      }
    };
    index left = s < longer ? length : length - 1;
    for (; left >= in_flight; left -= in_flight) take(in_flight);
    if (left > 0) take(static_cast<int>(left));
    return least.value;
  }
};

/// Deals `n` elements into `stripes` stripes, and writes the least element of each to `minima`.
template <class In, class Less>
void find_minima(gpu_executor gpu, index n, In in, index stripes, value_of<In>* minima,
                 const Less& less) {
  const map_action<least_of_stripe<In, Less>> least{{in, stripes, n / stripes, n % stripes, less}};
  launch_tiles<1>(gpu, flat_tiling<1>{stripes, 0}, least, minima, positions());
}

/// The sizes and offsets of the levels of minima, which are stored end to end with the top level
/// first. `count` is the number of levels, and `stripe` is the length of a stripe.
struct levels_of_minima {
  static constexpr int top = select_tuning::top_level;

  int count = 0;
  int stripe = 1;

  explicit levels_of_minima(index n) {
    if (n <= 2 * top) return;
    for (index reached = top; reached < n; reached *= select_tuning::longest_few_stripe) ++count;
    while (size(count) < n) ++stripe;
  }

  [[nodiscard]] index size(int level) const { return level == 0 ? top : stripe * size(level - 1); }
  [[nodiscard]] index start(int level) const {
    return level == 0 ? 0 : start(level - 1) + size(level - 1);
  }
};

template <class In, class Out, class Less>
__global__ void __launch_bounds__(least_so_far<value_of<In>, Less>::threads)
    select_few_kernel(index n, In in, const value_of<In>* minima, levels_of_minima levels,
                      int wanted, Out out, Less less) {
  wait_for_earlier_kernel();
  using kernel = this_kernel<In, Out, Less>;
  using best = least_so_far<value_of<In>, Less, kernel>;
  constexpr int in_flight = (items_in_flight<value_of<In>> + 1) / 2;
  auto* chosen = shared_array<index, select_tuning::most_few, kernel>();
  if (threadIdx.x == 0) chosen[0] = 0;
  best least(wanted, less);
  index stripes = 1;
  int count = 1;

  for (int level = 0;; ++level) {
    // The top level is treated as a single stripe.
    const bool is_input = level == levels.count;
    const int length =
        level > 0 ? levels.stripe : static_cast<int>(is_input ? n : levels_of_minima::top);
    const index size = is_input ? n : stripes * length;
    // A candidate's number holds its stripe in the low `bits` bits, and its row in the stripe above
    // them.
    const int bits = 32 - __clz(count - 1);
    const auto position_of = [&](int number) {
      const int own = number & ((1 << bits) - 1);
      return own < count ? chosen[own] + (number >> bits) * stripes : size;
    };
    for (int first = thread_id(); first - thread_id() < length << bits;
         first += in_flight * best::threads) {
      auto offered = slot<pack<typename best::candidate, in_flight>>::blank().value;
      unsigned present = 0;
      DSTL_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        offered[i].number = first + i * best::threads;
        const index at = position_of(offered[i].number);
        if (at >= size) continue;
        present |= 1U << i;
        auto& element = offered[i].element.value;
        is_input ? assign(element, in[at]) : assign(element, minima[at]);
      }
      least.offer(offered, present);
    }

    const int found = least.sort();
    const bool has_one = thread_id() < found;
    // If too few were found, `less` is inconsistent and any elements are acceptable.
    if (found < wanted) {
      if (thread_id() < wanted) assign(out[thread_id()], in[thread_id()]);
      return;
    }
    if (is_input) {
      if (has_one) assign(out[thread_id()], best::kept()[thread_id()].element.value);
      return;
    }
    const index own = has_one ? position_of(best::kept()[thread_id()].number) : 0;
    least.clear();
    if (has_one) chosen[thread_id()] = own;
    __syncthreads();
    count = found;
    minima += size;
    stripes = size;
  }
}

/// Writes the `count` least elements in sorted order. `count` must not exceed
/// `select_tuning::most_few`.
template <class In, class Out, class Less>
void select_few(gpu_executor gpu, index n, In in, index count, Out out, const Less& less) {
  const levels_of_minima levels(n);
  const auto minima = scratch<value_of<In>>(gpu, levels.start(levels.count));
  const auto fill_level = [&](int level, auto from, index size) {
    detail::find_minima(gpu, size, from, levels.size(level), minima.data() + levels.start(level),
                        less);
  };
  if (levels.count > 0) fill_level(levels.count - 1, in, n);
  for (int level = levels.count - 1; level > 0; --level)
    fill_level(level - 1, detail::read_only(minima.data() + levels.start(level)),
               levels.size(level));
  launch_kernel(select_few_kernel<In, Out, Less>,
                starting_early({1, least_so_far<value_of<In>, Less>::threads}), gpu.stream, n, in,
                minima.data(), levels, static_cast<int>(count), out, less);
}

}  // namespace dstl::detail
