// `accumulate_by_key` on the GPU.
//
// Each block totals a chunk of the input in shared memory, and then sends the totals to the table.
// So a frequent key reaches the table once for each chunk. If a sample shows too many keys for
// shared memory, the input is first split by key, so that each chunk has few. If most keys are
// different, it goes through the windows of primitive/regroup instead.
#pragma once

#include <cmath>

#include <dstl/primitive/accumulate_by_key/block_totals.hpp>
#include <dstl/primitive/regroup/array.hpp>
#include <dstl/primitive/regroup/table.hpp>
#include <dstl/simt/prefetch.hpp>

namespace dstl::detail {

/// The tuning constants of `accumulate_by_key`.
struct accumulate_tuning {
  /// One large block on each multiprocessor has room for more keys than several small ones.
  static constexpr int threads = 1024;
  /// The most shared memory for a block's totals. The rest stays L1 cache, for keys such as
  /// strings.
  static constexpr index most_bytes = 192 << 10;
  /// With wider entries than this, too few fit in shared memory, and each goes to the table.
  static constexpr index widest_entry = 512;
  /// The cells that a key tries. At half load, about one key in a hundred finds none.
  static constexpr int probes = 8;
  /// The bytes that a thread loads before it uses any.
  static constexpr index bytes_in_flight = 32;
  /// So few threads need a prefetch this many rounds ahead to keep the memory busy.
  static constexpr index rounds_ahead = 2;
  /// Below this length, a chunk takes less time than clearing and sending its totals.
  static constexpr index least_chunk = 2 * threads;
  /// A split input has this many chunks for each block. Each chunk sends its totals, so more would
  /// cost more than their balance gains.
  static constexpr index chunks_per_block = 4;
  /// A split aims for this many cells for each key of a part, since a chunk may span two parts.
  static constexpr index cells_per_key = 4;
  /// With fewer parts than this, too many chunks would have the same keys.
  static constexpr index fewest_parts = 16;
  /// While nothing hits, a warp tries the block's totals only once in this many rounds.
  static constexpr int rounds_per_try = 8;

  // Without an atomic instruction, the blocks that update one key take turns.

