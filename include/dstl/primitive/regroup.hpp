// The primitive that turns scattered accesses into local ones, on the GPU.
//
// A random access to memory that does not fit in the L2 cache costs as much as streaming a hundred
// bytes. So it pays to split the items first by where they are going, into parts whose destination
// fits in shared memory. It does not pay if the items already keep to a few places. A kernel finds
// that out from a sample, so the host need not wait.
#pragma once

#include <dstl/primitive/map.hpp>
#include <dstl/primitive/split.hpp>
#include <dstl/simt/tile_loop.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// The tuning constants of `regrouped`.
struct regroup_tuning {
  /// The sample is drawn from stretches of this many items. Scattered items would evict a cache
  /// line from the L2 cache within about one stretch.
  static constexpr index stretch = 1 << 19;
  /// Several stretches are tried, because a range may change its nature part of the way through.
  static constexpr int stretches = 4;
  /// The items that are drawn from each stretch. If they go to `p` places, about `samples^2 / 2p`
  /// of them repeat an earlier one's place.
  static constexpr int samples = 4096;
  static constexpr int sampling_threads = 1024;
  /// The size of a place in memory. Larger places let a sample of this size show any repeats.
  static constexpr index place_bytes = 256;
  /// With this many repeats, a stretch touches about 20 MB, which the L2 cache of a large GPU
  /// holds.
  static constexpr int local_repeats = 100;
  /// The threads of a block that finishes a part, and the blocks on a multiprocessor. While one
  /// block waits at a barrier, the others keep the memory busy.
  static constexpr int threads = 512;
  static constexpr int blocks_per_sm = 3;

  /// Returns the base-2 logarithm of the elements in a part's destination, which is called its
  /// window.
  static int window_bits(index element_bytes) {
    const index bytes =
        most_dynamic_bytes() >= 200 << 10 ? 64 << 10 : smaller(32 << 10, most_dynamic_bytes() / 2);
    return static_cast<int>(std::bit_width(static_cast<std::size_t>(bytes / element_bytes))) - 1;
  }
  /// Returns the fewest items for which the split's launches do not matter.
  static index fewest() { return current_card().cache_bytes / 8; }
  /// Returns whether a split could speed up `n` accesses to `bytes` of memory. It cannot if most of
  /// those bytes stay in the cache, or if few accesses share a cache line.
  static bool may_pay(index n, index bytes) {
    return n >= fewest() && bytes > 2 * current_card().cache_bytes && n >= 2 * bytes / line_bytes;
  }
};

/// What the kernels of a `regrouped` share.
struct regroup_state {
  index unmoved;  ///< The number of items, or 0 if they are split.
  index moved;    ///< The number of items if they are split, or else 0.
  index left;     ///< The number of items that finishing the parts has left over.
  unsigned tickets;
};

/// Decides to split the items unless the sample of every stretch has `enough` repeats. `places`
/// holds a number for each item, which is the same for items that go to the same place.
template <class Places>
__global__ void __launch_bounds__(regroup_tuning::sampling_threads)
    choose_regrouping_kernel(device_size size, index fewest, Places places, int enough,
                             regroup_state* state) {
  constexpr int threads = regroup_tuning::sampling_threads;
  constexpr int each = regroup_tuning::samples / threads;
  constexpr int cells = 2 * regroup_tuning::samples;
  auto* seen = shared_array<unsigned, cells, this_kernel<Places>>();
  const index n = size.settled();
  const index length = smaller(n, regroup_tuning::stretch);
  bool is_scattered = false;
  for (int part = 0; part < regroup_tuning::stretches && n >= fewest && !is_scattered; ++part) {
    const index begin = (n - length) / (2 * regroup_tuning::stretches) * (2 * part + 1);
    for (int i = thread_id(); i < cells; i += threads) seen[i] = 0;
    std::uint64_t drawn[each];
    DSTL_UNROLL
    for (int i = 0; i < each; ++i) {
      const index at = begin + random_below(length, random_bits(part, i * threads + thread_id()));
      drawn[i] = random_bits(places[at], 0);
    }
    __syncthreads();
    int repeats = 0;
    DSTL_UNROLL
    for (const std::uint64_t bits : drawn) {
      const auto tag = static_cast<unsigned>(bits >> 32U) | 1U;
      repeats += __syncthreads_count(atomicExch(&seen[bits % cells], tag) == tag);
    }
    is_scattered = repeats < enough;
  }
  if (threadIdx.x != 0) return;
  *state = {is_scattered ? 0 : n, is_scattered ? n : 0, 0, 0};
}

