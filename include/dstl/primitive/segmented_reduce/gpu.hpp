// Reduces many segments on the GPU.
//
// A plan cuts the segments into tasks, and one kernel runs each task with a group of threads. An
// arrangement sets the size and layout of the groups, so that a warp reads neighbouring elements.
// Long segments are cut into chunks, whose partial results a later launch merges.
#pragma once

#include <dstl/primitive/map.hpp>
#include <dstl/primitive/reduce/team.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

/// The tuning constants of the segmented reduction.
struct segmented_reduce_tuning {
  /// Four blocks fill half of a multiprocessor's threads, and leave each thread 64 registers.
  static constexpr int blocks_per_sm = 4;
  /// With this many loads in flight for each thread, those blocks hide the latency of memory.
  static constexpr int batch = 8;
  /// The fewest elements for each thread of a chunk or of an interleaved group. More elements
  /// spread the cost of merging the states, but keep fewer threads busy.
  static constexpr index items = 64;
  /// The blocks to aim for on each multiprocessor: several waves, so that the idle part of the last
  /// wave is small.
  static constexpr int grid_per_sm = 48;
  /// Ragged segments up to this length are reduced in the first launch. Longer ones may be listed,
  /// which costs an atomic operation but keeps the groups' work even.
  static constexpr index short_ragged = 256;
  /// The part of a long ragged segment that one warp takes: long enough to be worth listing, and
  /// short enough to spread one segment over the GPU.
  static constexpr index ragged_chunk = 8192;
};

/// A task that reduces `[begin, end)` of a segment or, if `merges` is true, merges that range of
/// the partial results.
struct segment_task {
  index segment = -1;
  index begin = 0;
  index end = 0;
  index partial = -1;  ///< Where a partial result is stored, or -1 if the result is final.
  bool merges = false;
};

/// How a block's threads are divided into groups.
struct arrangement {
  int members;  ///< The number of threads in a group, which is a power of two.
  /// Whether consecutive threads belong to consecutive groups rather than to the same group.
  bool across;

  [[nodiscard]] DSTL_FN int groups() const { return block_threads / members; }
};

/// Returns an arrangement for segments of `length` adjacent elements. Each thread gets 32 elements
/// while the group fits a warp, and 64 after that. A group of one thread takes at most 16, because
/// each load of its warp then touches many cache lines.
inline arrangement along(index length) {
  if (length <= 16) return {1, false};
  return {std::max(power_of_two_for(larger(2, divide_up(length, 32)), warp_threads),
                   power_of_two_for(length / 64, block_threads)),
          false};
}

/// Returns the `value` of thread `thread_id() ^ distance`. All the block's threads must call.
template <class T>
__device__ T exchange_in_block(const T& value, int distance) {
  if (distance < warp_threads) return detail::shuffle(value, thread_id() ^ distance);
  words_of<T> bits(value);
  auto* cells = shared_array<unsigned, block_threads>();
  DSTL_UNROLL
  for (unsigned& word : bits.words) {
    cells[threadIdx.x] = word;
    __syncthreads();
    word = cells[threadIdx.x ^ distance];
    __syncthreads();
  }
  return bits.value();
}

template <class Plan, class Segments, class Work, class State>
__global__ void __launch_bounds__(block_threads,
                                  resident_blocks(segmented_reduce_tuning::blocks_per_sm))
    reduce_segments_kernel(Plan plan, arrangement shape, Segments segments, Work work,
                           State* partials) {
  const int spacing = shape.across ? shape.groups() : 1;
  const int rank = thread_id();
  const int member = (rank >> (__ffs(spacing) - 1)) & (shape.members - 1);
  const int group = shape.across ? rank & (spacing - 1) : rank >> (__ffs(shape.members) - 1);
  const index groups = block_threads >> (__ffs(shape.members) - 1);
  const index tasks = plan.tasks();
  for (index first = blockIdx.x * groups; first < tasks; first += gridDim.x * groups) {
    const segment_task task =
        first + group < tasks ? plan.task(first + group, member == 0, segments) : segment_task{};
    const bool has_elements = task.end > task.begin;
    const auto in = segment_at(segments, larger(task.segment, 0)).first;
    auto reduction = work.reduction_for(in);
    auto total = slot<State>::blank();
    if (has_elements) total = reduction.start();
    if (task.merges) {
      for (index i = task.begin + member; i < task.end; i += shape.members)
        total = reduction.merge(total.value, partials[i]);
    } else {
      add_every<(size_of<value_of<decltype(in)>> <= 16 ? segmented_reduce_tuning::batch : 1)>(
          shape.members, task.begin + member, task.end, reduction, total.value, in);
    }
    for (int distance = spacing; distance < spacing * shape.members; distance *= 2) {
      const State other = exchange_in_block(total.value, distance);
      if (has_elements) total = reduction.merge(total.value, other);
    }
    if (member != 0 || 0 > task.segment) continue;
    if (task.partial >= 0) {
      assign(partials[task.partial], total.value);
    } else if (has_elements) {
      work.deliver(task.segment, detail::finished(reduction, total.value));
    } else {
      work.deliver_empty(task.segment);
    }
  }
}

