// Times a kernel of a user's own beside its peer. Each gives a team of threads a row of a matrix.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/launch.hpp>

#include "harness.hpp"

namespace bench {

inline constexpr int block_threads = 256;
using input_row = dstl::view<const unsigned>;
using output_row = dstl::view<unsigned>;

template <int TeamThreads, class Work>
__global__ void __launch_bounds__(block_threads)
    each_row(dstl::view<const unsigned, 2> in, dstl::view<unsigned, 2> out, Work work) {
  const unsigned r = blockIdx.x * (block_threads / TeamThreads) + threadIdx.x / TeamThreads;
  work(in[r], out[r]);
}

struct random_word {
  DSTL_FN unsigned operator()(index i) const {
    return static_cast<unsigned>(dstl::detail::random_bits(1, i));
  }
};

/// 2^26 random words in rows. Before each run, the output is a copy of them.
template <int TeamThreads>
class row_trial {
 public:
  row_trial(std::string work, index length)
      : work_(std::move(work)), in_((index{1} << 26) / length, length, dstl::no_init) {
    dstl::transform(dstl::views::iota(0, std::ssize(in_)), in_, random_word{});
  }

  [[nodiscard]] dstl::matrix<unsigned>& input() { return in_; }

  /// Of several peers, the fastest counts.
  template <class Work>
  void against(const char* name, Work work) {
    const double time = run(work, right_);
    if (best_.name == nullptr || time < best_.seconds) best_ = {name, time};
  }

  template <class Work>
  void report(const std::string& form, double target, Work work) {
    dstl::matrix<unsigned> out;
    report_speedup(work_ + ", " + form, target, run(work, out), best_);
    require(out == right_, work_);
  }

 private:
  template <class Work>
  double run(Work work, dstl::matrix<unsigned>& out) const {
    out = in_;
    const std::size_t blocks = in_.number_rows() / (block_threads / TeamThreads);
    return seconds(
        [&] { dstl::launch(each_row<TeamThreads, Work>, blocks, block_threads, in_, out, work); },
        [&] { dstl::copy(in_, out); });
  }

  std::string work_;
  dstl::matrix<unsigned> in_;
  dstl::matrix<unsigned> right_;
  peer best_;
};

/// Reports `Work` with a team of known size, and with the plain one.
template <template <class> class Work, int TeamThreads>
void report_teams(row_trial<TeamThreads>& trial, double sized_target, double plain_target) {
  if constexpr (TeamThreads == block_threads) {
    trial.report("block_of", sized_target, Work<dstl::block_of_t<block_threads>>{});
    trial.report("block", plain_target, Work<dstl::block_t>{});
  } else {
    trial.report("warp_of", sized_target, Work<dstl::warp_of_t<TeamThreads>>{});
    trial.report("warp", plain_target, Work<dstl::warp_t>{});
  }
}

}  // namespace bench