/// Some items of one part, which all the threads of a block handle together.
template <class Key, class Value>
struct piece_of_part {
  int part;
  key_columns<Key, Value> items;
  int size;
  bool is_whole;  ///< Whether no other block has items of this part.

  /// Calls `use(key, value)` for this thread's items, which it loads `Items` at a time.
  template <int Items, class Use>
  __device__ void for_each(Use use) const {
    DSTL_NO_UNROLL
    for (int first = thread_id(); first < size; first += Items * regroup_tuning::threads) {
      const auto own = batch_within<Items>(first, regroup_tuning::threads, size);
      auto keys = own.load(items.keys);
      if constexpr (std::is_same_v<Value, no_values>) {
        for_each_item(own, [&](int i) { use(keys[i], no_values{}); });
      } else {
        auto values = own.load(items.values);
        for_each_item(own, [&](int i) { use(keys[i], values[i]); });
      }
    }
  }
};

/// Calls `finish(piece)` for pieces that cover all the items. A part of up to `longest` items is
/// one piece, and a longer one is shared among blocks.
template <class Key, class Value, class Finish>
__global__ void __launch_bounds__(regroup_tuning::threads,
                                  resident_blocks(regroup_tuning::blocks_per_sm))
    finish_parts_kernel(key_columns<Key, Value> items, part_ends parts, index longest,
                        regroup_state* state, Finish finish) {
  const index n = state->moved;
  const auto is_whole = [&](int part) {
    return parts.end_of(part) - parts.start_of(part) <= longest;
  };
  // A block takes the whole parts that start in its stretch, and its share of the longer ones.
  const auto finish_stretch = [&](tile_place stretch) {
    const index begin = stretch.number * longest;
    const index end = smaller(begin + longest, n);
    for (int part = parts.part_at(begin); parts.count > part && parts.start_of(part) < end;
         ++part) {
      const bool whole = is_whole(part);
      const index first = whole ? parts.start_of(part) : larger(parts.start_of(part), begin);
      const index last = whole ? parts.end_of(part) : smaller(parts.end_of(part), end);
      if (first < begin || first == last) continue;
      finish(piece_of_part<Key, Value>{part, items + first, static_cast<int>(last - first), whole});
      __syncthreads();
    }
  };
  for_each_tile<device_size>(divide_up(n, longest), finish_stretch, &state->tickets);
}

/// Collects the items that `finish` cannot handle.
template <class Key, class Value>
struct leftovers {
  key_columns<Key, Value> items;
  index* count;

  __device__ void add(const Key& key, [[maybe_unused]] const Value& value) const {
    const index at = update_atomically(*count, index{1}, plus<>{});
    assign(items.keys[at], key);
    if constexpr (!std::is_same_v<Value, no_values>) assign(items.values[at], value);
  }
};

/// When and how to split. `choose_regrouping_kernel` explains `fewest` and `enough`.
struct regroup_plan {
  index parts;
  bool has_leftovers = false;
  index fewest = regroup_tuning::fewest();
  int enough = regroup_tuning::local_repeats;
};

/// A range of keys with values, which the device may have copied into parts. The caller handles the
/// first `unmoved()` items where they are, and then the copy. One of the two is empty.
template <splittable Key, splittable Value>
class regrouped {
 public:
  regrouped(gpu_executor gpu, extent auto n) : gpu_(gpu), n_(as_device_size(n)) {}