  /// One such turn takes about as long as a block needs for this many items.
  static constexpr double items_per_turn = 512;
  /// Turns are so slow that an input of this length is already worth splitting.
  static constexpr index least_split = 1 << 17;
};

/// Combines the values of a warp's lanes that have equal keys. Returns whether this lane is left
/// with a total. All lanes must call, whether or not each `has_item`.
template <class Key, class Value, class Equal, class Op>
__device__ bool combine_in_warp(bool has_item, const Key& key, unsigned hashed, Value& value,
                                const Equal& equal, Op& op) {
  const unsigned own = 1U << lane_id();
  unsigned peers = __match_any_sync(all_lanes, hashed) & __ballot_sync(all_lanes, has_item);
  if (!has_item) peers = own;
  const Key first_key = detail::shuffle(key, __ffs(static_cast<int>(peers)) - 1);
  const bool joins = has_item && ((peers & (own - 1)) == 0 || equal(first_key, key));
  peers &= __ballot_sync(all_lanes, joins);
  if (!joins) peers = own;

  // In each round, the peers of even rank take in the next one.
  const int rank = __popc(peers & (own - 1));
  unsigned later = peers & ~(own - 1) & ~own;
  for (int step = 1; __any_sync(all_lanes, later != 0) != 0; step *= 2) {
    const Value next =
        detail::shuffle(value, later == 0 ? lane_id() : __ffs(static_cast<int>(later)) - 1);
    const bool is_taken = (rank & step) != 0;
    if (later != 0 && !is_taken) assign(value, detail::convert<Value>(op(value, next)));
    const unsigned taken = __ballot_sync(all_lanes, is_taken);
    later = is_taken ? 0 : later & ~taken;
  }
  return has_item && rank == 0;
}

/// Cuts the input into a chunk for each block, or into more if those would exceed `longest_chunk`.
template <class Table, class Keys, class Values, class Op>
__global__ void __launch_bounds__(accumulate_tuning::threads, 1)
    accumulate_kernel(device_size size, index longest_chunk, unsigned* tickets, int cells,
                      Table table, Keys keys, Values values, Op op) {
  using key_type = typename Table::key_type;
  using value_type = typename Table::mapped_type;
  using totals_type = block_totals<key_type, value_type>;
  constexpr int threads = accumulate_tuning::threads;
  constexpr auto items =
      static_cast<int>(larger(1, smaller(4, accumulate_tuning::bytes_in_flight /
                                                (size_of<key_type> + size_of<value_type>))));
  const index n = size.settled();
  const index chunk =
      larger(accumulate_tuning::least_chunk,
             smaller(divide_up(n, index{gridDim.x} * threads) * threads, longest_chunk));
  const totals_type totals(static_cast<int>(smaller(cells, 2 * chunk)));
  const auto equal = detail::for_kernels(table.equal);
  const auto send = [&](const key_type& key, const value_type& value) {
    table.accumulate(key, table.hash_of(key), value, op);
  };

  const auto total_chunk = [&](tile_place place) {
    totals.clear();
    __syncthreads();
    const index begin = place.number * chunk;
    const index end = smaller(begin + chunk, n);
    int probes = accumulate_tuning::probes;
    int rounds = 0;
    for (index first = begin + thread_id(); first - lane_id() < end; first += items * threads) {
      const auto own = batch_within<items>(first, threads, end);
      auto held_keys = own.load(keys);
      auto held_values = own.load(values);
      const index ahead = first - thread_id() + accumulate_tuning::rounds_ahead * items * threads;
      if (ahead + items * threads <= end) {
        detail::prefetch_lines(keys + ahead, items * threads);
        detail::prefetch_lines(values + ahead, items * threads);
      }
      bool has_hit = false;
      // The items move down through the registers, so that the loop's body is compiled once.
      DSTL_NO_UNROLL
      for (int i = 0; i < items; ++i) {
        bool has_total = own.has(i);
        const unsigned hashed = has_total ? table.quick_hash_of(held_keys[0]) : 0;
        if constexpr (!totals_type::template has_instruction<Op>)
          has_total = combine_in_warp(has_total, held_keys[0], hashed, held_values[0], equal, op);
        if (has_total && totals.add(held_keys[0], hashed, held_values[0], probes, equal, op)) {
          has_hit = true;
        } else if (has_total) {
          send(held_keys[0], held_values[0]);
        }
        __syncwarp();
        DSTL_UNROLL
        for (int k = 1; k < items; ++k) {
          assign(held_keys[k - 1], held_keys[k]);
          assign(held_values[k - 1], held_values[k]);
        }
      }
      // While nothing hits, the table is full of other keys, and a search would be wasted.
      const bool tries =
          __any_sync(all_lanes, has_hit) != 0 || ++rounds % accumulate_tuning::rounds_per_try == 0;
      probes = tries ? accumulate_tuning::probes : 0;
    }
    __syncthreads();
    totals.for_each(send);
  };
  for_each_tile<device_size>(divide_up(n, chunk), total_chunk, tickets);
}

template <class Table>
struct part_of_key : library_function {
  Table table;
  index parts;

  DSTL_FN unsigned operator()(const typename Table::key_type& key) const {
    return static_cast<unsigned>(random_below(parts, table.hash_of(key)));
  }
};

/// Launches `accumulate_kernel` for one table and operator.
template <class Table, class Op>
struct accumulation {
  using totals = block_totals<typename Table::key_type, typename Table::mapped_type>;
  static constexpr bool takes_turns = !has_atomic_instruction<Op, typename Table::mapped_type>;

  gpu_executor gpu;
  const Table& table;
  const Op& op;
  /// Some shared memory is left for the kernel's static variables.
  index cells = smaller(accumulate_tuning::most_bytes, most_dynamic_bytes() - 1024) /
                (totals::cell_bytes * totals::cell_step) * totals::cell_step;

  static index fewest_to_split() {
    return takes_turns ? accumulate_tuning::least_split : regroup_tuning::fewest();
  }
  /// Returns how many repeats a sample must have for its keys to fit in shared memory. If misses
  /// would take turns, nearly all keys must fit.
  [[nodiscard]] int enough_repeats() const {
    constexpr index samples = regroup_tuning::samples;
    return static_cast<int>(takes_turns
                                ? samples - cells / 8
                                : smaller(samples * samples * 2 / 3 / cells, samples * 3 / 4));
  }

