// `generate_random`, which fills a range with random numbers in parallel.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/random/narrowing.hpp>
#include <dstl/utility/philox.hpp>

namespace dstl {
namespace detail {

/// Computes the `i`th draw of a sequence directly, by skipping ahead from the engine `first`.
template <class Distribution>
struct draw_at : library_function {
  using is_pack_giver = void;
  philox first;
  Distribution distribution;
  /// The round keys are computed once here, so that a kernel reads them as constants instead of
  /// recomputing them for each Philox block.
  philox_rounds rounds{first.key_};
  /// In a graph, the number of words that its earlier fills have drawn since `first`.
  std::uint64_t* drawn = nullptr;

  /// Prepares to draw at each launch of a graph. The graph takes the rest of the engine's sequence
  /// for itself, and counts on the device how much of it has been used. The engine goes on with
  /// another key. A later fill from the same engine finds the counter by the engine's new state.
  void share_with_graph(philox& engine, stream_handle stream) {
    constexpr std::uint64_t key_step = 0xd1342543de82ef95;  // Odd, so that no key comes twice.
    const auto key = [&] {
      auto mixed = reinterpret_cast<std::uintptr_t>(&engine);
      for (const std::uint64_t part :
           {engine.key_, engine.stream_, engine.block_, std::uint64_t{engine.lane_}})
        mixed = random_bits(mixed ^ part, 0);
      return mixed;
    };
    drawn = graph_memory::find_counter(key(), stream);
    if (drawn != nullptr) {
      first.key_ -= key_step;
      rounds = philox_rounds{first.key_};
    } else {
      engine.key_ += key_step;
      engine.has_words_ = false;
      drawn = graph_memory::new_counter(key(), stream);
    }
  }

  [[nodiscard]] DSTL_FN philox engine_at(index i) const {
    philox later = first;
    later.has_words_ = false;
    later.discard(static_cast<std::uint64_t>(i) * Distribution::words +
                  (drawn == nullptr ? 0 : *drawn));
    return later;
  }

  DSTL_FN auto operator()(index i) const {
    ready_words<Distribution::words> words(engine_at(i), rounds);
    return Distribution(distribution)(words);
  }

  /// Computes `N` consecutive draws from position `i`, and passes the `k`th to `put(k, draw)`.
  template <int N, class Put>
  DSTL_FN void give(index i, Put put) const {
    ready_words<N * Distribution::words> words(engine_at(i), rounds);
    Distribution own = distribution;
    DSTL_UNROLL
    for (int k = 0; k < N; ++k) put(k, own(words));
  }

 private:
  /// Acts as an engine whose next `Count` words are computed in advance, so that the compiler knows
  /// which words each draw takes.
  template <int Count>
  class ready_words {
   public:
    DSTL_FN ready_words(const philox& engine, const philox_rounds& rounds) {
      DSTL_UNROLL
      for (int b = 0; b < blocks; ++b) rounds.encrypt(engine.block_ + b, engine.stream_, words_[b]);
      if (engine.lane_ == 0) return;
      if (engine.lane_ + Count > 4 * blocks)
        rounds.encrypt(engine.block_ + blocks, engine.stream_, words_[blocks]);
      DSTL_UNROLL
      for (int i = 0; i < Count; ++i)
        at(i) = engine.lane_ == 1 ? +at(i + 1) : (engine.lane_ == 2 ? +at(i + 2) : +at(i + 3));
    }

    DSTL_FN static constexpr philox::result_type min() { return philox::min(); }
    DSTL_FN static constexpr philox::result_type max() { return philox::max(); }
    DSTL_FN philox::result_type operator()() { return at(taken_++); }

   private:
    static constexpr int blocks = (Count + 3) / 4;
    DSTL_FN philox::result_type& at(int i) { return words_[i / 4][i % 4]; }

    philox::result_type words_[blocks + 1][4] = {};
    int taken_ = 0;
  };
};

template <class Distribution>
concept half_open = Distribution::is_half_open;

/// True if storing a `Drawn` in an `Element` could change its value.
template <class Element, class Drawn>
concept narrows = number<Element> && !holds_every<Element, Drawn>;

/// Wraps a distribution to convert each draw to `Element`, while keeping it within the
/// distribution's range.
template <class Distribution, class Element>
class narrowed {
 public:
  static constexpr int words = Distribution::words;

  DSTL_FN explicit narrowed(const Distribution& distribution)
      : distribution_(distribution), range_(distribution.range()) {
    range_.template require_fits<Element>();
    if constexpr (is_clamped) range_ = range_.template inner<Element>();
  }

  template <class Engine>
  DSTL_FN Element operator()(Engine& engine) const {
    const auto drawn = distribution_(engine);
    if constexpr (is_clamped) {
      return detail::convert<Element>(range_.clamp(detail::widened(drawn)));
    } else {
      return detail::convert<Element>(drawn);
    }
  }

 private:
  static constexpr bool is_clamped = half_open<Distribution>;

  Distribution distribution_;
  decltype(detail::declval<Distribution>().range()) range_;
};

struct generate_random_definition
    : extension<never_waits<signature<takes::in_place, takes::engine, takes::engine>>> {
  DSTL_EITHER_SIDE
  template <class Engine, class Distribution>
  DSTL_FN static void run(auto executor, auto& range, Engine* engine,
                          const Distribution* distribution) {
    constexpr bool can_skip = std::is_same_v<Engine, philox> && requires { Distribution::words; };
    static_assert(can_skip,
                  "dstl: generate_random takes a dstl::philox that is not const, and one of dstl's "
                  "distributions");
    if constexpr (can_skip) {
      using element = element_of<decltype(range)>;
      using fitted = std::conditional_t<narrows<element, typename Distribution::result_type>,
                                        narrowed<Distribution, element>, Distribution>;
      draw_at<fitted> draws{{}, *engine, fitted(*distribution)};
      if constexpr (runs_on_device<decltype(executor)>) {
        if (is_capturing(executor.stream)) draws.share_with_graph(*engine, executor.stream);
      }
      copy_apart(executor, range.size(), detail::tabulated(draws), range.begin());
      if constexpr (runs_on_device<decltype(executor)>) {
        const auto words = static_cast<std::uint64_t>(most_of(range.size())) * Distribution::words;
        if (draws.drawn != nullptr)
          return detail::for_each_index(executor, 1, advance_counter{draws.drawn, words});
      }
      *engine = draws.engine_at(most_of(range.size()));
    }
  }
};

}  // namespace detail

/// `generate_random([executor,] range, engine, distribution)`
///
/// Fills `range` in parallel with the values that a sequential loop over `distribution(engine)`
/// would produce, and leaves the `philox` engine in the same state as that loop would. In a team
/// call, each thread passes its own copy of the engine. The call makes one pass and uses no scratch
/// memory.
///
/// If the element type is narrower than the distribution's type, the stored values still lie within
/// the distribution's range. Throws `std::invalid_argument` if the element type cannot hold that
/// range. The call cannot be captured in a CUDA graph.
///
/// @snippet doc/ranges.cu monte_carlo
DSTL_CONSTANT detail::algorithm<detail::generate_random_definition> generate_random{};

}  // namespace dstl
