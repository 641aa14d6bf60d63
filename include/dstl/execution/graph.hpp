// `dstl::graph`, which records queued work once and launches it many times.
#pragma once

#include <concepts>
#include <memory>

#include <dstl/execution/executor.hpp>
#include <dstl/runtime/graph.hpp>

namespace dstl {

/// The work that a function queues on a stream, recorded so that one launch can run it again. On
/// CUDA it is a CUDA graph. It owns the temporary memory that its calls need. Copies share one
/// recording.
///
/// @snippet doc/graphs.cu pipeline
class graph {
 public:
  /// Calls `f(stream)` once, and records the work that it queues on that stream without running it.
  /// A call in `f` that would wait, or that is on another stream, throws `cuda_error`.
  template <std::invocable<const stream&> F>
  explicit graph(F&& f)
      : recorded_(std::make_shared<const recorded>(f, stream(detail::non_blocking_stream))) {}

  // There are no move operations, so that no graph is ever empty.
  graph(const graph&) = default;
  graph& operator=(const graph&) = default;

  /// Runs the work on the containers' present contents, and waits for it. Throws `std::logic_error`
  /// if one of the containers has been reallocated or destroyed.
  void launch(automatic_t /*where*/ = {}) const {
    detail::recording::require_none();
    queue(detail::default_stream());
    detail::wait(detail::default_stream());
    detail::unsent_writes::note_written();
  }
  /// Only queues the work. If the stream is being recorded, the work becomes part of that graph.
  void launch(const on_stream& where) const {
    detail::recording::require_stream(where.stream);
    const detail::after_queueing noted(where.stream);
    queue(where.stream);
  }

  /// On CUDA, returns the `cudaGraph_t`, which this object still owns.
  [[nodiscard]] detail::graph_handle get() const { return recorded_->work.get(); }

 private:
  struct recorded {
    detail::deferred_failures failures = detail::deferred_failures::of_this_thread();
    detail::recorded_uses uses;
    detail::runnable_graph work;

    template <class F>
    recorded(F& f, const stream& own)
        : work(own, [&] {
            const detail::recording scope(own.get(), own.get(), uses);
            f(own);
            scope.require_unchanged_containers();
          }) {}
  };

  void queue(stream_handle stream) const {
    recorded_->uses.for_each([](detail::byte_range range) {
      detail::unsent_writes::send_before(detail::use::writing, range);
    });
    recorded_->failures.watch_in_this_thread();
    if (!detail::is_capturing(stream)) return recorded_->work.launch(stream);
    if (recorded_->uses.has_loop) {
      detail::refuse_to_record(
          "because CUDA cannot put a graph with a loop inside another graph. Call repeat_while "
          "directly");
    }
    recorded_->work.add_to_capture(stream);
  }

  std::shared_ptr<const recorded> recorded_;
};

}  // namespace dstl