  /// Totals the items where they are. If blocks take turns, their number balances the two costs.
  template <class Keys, class Values>
  void run_directly(device_size n, const Keys& keys, const Values& values) const {
    const double balanced =
        std::sqrt(static_cast<double>(n.most) / accumulate_tuning::items_per_turn);
    run(n, takes_turns ? static_cast<index>(balanced) + 1 : largest_index, largest_index, nullptr,
        keys, values);
  }

  /// Splits the items by key if a sample has too many, and totals them.
  template <class Keys, class Values>
  void run_in_parts(device_size n, const Keys& keys, const Values& values) const {
    const index wanted =
        divide_up(accumulate_tuning::cells_per_key * smaller(table.most_keys(), n.most), cells);
    const index parts = smaller(larger(wanted, accumulate_tuning::fewest_parts), most_bins);
    regrouped<typename Table::key_type, typename Table::mapped_type> items(gpu, n);
    items.consider(keys, values, part_of_key<Table>{{}, table, parts},
                   detail::transformed(keys, hash_in<Table>{table}),
                   {parts, false, fewest_to_split(), enough_repeats()});
    run_directly(items.unmoved(), keys, values);
    if (!items.may_have_moved()) return;
    const index chunks = accumulate_tuning::chunks_per_block * current_card().multiprocessors;
    const auto copy = read_from(items.copy());
    run(items.moved(), largest_index, divide_up(n.most, chunks), items.tickets(), copy.keys,
        copy.values);
  }

 private:
  template <class Keys, class Values>
  void run(device_size n, index most_blocks, index longest_chunk, unsigned* tickets,
           const Keys& keys, const Values& values) const {
    launch_shape shape(smaller(smaller(most_blocks, current_card().multiprocessors),
                               divide_up(n.most, accumulate_tuning::least_chunk)),
                       accumulate_tuning::threads);
    shape.shared_bytes = cells * totals::cell_bytes;
    launch_kernel(accumulate_kernel<Table, Keys, Values, Op>, shape, gpu.stream, n, longest_chunk,
                  tickets, static_cast<int>(cells), table, keys, values, op);
  }
};

template <class Table, class Keys, class Values, class Op>
  requires(block_totals<typename Table::key_type, typename Table::mapped_type>::cell_bytes <=
           accumulate_tuning::widest_entry)
void accumulate_by_key(gpu_executor gpu, extent auto length, const Table& table, Keys given_keys,
                       Values given_values, const Op& op) {
  using key_type = typename Table::key_type;
  using value_type = typename Table::mapped_type;
  const device_size n = as_device_size(length);
  if (n.most == 0) return;
  const auto keys = detail::converted_to<key_type>(given_keys);
  const auto values = detail::converted_to<value_type>(given_values);
  const accumulation<Table, Op> work{gpu, table, op};
  if constexpr (has_atomic_instruction<Op, value_type> && requires { table.array_size; }) {
    if (regroup_tuning::may_pay(n.most, table.array_size * size_of<value_type>)) {
      regrouped<key_type, value_type> items(gpu, n);
      const array_windows<value_type> windows(table.array_size);
      windows.consider(items, keys, values);
      work.run_directly(items.unmoved(), keys, values);
      return detail::finish_windows(
          items, reduce_through_window<value_type, Op, decltype(table.out)>{windows, table.out,
                                                                            table.array_size, op});
    }
  } else if constexpr (splittable<key_type> && splittable<value_type>) {
    if constexpr (has_packed_slots<Table> && word_sized<value_type>) {
      const auto direct = [&](auto... items) { work.run_directly(items...); };
      if (windows_may_pay(table, n.most))
        return detail::insert_by_windows(gpu, n, table, keys, values, op, direct);
    }
    if (n.most >= work.fewest_to_split() && table.most_keys() > work.cells / 2)
      return work.run_in_parts(n, keys, values);
  }
  work.run_directly(n, keys, values);
}

}  // namespace dstl::detail
