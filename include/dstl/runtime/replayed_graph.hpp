// Graphs on the back ends that have no GPU. cuda/graph.hpp has the same interface, and explains it.
#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

using graph_handle = std::shared_ptr<const recorded_steps>;

/// Returns the steps that `record()` queues on `stream`.
template <class Record>
graph_handle steps_of(stream_handle stream, Record record) {
  auto steps = std::make_shared<recorded_steps>();
  const scoped_value is_recorded(stream->recorded, steps.get());
  record();
  return steps;
}

class runnable_graph : non_copyable {
 public:
  template <class Record>
  runnable_graph(stream_handle stream, Record record) : steps_(steps_of(stream, record)) {}

  [[nodiscard]] const graph_handle& get() const { return steps_; }
  void launch(stream_handle stream) const {
    enqueue(stream, [steps = steps_] { steps->run(end_step); });
  }
  void add_to_capture(stream_handle stream) const { launch(stream); }

 private:
  graph_handle steps_;
};

/// Here a loop reads its condition from memory, so it needs no handle.
struct loop_handle {
  DSTL_FN void set(bool /*goes_on*/) const {}
};

template <class Test, class Body>
void capture_loop(stream_handle stream, stream_handle body_stream, const bool* goes_on, Test test,
                  Body body) {
  test(stream, loop_handle{});
  const graph_handle round = steps_of(body_stream, [&] {
    body();
    test(body_stream, loop_handle{});
  });
  enqueue(stream, [round, goes_on] {
    while (*goes_on) round->run(end_step);
  });
}

}  // namespace dstl::detail
