#pragma once

#include <dstl/runtime.hpp>

namespace test {

/// The CUDA graph of the work that a function queues on a stream.
class captured {
 public:
  template <class Queue>
  captured(cudaStream_t stream, Queue queue) : stream_(stream) {
    dstl::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue();
    cudaGraph_t graph = nullptr;
    dstl::check(cudaStreamEndCapture(stream, &graph));
    dstl::check(cudaGraphInstantiate(&runnable_, graph));
    dstl::check(cudaGraphDestroy(graph));
  }
  captured(const captured&) = delete;
  captured& operator=(const captured&) = delete;
  ~captured() { cudaGraphExecDestroy(runnable_); }

  void replay() const {
    dstl::check(cudaGraphLaunch(runnable_, stream_));
    dstl::synchronize();
  }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t runnable_ = nullptr;
};

}  // namespace test
