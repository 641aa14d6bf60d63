#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/random/philox.hpp>

namespace dstl {
namespace detail {

template <class Distribution>
struct successive_draws {
  philox engine;
  Distribution distribution;

  DSTL_FN auto operator()() { return distribution(engine); }
};

/// What the `i`th draw in a row would give.
template <class Distribution>
struct draw_at : library_function {
  successive_draws<Distribution> first;

  [[nodiscard]] DSTL_FN successive_draws<Distribution> from(index i) const {
    successive_draws<Distribution> later = first;
    later.engine.discard(static_cast<std::uint64_t>(i) * Distribution::words);
    return later;
  }
  DSTL_FN auto operator()(index i) const { return from(i)(); }
};

struct generate_random_definition
    : extension<signature<takes::in_place, takes::engine, takes::engine>> {
  DSTL_EITHER_SIDE
  template <class Engine, class Distribution>
  DSTL_FN static void run(auto executor, auto& range, Engine* engine,
                          const Distribution* distribution) {
    constexpr bool can_skip = std::is_same_v<Engine, philox> && requires { Distribution::words; };
    static_assert(can_skip,
                  "dstl: generate_random takes a dstl::philox that is not const, and one of dstl's "
                  "distributions");
    if constexpr (can_skip) {
      const draw_at<Distribution> draws{{}, {*engine, *distribution}};
      copy_apart(executor, range.size(), detail::tabulated(draws), range.begin());
      *engine = draws.from(range.size()).engine;
    }
  }
};

}  // namespace detail

/// `generate_random([executor,] range, engine, distribution)`
///
/// Stores what `distribution(engine)` would give for each element in turn, but in parallel, and
/// leaves the `philox` where that loop would. In a team, each thread passes its own copy of it.
/// One pass and no scratch.
///
/// @snippet doc/ranges.cu monte_carlo
DSTL_CONSTANT detail::algorithm<detail::generate_random_definition> generate_random{};

}  // namespace dstl
