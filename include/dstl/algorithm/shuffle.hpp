// Random orders and samples. An engine in the same state gives the same result on every executor
// and back end, though not the one that `std::` gives for host iterators.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/execution/capture.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/utility/random_permutation.hpp>

namespace dstl {
namespace detail {

/// A team follows its first thread's engine, since threads that disagreed would lose elements.
DSTL_BODY random_permutation draw_order(auto executor, index n, auto& engine) {
  detail::refuse_captured_engine(executor);
  const random_permutation own(n, engine);
  if constexpr (allocating<decltype(executor)>) {
    return own;
  } else {
    return value_of_rank(executor, own, 0);
  }
}

template <class I>
struct shuffle_round {
  I data;
  random_permutation order;
  int round;

  DSTL_FN void operator()(index i) const {
    const index partner = order.step(round, i);
    if (i < partner) swap_elements(data + i, data + partner);
  }
};

struct shuffle_definition : signature<takes::reordered, takes::engine> {
  DSTL_STANDARD(shuffle)
  DSTL_BODY static void run(auto executor, auto& range, auto* engine) {
    const index n = range.size();
    const random_permutation order = detail::draw_order(executor, n, *engine);
    if constexpr (allocating<decltype(executor)>) {
      const auto copy = detail::scratch_copy(executor, n, range.begin());
      copy_apart(executor, n, permutation_iterator(copy.data(), detail::tabulated(order)),
                 range.begin());
    } else {
      for (int round = 0; round < order.rounds(); ++round) {
        detail::for_each_index(executor, n,
                               shuffle_round<decltype(range.begin())>{range.begin(), order, round});
      }
    }
  }
};

struct keep_sample {
  random_permutation order;
  index count;

  template <class In>
  DSTL_FN bool operator()(const In& /*in*/, index i) const {
    return order(i) < count;
  }
};

struct sample_definition
    : signature<takes::input, takes::shorter_output, takes::count, takes::engine> {
  DSTL_STANDARD(sample)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, index count, auto* engine) {
    const keep_sample keep{detail::draw_order(executor, in.size(), *engine), count};
    const auto to = out.open(smaller(count, in.size()));
    return out.close(detail::compact(executor, in.size(), in.begin(), to, keep));
  }
};

}  // namespace detail

/// A small random number engine (SplitMix64) that kernels can use. In a warp or block,
/// `shuffle` and `sample` follow the first thread's.
///
/// @snippet doc/algorithms.cu shuffle
class random_engine {
 public:
  using result_type = std::uint64_t;

  random_engine() = default;
  DSTL_FN explicit random_engine(result_type seed) : seed_(seed) {}

  DSTL_FN static constexpr result_type min() { return 0; }
  DSTL_FN static constexpr result_type max() { return UINT64_MAX; }
  DSTL_FN result_type operator()() { return detail::random_bits(seed_, drawn_++); }

 private:
  result_type seed_ = 0;
  detail::index drawn_ = 0;
};

/// `shuffle([executor,] range, engine)`
///
/// Puts the elements in a random order, which on the device is not the one that `std::shuffle`
/// gives. Two passes through one copy.
///
/// @snippet doc/algorithms.cu shuffle
DSTL_CONSTANT detail::algorithm<detail::shuffle_definition> shuffle{};

/// `sample([executor,] in, out, n, engine) -> output iterator`
///
/// Copies `n` elements chosen without replacement, in their order, or all if there are fewer. One
/// pass and small scratch.
///
/// @snippet doc/algorithms.cu shuffle
DSTL_CONSTANT detail::algorithm<detail::sample_definition> sample{};

}  // namespace dstl
