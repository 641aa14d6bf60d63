// What a stream records on the back ends that have no GPU: a list of steps, which a launch runs in
// order.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include <dstl/runtime/recording.hpp>

namespace dstl::detail {

/// The work that has been recorded on a stream.
class recorded_steps : non_copyable {
 public:
  ~recorded_steps() {
    if (is_gone_ != nullptr) *is_gone_ = true;
  }

  void add(std::function<void()> step) { steps_.push_back(std::move(step)); }
  template <class AfterStep>
  void run(AfterStep after_step) const {
    for (const auto& step : steps_) {
      step();
      after_step();
    }
  }

  [[nodiscard]] unsigned long long id() const { return id_; }
  void set_when_gone(std::atomic<bool>* flag) { is_gone_ = flag; }

 private:
  static inline std::atomic<unsigned long long> last_id = 0;

  std::vector<std::function<void()>> steps_;
  unsigned long long id_ = ++last_id;
  std::atomic<bool>* is_gone_ = nullptr;
};

// cuda/capture.hpp explains these two functions. They take a pointer to a back end's stream.
unsigned long long capture_id(const auto* stream) { return stream->recorded->id(); }
void set_when_graph_is_gone(const auto* stream, std::atomic<bool>* flag) {
  stream->recorded->set_when_gone(flag);
}

/// Does nothing, because a recording here forbids none of the back end's own calls.
struct relaxed_capture {};

}  // namespace dstl::detail
