// Drives containers and a `std::` model of them through one random sequence of steps.
//
// In the environment, DSTL_TEST_SEED picks the sequence, and DSTL_TEST_ROUNDS asks for that many
// more. A failure prints the seed and the steps.
#pragma once

#include <array>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

/// The base of a test's containers and their models.
class modelled {
 public:
  explicit modelled(int seed) : engine_(static_cast<unsigned>(seed)) {}

  /// A number in `[0, n)`, which is logged with the step.
  int below(std::size_t n) {
    const auto drawn = static_cast<int>(engine_() % n);
    log += ' ' + std::to_string(drawn);
    return drawn;
  }
  int any_value() { return below(50); }
  std::vector<int> some_values(int most, int limit = 50) {
    const int n = below(most + 1);
    return random_values(n, limit, below(1000));
  }

  /// Which of the two streams have work for one container that the host has not waited for.
  using queued = std::array<bool, 2>;

  /// Waits, as a program must before it uses elements that a non-blocking stream is using.
  void finish(queued& work) {
    for (std::size_t i = 0; i < 2; ++i) {
      if (std::exchange(work[i], false)) streams_[i].synchronize();
    }
  }
  /// Either stream, for a call that needs no order.
  dstl::on_stream on_either(queued& work) { return on(below(2), work); }
  /// Either stream, for a call that follows the container's earlier ones.
  dstl::on_stream on_next(queued& work) {
    const int chosen = below(2);
    if (work[1 - chosen]) finish(work);
    return on(chosen, work);
  }

  /// Throws unless a container matches its model.
  static void expect(bool matches, const char* what) {
    if (!matches) throw std::runtime_error(std::string(what) + " differs from the model");
  }

  std::string log;

 private:
  dstl::on_stream on(int chosen, queued& work) {
    work[chosen] = true;
    dstl::for_each_index(dstl::on(streams_[chosen]), 1, delay{});
    return dstl::on(streams_[chosen]);
  }

  std::mt19937 engine_;
  dstl::stream streams_[2] = {dstl::stream(dstl::detail::non_blocking_stream),
                              dstl::stream(dstl::detail::non_blocking_stream)};
};

template <class World>
struct model_step {
  const char* name;
  void (World::*take)();
};
#define MODEL_STEP(name) {#name, &world::name}

/// Each step checks what it reads. `World::compare` checks everything, at the end of a sequence. A
/// step catches the refusals that it may meet, so any other exception is a failure.
template <class World>
void follow_model(const std::vector<model_step<World>>& steps) {
  constexpr int length = 80;
  const int first = number_in("DSTL_TEST_SEED", number_in("DSTL_SIMULATOR_SEED", 1));
  const int rounds = (is_small_run() ? 2 : 20) + number_in("DSTL_TEST_ROUNDS", 0);
  for (int seed = first; seed < first + rounds; ++seed) {
    World world(seed);
    try {
      for (int taken = 0; taken < length; ++taken) {
        world.log += "\n ";
        const model_step<World>& step = steps[world.below(steps.size())];
        world.log += std::string(": ") + step.name;
        (world.*step.take)();
      }
      world.compare();
    } catch (const std::exception& error) {
      dstl::synchronize();
      BOOST_FAIL(error.what() << ", with DSTL_TEST_SEED=" << seed << " after" << world.log);
    }
  }
}

}  // namespace test