template <class Plan, class Segments, class Work, class State>
void run_plan(gpu_executor gpu, const Plan& plan, index tasks, arrangement shape,
              const Segments& segments, const Work& work, State* partials) {
  launch_kernel(reduce_segments_kernel<Plan, Segments, Work, State>,
                smaller(divide_up(tasks, shape.groups()), largest_grid), gpu.stream, plan, shape,
                segments, work, partials);
}

template <class Segments, class Work>
using segment_state = state_of<decltype(detail::declval<Work&>().reduction_for(
    detail::declval<segment_iterator_of<Segments>>()))>;

/// The plan for segments of equal length. It cuts every segment into the same number of chunks, and
/// a second launch merges the results of each segment's chunks.
struct regular_plan {
  divisor count;
  index chunks;
  index chunk_length;
  bool merges;

  [[nodiscard]] DSTL_FN index tasks() const { return count.value() * (merges ? 1 : chunks); }
  template <class Segments>
  __device__ segment_task task(index id, bool /*is_leader*/, const Segments& segments) const {
    if (merges) return {id, id * chunks, (id + 1) * chunks, -1, true};
    if (chunks == 1) return {id, 0, segments.length()};
    const auto [chunk, s] = count.divide(id);
    return {s, chunk * chunk_length, smaller((chunk + 1) * chunk_length, segments.length()),
            s * chunks + chunk};
  }
};

/// The number of loads that a thread has in flight for tiny segments, the same as for longer ones.
inline constexpr int tiny_slots = segmented_reduce_tuning::batch;

/// Reduces segments that are too short to keep a thread's loads in flight. Each thread takes
/// several segments, and gives each of them `1 << slot_bits` of its slots.
template <class Segments, class Work>
__global__ void __launch_bounds__(block_threads)
    reduce_tiny_segments_kernel(index count, int slot_bits, Segments segments, Work work) {
  const int length = static_cast<int>(segments.length());
  const index first = (index{blockIdx.x} * (tiny_slots >> slot_bits)) * block_threads + threadIdx.x;
  const auto for_each_slot = [&](auto visit) {
    DSTL_UNROLL
    for (int k = 0; k < tiny_slots; ++k) {
      const index s = first + (k >> slot_bits) * block_threads;
      const int i = k & ((1 << slot_bits) - 1);
      if (s < count && i < length) visit(k, s, i, segment_at(segments, s).first);
    }
  };
  pack<value_of<segment_iterator_of<Segments>>, tiny_slots> elements;
  for_each_slot([&](int k, index /*s*/, int i, const auto& in) { assign(elements[k], in[i]); });
  auto total = slot<segment_state<Segments, Work>>::blank();
  for_each_slot([&](int k, index s, int i, const auto& in) {
    auto reduction = work.reduction_for(in);
    if (i == 0) total = reduction.start();
    if constexpr (takes_values<decltype(reduction)>) {
      reduction.add(total.value, i, elements[k]);
    } else {
      reduction.add(total.value, i, in[i]);
    }
    if (i + 1 == length) work.deliver(s, detail::finished(reduction, total.value));
  });
}

