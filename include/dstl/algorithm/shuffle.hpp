// Random shuffling and sampling. An engine in the same state produces the same result on every
// executor and back end. That result differs from the one for host iterators, which go to the
// `std::` algorithm.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/utility/philox.hpp>
#include <dstl/utility/random_permutation.hpp>

namespace dstl {
namespace detail {

/// Draws a random permutation of `n` positions. All the threads of a team use the permutation from
/// the first thread's engine, because threads that disagreed would lose elements.
DSTL_BODY random_permutation draw_order(auto executor, index n, auto& engine) {
  const random_permutation own(n, engine);
  if constexpr (allocating<decltype(executor)>) {
    return own;
  } else {
    return value_of_rank(executor, own, 0);
  }
}

/// Applies one round of the permutation in place, by swapping each element with its partner.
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

/// A permutation that is different at each launch of a graph.
struct order_of_launch {
  random_permutation order;
  std::uint64_t* launches = nullptr;  ///< Null outside a graph.

  DSTL_FN index operator()(index i) const {
    return (launches == nullptr ? order : order.varied_by(*launches))(i);
  }
};

struct shuffle_definition : signature<takes::reordered, takes::engine> {
  DSTL_STANDARD(shuffle)
  DSTL_BODY static void run(auto executor, sequence auto& range, auto* engine) {
    const index n = range.size();
    const random_permutation order = detail::draw_order(executor, n, *engine);
    if constexpr (allocating<decltype(executor)>) {
      const auto copy = detail::scratch_copy(executor, n, range.begin());
      order_of_launch chosen{order};
      if constexpr (runs_on_device<decltype(executor)>) {
        if (is_capturing(executor.stream)) {
          chosen.launches = graph_memory::new_counter(0, executor.stream);
          detail::for_each_index(executor, 1, advance_counter{chosen.launches, 1});
        }
      }
      copy_apart(executor, n, permutation_iterator(copy.data(), detail::tabulated(chosen)),
                 range.begin());
    } else {
      for (int round = 0; round < order.rounds(); ++round) {
        detail::for_each_index(executor, n,
                               shuffle_round<decltype(range.begin())>{range.begin(), order, round});
      }
    }
  }
};

/// Selects the `count` positions that a random permutation would move to the front.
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
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, index count,
                            auto* engine) {
    const keep_sample keep{detail::draw_order(executor, in.size(), *engine), count};
    const auto to = out.open(smaller(count, in.size()));
    return out.close(detail::compact(executor, in.size(), in.begin(), to, keep));
  }
};

}  // namespace detail

/// `shuffle([executor,] range, engine)`
///
/// Puts the elements in a random order. On the device, that order differs from the one that
/// `std::shuffle` produces. The call makes two passes, and needs one copy of the range as scratch
/// memory.
///
/// @snippet doc/algorithms.cu shuffle
DSTL_CONSTANT detail::algorithm<detail::shuffle_definition> shuffle{};

/// `sample([executor,] in, out, n, engine) -> output iterator`
///
/// Copies `n` elements chosen at random without replacement, keeping their order. If `in` has fewer
/// than `n` elements, all are copied. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu shuffle
DSTL_CONSTANT detail::algorithm<detail::sample_definition> sample{};

}  // namespace dstl
