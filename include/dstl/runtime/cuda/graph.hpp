// Graphs on the CUDA back end, which are built by stream capture.
#pragma once

#include <dstl/runtime/backend.hpp>

#ifdef DSTL_CUDA_COMPILER
#include <cuda_runtime.h>
#endif

namespace dstl::detail {

using graph_handle = cudaGraph_t;

/// Calls `record()` on a stream whose capture has begun, ends the capture, and returns the graph.
/// If `record` throws, the capture ends too, and `discard(graph)` is called.
template <class Record, class Discard>
cudaGraph_t finish_capture(cudaStream_t stream, Record record, Discard discard) {
  cudaGraph_t graph = nullptr;
  try {
    record();
  } catch (...) {
    ignore(cudaStreamEndCapture(stream, &graph));
    discard(graph);
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph), "recording a graph");
  return graph;
}

/// Adds a node after the work that has been captured on a stream, and returns it. Later work does
/// not depend on the node until `continue_after` is called.
inline cudaGraphNode_t add_node(cudaStream_t stream, cudaGraphNodeParams& parameters) {
  const capture_state now(stream);
  cudaGraphNode_t node = nullptr;
  check(DSTL_WITH_EDGES(cudaGraphAddNode, _v2)(&node, now.graph, now.last, now.edges, now.count,
                                               &parameters),
        "adding to a graph");
  return node;
}
inline void continue_after(cudaStream_t stream, cudaGraphNode_t node) {
  check(DSTL_WITH_EDGES(cudaStreamUpdateCaptureDependencies, _v2)(stream, &node, nullptr, 1,
                                                                  cudaStreamSetCaptureDependencies),
        "adding to a graph");
}

/// The work that `record()` queues on a stream, ready to be launched. It may be destroyed while a
/// launch is still running.
class runnable_graph : non_copyable {
 public:
  template <class Record>
  runnable_graph(cudaStream_t stream, Record record) {
    const auto destroy = [](cudaGraph_t graph) {
      if (graph != nullptr) ignore(cudaGraphDestroy(graph));
    };
    {
      const device_wait_guard guard;
      check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "recording a graph");
      graph_ = finish_capture(stream, record, destroy);
    }
    const relaxed_capture relaxed;
    const cudaError_t code = cudaGraphInstantiate(&runnable_, graph_, 0);
    if (code != cudaSuccess) destroy(graph_);
    check(code, "instantiating a graph");
  }
  ~runnable_graph() {
    const relaxed_capture relaxed;
    ignore(cudaGraphExecDestroy(runnable_));
    ignore(cudaGraphDestroy(graph_));
  }

  [[nodiscard]] cudaGraph_t get() const { return graph_; }
  void launch(cudaStream_t stream) const {
    check(cudaGraphLaunch(runnable_, stream), "launching a graph");
  }
  /// Adds a copy of this graph to the one that `stream` is capturing.
  void add_to_capture(cudaStream_t stream) const {
    cudaGraphNodeParams child{};
    child.type = cudaGraphNodeTypeGraph;
    child.graph.graph = graph_;
    continue_after(stream, add_node(stream, child));
  }

 private:
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

/// Lets a kernel decide whether a loop runs another round.
struct loop_handle {
  cudaGraphConditionalHandle handle = 0;

  DSTL_FN void set([[maybe_unused]] bool goes_on) const {
#ifdef __CUDA_ARCH__
    cudaGraphSetConditional(handle, goes_on ? 1 : 0);
#endif
  }
};

/// Adds a WHILE node to the graph that `stream` is capturing. `body()` queues one round on
/// `body_stream`. `test(stream, handle)` queues a kernel that sets the handle, and `*goes_on` too.
template <class Test, class Body>
void capture_loop(cudaStream_t stream, cudaStream_t body_stream, const bool* /*goes_on*/, Test test,
                  Body body) {
  loop_handle loop;
  check(cudaGraphConditionalHandleCreate(&loop.handle, capture_state(stream).graph),
        "creating a loop");
  test(stream, loop);
  cudaGraphNode_t before = *capture_state(stream).last;

  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional.handle = loop.handle;
  parameters.conditional.type = cudaGraphCondTypeWhile;
  parameters.conditional.size = 1;
  cudaGraphNode_t node = add_node(stream, parameters);
  check(cudaStreamBeginCaptureToGraph(body_stream, parameters.conditional.phGraph_out[0], nullptr,
                                      nullptr, 0, cudaStreamCaptureModeRelaxed),
        "recording a loop");
  const auto round = [&] {
    body();
    if (*capture_state(stream).last != before) recording::refuse_stream();
    test(body_stream, loop);
  };
  finish_capture(body_stream, round,
                 [&](cudaGraph_t /*part*/) { ignore(cudaGraphDestroyNode(node)); });
  continue_after(stream, node);
}

}  // namespace dstl::detail
