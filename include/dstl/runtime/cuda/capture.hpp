// What the CUDA back end needs to know about a stream that is being captured into a graph.
#pragma once

#include <dstl/runtime/cuda/context.hpp>
#include <dstl/runtime/recording.hpp>

/// Names the version of a CUDA function that takes edge data. Before CUDA 13, it has a suffix.
#if CUDART_VERSION >= 13000
#define DSTL_WITH_EDGES(function, suffix) function
#else
#define DSTL_WITH_EDGES(function, suffix) function##suffix
#endif

namespace dstl::detail {

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (stream != cudaStreamLegacy)
    check(cudaStreamIsCapturing(stream, &status), "querying a stream");
  return status != cudaStreamCaptureStatusNone;
}

/// The graph that a stream is capturing, and the `count` nodes that its next work depends on.
struct capture_state {
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* last = nullptr;
  const cudaGraphEdgeData* edges = nullptr;
  std::size_t count = 0;

  explicit capture_state(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(DSTL_WITH_EDGES(cudaStreamGetCaptureInfo, _v3)(stream, &status, &id, &graph, &last,
                                                         &edges, &count),
          "querying a stream");
    if (status != cudaStreamCaptureStatusActive)
      check(cudaErrorStreamCaptureInvalidated, "recording a graph");
  }
};

/// Returns a number that no other capture has.
inline unsigned long long capture_id(cudaStream_t stream) { return capture_state(stream).id; }

/// Arranges for `*flag` to become true once the graph that `stream` is capturing, its clones and
/// its instances have all been destroyed, and have finished running.
inline void set_when_graph_is_gone(cudaStream_t stream, std::atomic<bool>* flag) {
  cudaGraph_t graph = capture_state(stream).graph;
  cudaUserObject_t object = nullptr;
  const cudaHostFn_t set = [](void* own) { *static_cast<std::atomic<bool>*>(own) = true; };
  check(cudaUserObjectCreate(&object, flag, set, 1, cudaUserObjectNoDestructorSync),
        "giving a graph its memory");
  check(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove),
        "giving a graph its memory");
}

/// Waiting for the whole device breaks any capture that is under way. So a thread holds this guard
/// both while it records a graph and while it waits for the device, and the two take turns.
class device_wait_guard {
  struct turns {
    mutex one_at_a_time;
  };
  turns unshared_;  ///< For a thread that is recording, and so has the turn already.
  lock held_{(recording::current == nullptr ? per_context<turns>() : unshared_).one_at_a_time};
};

}  // namespace dstl::detail