template <regular_segments Segments, class Work>
void reduce_segments(gpu_executor gpu, index count, const Segments& segments, const Work& work) {
  using tuning = segmented_reduce_tuning;
  if (count == 0) return;
  const index length = segments.length();
  if constexpr (size_of<value_of<segment_iterator_of<Segments>>> <= 16) {
    if (length > 0 && length <= tiny_slots / 2) {
      const int slot_bits = length > 2 ? 2 : static_cast<int>(length) - 1;
      return launch_kernel(reduce_tiny_segments_kernel<Segments, Work>,
                           divide_up(count, block_threads * (tiny_slots >> slot_bits)), gpu.stream,
                           count, slot_bits, segments, work);
    }
  }
  arrangement shape = along(length);
  if (are_interleaved(count, segments)) {
    shape = {power_of_two_for(length / tuning::items, block_threads / power_of_two_for(count, 128)),
             true};
  }
  const index threads_wanted = current_card().multiprocessors * tuning::grid_per_sm * block_threads;
  const index most_chunks = larger(1, smaller(threads_wanted / (count * shape.members),
                                              length / (tuning::items * shape.members)));
  const index batch_length = index{tuning::batch} * shape.members;
  const index chunk_length =
      larger(1, divide_up(length, most_chunks * batch_length)) * batch_length;
  regular_plan plan{divisor(count), larger(1, divide_up(length, chunk_length)), chunk_length,
                    false};

  const auto partials =
      scratch<segment_state<Segments, Work>>(gpu, plan.chunks > 1 ? plan.tasks() : 0);
  run_plan(gpu, plan, plan.tasks(), shape, segments, work, partials.data());
  plan.merges = true;
  if (plan.chunks > 1)
    run_plan(gpu, plan, count, along(plan.chunks * 2), segments, work, partials.data());
}

/// The plan for segments of different lengths, which takes three launches. The first reduces the
/// short segments and lists the chunks of the long ones. The second reduces those chunks, and the
/// third merges their results.
struct ragged_plan {
  static constexpr index chunk_length = segmented_reduce_tuning::ragged_chunk;
  enum stage : unsigned char { short_segments, listed_chunks, merging };
  struct listed_chunk {
    index segment;
    index chunk;
  };

  stage now;
  index count;
  index longest_short;
  listed_chunk* list;
  unsigned long long* listed;

  [[nodiscard]] __device__ index tasks() const {
    return now == short_segments ? count : static_cast<index>(*listed);
  }
  template <class Segments>
  __device__ segment_task task(index id, bool is_leader, const Segments& segments) const {
    const auto [s, chunk] = now == short_segments ? listed_chunk{id, 0} : list[id];
    const index size = segment_at(segments, s).size;
    const index chunks = divide_up(size, chunk_length);
    if (now == listed_chunks)
      return {s, chunk * chunk_length, smaller((chunk + 1) * chunk_length, size),
              chunks > 1 ? id : -1};
    if (now == merging)
      return chunk == 0 && chunks > 1 ? segment_task{s, id, id + chunks, -1, true} : segment_task{};
    if (size <= longest_short) return {s, 0, size};
    if (is_leader) {
      listed_chunk* room = list + atomicAdd(listed, chunks);
      for (index i = 0; i < chunks; ++i) room[i] = {s, i};
    }
    return {};
  }
};

template <ragged_segments Segments, class Work>
void reduce_segments(gpu_executor gpu, index count, const Segments& segments, const Work& work) {
  if (count == 0) return;
  const index total = segments.value_count();
  // Computed elements may gather from other memory, which would evict a thread's next elements from
  // the cache. They get the widest group, so that each thread has fewer.
  const bool takes_widest = !std::is_pointer_v<segment_iterator_of<Segments>> && total / count > 32;
  constexpr index limit = segmented_reduce_tuning::short_ragged;
  const arrangement shape = along(takes_widest ? limit : smaller(total / count, limit));
  const index longest_short = larger(limit, segmented_reduce_tuning::items * shape.members);
  const index capacity = smaller(count, total / longest_short) + total / ragged_plan::chunk_length;
  const auto list = scratch<ragged_plan::listed_chunk>(gpu, capacity);
  const auto partials = scratch<segment_state<Segments, Work>>(gpu, capacity);
  const auto listed = scratch<unsigned long long>(gpu, 1);
  set_bytes(listed.data(), 0, sizeof(unsigned long long), gpu.stream);
  ragged_plan plan{ragged_plan::short_segments, count, longest_short, list.data(), listed.data()};
  run_plan(gpu, plan, count, shape, segments, work, partials.data());
  if (capacity == 0) return;
  for (const auto stage : {ragged_plan::listed_chunks, ragged_plan::merging}) {
    plan.now = stage;
    run_plan(gpu, plan, smaller(capacity, current_card().multiprocessors * 128),
             {warp_threads, false}, segments, work, partials.data());
  }
}

}  // namespace dstl::detail
