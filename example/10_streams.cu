// Streams and graphs: queueing a chain of algorithms without waiting, and replaying it.
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/numeric.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

void lesson() {
  dstl::vector<int> v{3, -1, 2};
  dstl::vector<int> total(1);
  const dstl::stream stream;
  const auto queue_chain = [&] {
    dstl::transform(dstl::on(stream), v, v, std::negate<>{});
    dstl::sort(dstl::on(stream), v);
    dstl::inclusive_scan(dstl::on(stream), v, v);
    dstl::reduce_into(dstl::on(stream), v, total);  // The result stays on the device.
  };

  queue_chain();  // Returns at once; the host is free until it asks for a result.
  stream.synchronize();
  expect(total[0] == -12, "the chain ran in order");

#ifdef DSTL_BACKEND_CUDA
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  dstl::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue_chain();
  dstl::check(cudaStreamEndCapture(stream, &graph));
  dstl::check(cudaGraphInstantiate(&replay, graph));
  dstl::check(cudaGraphLaunch(replay, stream));
  expect(total[0] == 22, "the graph ran it again, with one launch");
  dstl::check(cudaGraphExecDestroy(replay));
  dstl::check(cudaGraphDestroy(graph));
#endif

  // Exercise: queue work on the stream that leaves the greatest height in `peak`, without waiting.
  const dstl::vector<int> heights{5, 12, 7};
  dstl::vector<int> peak(1);
  YOUR_ANSWER(10);
  stream.synchronize();
  exercise(peak[0] == 12);
}
