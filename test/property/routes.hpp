// The ways to make one call: each executor, on each layout.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/launch.hpp>
#include <dstl/runtime.hpp>

#include "property/trial.hpp"

namespace test {

DSTL_EITHER_SIDE
template <class Result, class Ranges>
DSTL_FN index number_for(const Result& result, const Ranges& r) {
  if constexpr (std::is_same_v<Result, decltype(r.arena)>) {
    return result - r.arena;
  } else if constexpr (std::is_same_v<Result, decltype(r.out_arena)>) {
    return result - r.out_arena;
  } else if constexpr (half_precision<Result>) {
    return number_for(widened(result), r);
  } else if constexpr (std::is_floating_point_v<Result>) {
    return result > -1e18F && result < 1e18F ? static_cast<index>(result)
                                             : (result > 0) - 2 * (result < 0);
  } else if constexpr (std::is_same_v<Result, triple>) {
    return index{result.x} + result.y + result.z;
  } else if constexpr (std::is_integral_v<Result>) {
    return static_cast<index>(result);
  } else {
    return 0;  // The function that `for_each` gives back.
  }
}

/// Runs `Call::run`.
DSTL_EITHER_SIDE
template <class Call, class Ranges, class... Executor>
DSTL_FN outcome outcome_of(const Ranges& r, Executor... executor) {
  using result = decltype(Call::run(r, executor...));
  if constexpr (std::is_void_v<result>) {
    Call::run(r, executor...);
    return {};
  } else if constexpr (const result given = Call::run(r, executor...); requires { given.second; }) {
    return {number_for(given.first, r), number_for(given.second, r)};
  } else {
    return {number_for(given, r), 0};
  }
}

enum class layout : unsigned char { dense, pitched, strided };

/// Device memory for a trial.
template <class T, layout Layout>
struct arena {
  dstl::matrix<T, std::conditional_t<Layout == layout::pitched, dstl::pitch_allocator<T>,
                                     dstl::device_allocator<T>>>
      cells;

  arena(const std::vector<T>& values, index columns)
      : cells(values.size() / (Layout == layout::strided ? 1 : columns),
              Layout == layout::strided ? 2 : columns, dstl::no_init) {
    dstl::copy(values, range());
  }
  auto range() {
    if constexpr (Layout == layout::strided) {
      return cells.get_column(1);
    } else {
      return cells.as_slice();
    }
  }
};

template <class Types, layout Layout>
class on_device {
 public:
  explicit on_device(const trial<Types>& t)
      : in(t.start.in, t.columns), out(t.start.out, t.columns), at_(t.at) {
    at_.watch = {complaint(), reinterpret_cast<std::uintptr_t>(in.cells.data()), 0};
    at_.watch.end = at_.watch.begin + in.cells.number_rows() * in.cells.pitch();
    *complaint() = 0;
  }

  auto for_host() { return make(in.range().begin(), out_range().begin()); }
  auto for_kernel() { return make(in.range().view().begin(), out_range().view().begin()); }

  memory_image<Types> image(outcome result) {
    memory_image<Types> left{dstl::to_host(in.range()), dstl::to_host(out.range()), result};
    if (*complaint() == 1) throw std::logic_error("a function saw a value from outside the ranges");
    if (*complaint() == 2) throw std::logic_error("a function got a reference to a copy");
    return left;
  }

  arena<typename Types::in, Layout> in;
  arena<typename Types::out, Layout> out;

 private:
  static int* complaint() {
    static std::vector<int, dstl::pinned_allocator<int>> word(1);
    return word.data();
  }
  auto out_range() {
    if constexpr (trial<Types>::has_one_type) {
      return in.range();
    } else {
      return out.range();
    }
  }
  template <class I, class O>
  ranges<Types, I, O> make(I first, O first_out) {
    return {first, first_out, at_};
  }

