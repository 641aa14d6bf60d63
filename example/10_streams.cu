// Streams and graphs: queueing a chain of algorithms without waiting, and replaying it.
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/graph.hpp>
#include <dstl/numeric.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

void lesson() {
  dstl::vector<int> v{3, -1, 2};
  dstl::vector<int> total(1);
  const auto queue_chain = [&](const dstl::stream& s) {
    dstl::transform(dstl::on(s), v, v, std::negate<>{});
    dstl::sort(dstl::on(s), v);
    dstl::inclusive_scan(dstl::on(s), v, v);
    dstl::reduce_into(dstl::on(s), v, total);  // The result stays on the device.
  };

  const dstl::stream stream;
  queue_chain(stream);  // Returns at once; the host is free until it asks for a result.
  stream.synchronize();
  expect(total[0] == -12, "the chain ran in order");

  // A graph records the chain once, and then runs all of it with one launch.
  const dstl::graph chain(queue_chain);
  chain.launch();
  expect(total[0] == 22, "the graph ran it again");

  // Exercise: queue work on the stream that leaves the greatest height in `peak`, without waiting.
  const dstl::vector<int> heights{5, 12, 7};
  dstl::vector<int> peak(1);
  YOUR_ANSWER(10);
  stream.synchronize();
  exercise(peak[0] == 12);
}