  /// Queues the choice and the split, unless there are too many parts or there is no memory.
  template <class Keys, class Values, class PartOf, class Places>
  void consider(const Keys& keys, const Values& values, const PartOf& part_of, const Places& places,
                const regroup_plan& plan) {
    if (plan.parts > most_split_bins) return;
    try {
      auto chosen = scratch<regroup_state>(gpu_, 1);
      launch_kernel(choose_regrouping_kernel<Places>, {1, regroup_tuning::sampling_threads},
                    gpu_.stream, n_, plan.fewest, places, plan.enough, chosen.data());
      // A call that waits anyway reads the choice, which may save it the memory and the launches.
      if (gpu_.may_wait && known_size(gpu_, device_size{&chosen.data()->moved, n_.most}) == 0)
        return;
      const index spare = plan.has_leftovers || plan.parts > most_bins ? n_.most : 0;
      memory made{std::move(chosen),
                  scratch<unsigned long long>(gpu_, plan.parts),
                  {gpu_, n_.most},
                  {gpu_, spare}};
      detail::split_by_bin(gpu_, {&made.state.data()->moved, n_.most},
                           key_sources<Keys, Values>{keys, values}, made.copy.get(),
                           made.spare.get(), static_cast<int>(plan.parts), part_of,
                           made.ends.data());
      memory_ = std::move(made);
    } catch (const std::bad_alloc&) {
      return;  // The items stay where they are.
    }
  }

  [[nodiscard]] bool may_have_moved() const { return memory_.state.size() > 0; }
  [[nodiscard]] device_size unmoved() const {
    return may_have_moved() ? device_size{&state()->unmoved, n_.most} : n_;
  }

  // The remaining members are only for items that `may_have_moved`.

  [[nodiscard]] device_size moved() const { return {&state()->moved, n_.most}; }
  [[nodiscard]] key_columns<Key, Value> copy() const { return memory_.copy.get(); }
  /// Returns a zeroed counter for `for_each_tile`, for a kernel that runs in place of `finish`.
  [[nodiscard]] unsigned* tickets() const { return &state()->tickets; }
  [[nodiscard]] leftovers<Key, Value> left() const { return {memory_.spare.get(), &state()->left}; }

  /// Launches `finish_parts_kernel`, with `shared_bytes` for the window.
  template <class Finish>
  void finish(index longest, index shared_bytes, const Finish& f) const {
    launch_shape shape(
        blocks_for(moved(), divide_up(n_.most, longest), regroup_tuning::blocks_per_sm),
        regroup_tuning::threads);
    shape.shared_bytes = shared_bytes;
    const part_ends parts{memory_.ends.data(), static_cast<int>(memory_.ends.size())};
    launch_kernel(finish_parts_kernel<Key, Value, Finish>, shape, gpu_.stream, copy(), parts,
                  longest, state(), f);
  }

 private:
  struct arrays {
    arrays(gpu_executor gpu, index n)
        : keys(scratch<Key>(gpu, n)),
          values(scratch<Value>(gpu, std::is_same_v<Value, no_values> ? 0 : n)) {}
    [[nodiscard]] key_columns<Key, Value> get() const { return {keys.data(), values.data()}; }

    device_scratch<Key> keys;
    device_scratch<Value> values;
  };
  struct memory {
    device_scratch<regroup_state> state;
    device_scratch<unsigned long long> ends;
    arrays copy;
    arrays spare;
  };

  [[nodiscard]] regroup_state* state() const { return memory_.state.data(); }

  gpu_executor gpu_;
  device_size n_;
  memory memory_{
      scratch<regroup_state>(gpu_, 0), scratch<unsigned long long>(gpu_, 0), {gpu_, 0}, {gpu_, 0}};
};

}  // namespace dstl::detail
