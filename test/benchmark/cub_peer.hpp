// CUB at its best: its scratch is ready before the clock starts.
#pragma once

#include "harness.hpp"

namespace bench {

/// Times `work(scratch, bytes)`, which with no scratch only says how much it needs.
template <class Work>
peer cub_takes(const Work& work, const call& reset = {}) {
  std::size_t bytes = 0;
  dstl::check(work(nullptr, bytes));
  dstl::vector<char> scratch(bytes + 1, dstl::no_init);
  const auto run = [&] {
    dstl::check(work(scratch.data(), bytes));
    dstl::check(cudaStreamSynchronize(cudaStreamLegacy));
  };
  return {"CUB", seconds(run, reset)};
}

inline std::string power_of_two(int exponent) { return "2^" + std::to_string(exponent); }

}  // namespace bench