  placement<typename Types::in> at_;
};

struct block_extents {
  unsigned x = 1, y = 1, z = 1;
};

/// One way to make the call.
template <class Types>
struct route {
  const char* name;
  memory_image<Types> (*run)(const trial<Types>&, block_extents);
  block_extents block;
  index largest;
  bool takes_overlap;
};

template <class Call, class Types>
memory_image<Types> run_on_host(const trial<Types>& t, block_extents /*block*/) {
  memory_image<Types> image = t.start;
  image.result = outcome_of<Call>(t.ranges_in(image));
  return image;
}

template <class Call, class Types, layout Layout, class... Executor>
memory_image<Types> run_from_host(const trial<Types>& t, block_extents /*block*/) {
  on_device<Types, Layout> memory(t);
  auto given = memory.for_host();
  // `dstl::host` works on copies.
  if constexpr (sizeof...(Executor) > 0) given.watch = {given.watch.complaint};
  return memory.image(outcome_of<Call>(given, Executor{}...));
}

/// The input arrives late, on a stream that the default one does not wait for.
template <class Call, class Types>
memory_image<Types> run_on_busy_stream(const trial<Types>& t, block_extents /*block*/) {
  static const dstl::stream stream(dstl::detail::non_blocking_stream);
  on_device<Types, layout::dense> memory(t);
  const auto input = memory.in.cells;
  dstl::copy(std::vector(t.start.in.size(), typename Types::in(poison)), memory.in.cells);
  dstl::for_each_index(dstl::on(stream), 1, delay{});
  dstl::copy(dstl::on(stream), input, memory.in.cells);
  const outcome result = outcome_of<Call>(memory.for_host(), dstl::on(stream));
  stream.synchronize();
  return memory.image(result);
}

/// Fails each allocation in turn. No element may be lost, and the call must work afterwards.
template <class Call, class Types>
memory_image<Types> run_short_of_memory(const trial<Types>& t, block_extents /*block*/) {
  for (index succeeding = 0;; ++succeeding) {
    on_device<Types, layout::dense> memory(t);
    try {
      allocations_left = succeeding;
      const outcome result = outcome_of<Call>(memory.for_host());
      allocations_left = -1;
      return memory.image(result);
    } catch (const std::bad_alloc&) {
      auto before = t.start;
      auto after = memory.image({});
      for (auto* image : {&before, &after}) {
        image->in.resize(t.at.b + t.at.n, t.at.value);
        std::stable_sort(image->in.begin(), image->in.end(), by_bits);
        image->out.clear();
      }
      if (!t.difference(after, before).empty())
        throw std::logic_error("a failed allocation lost input");
    }
  }
}

#ifdef DSTL_HAS_KERNELS
/// Each thread reports its own outcome. There are no launch bounds, as in most users' kernels.
template <class Call, class Ranges, class... Executor>
__global__ void call_in_kernel(Ranges r, outcome* outcomes) {
  outcomes[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)] =
      outcome_of<Call>(r, Executor{}...);
}

template <class Call, class Types, layout Layout, class... Executor>
memory_image<Types> run_in_kernel(const trial<Types>& t, block_extents block) {
  on_device<Types, Layout> memory(t);
  dstl::vector<outcome> room(block.x * block.y * block.z, dstl::no_init);
  dstl::launch(call_in_kernel<Call, decltype(memory.for_kernel()), Executor...>, 1,
               dim3(block.x, block.y, block.z), memory.for_kernel(), room.data());
  const std::vector<outcome> outcomes = dstl::to_host(room);
  if (std::count(outcomes.begin(), outcomes.end(), outcomes[0]) != std::ssize(outcomes))
    throw std::logic_error("the threads got different results");
  return memory.image(outcomes[0]);
}
#else
template <class Call, class Types, layout Layout>
memory_image<Types> run_in_kernel(const trial<Types>& t, block_extents /*block*/) {
  on_device<Types, Layout> memory(t);
  return memory.image(outcome_of<Call>(memory.for_kernel()));
}
#endif

}  // namespace test
