#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/scan.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

void queue_chain(dstl::stream_handle stream, const dstl::vector<int>& in, dstl::vector<int>& work,
                 dstl::vector<index>& total) {
  const auto on = dstl::on(stream);
  dstl::transform(on, in, work, std::negate<>{});
  dstl::sort(on, work);
  dstl::inclusive_scan(on, work, work);
  dstl::reduce_into(on, work, total);
}

index expected_total(std::vector<int> values) {
  std::transform(values.begin(), values.end(), values.begin(), std::negate<>{});
  std::sort(values.begin(), values.end());
  std::inclusive_scan(values.begin(), values.end(), values.begin());
  return std::accumulate(values.begin(), values.end(), index{0});
}

struct chain {
  static constexpr index n = 300'000;
  dstl::stream stream;
  dstl::vector<int> in = random_values(n);
  dstl::vector<int> work = dstl::vector<int>(n);
  dstl::vector<index> total = dstl::vector<index>(1);
};

BOOST_FIXTURE_TEST_CASE(a_chain_runs_in_order, chain) {
  queue_chain(stream, in, work, total);
  stream.synchronize();
  BOOST_TEST(total[0] == expected_total(dstl::to_host(in)));
}

#ifdef DSTL_CUDA_COMPILER
// Capture fails if anything waits or calls cudaMalloc.
BOOST_FIXTURE_TEST_CASE(a_chain_can_be_captured_and_replayed, chain) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  dstl::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue_chain(stream, in, work, total);
  dstl::check(cudaStreamEndCapture(stream, &graph));
  dstl::check(cudaGraphInstantiate(&replay, graph));
  for (const unsigned seed : {2, 3}) {
    const auto values = random_values(n, 100, seed);
    in.assign_range(values);
    dstl::check(cudaGraphLaunch(replay, stream));
    BOOST_TEST(total[0] == expected_total(values));
  }
  dstl::check(cudaGraphExecDestroy(replay));
  dstl::check(cudaGraphDestroy(graph));
}
#endif

}  // namespace test
