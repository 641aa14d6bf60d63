// `sink`: an output iterator that passes each written value to a function.
#pragma once

#include <dstl/iterator/facade.hpp>
#include <dstl/utility/callable.hpp>

namespace dstl::detail {

template <class T, class F>
struct sink_reference {
  F function;
  index position;

  DSTL_FN void operator=(const T& value) const { function(position, value); }
};

/// An output iterator that turns `out[i] = value` into `f(i, value)`. If `f.array_at(i, n)` returns
/// an address, a kernel may instead store the `n` values from position `i` directly at that
/// address.
template <class T, class F>
class sink : public iterator_facade<sink<T, F>, T, sink_reference<T, F>, space::none> {
 public:
  sink() = default;
  DSTL_FN explicit sink(const F& f) : function_(f) {}

  DSTL_FN sink_reference<T, F> operator*() const { return {function_.get(), position_}; }
  [[nodiscard]] DSTL_FN F& function() const { return function_.get(); }
  [[nodiscard]] DSTL_FN index position() const { return position_; }
  DSTL_FN static auto& cursor(auto& it) { return it.position_; }

 private:
  function_box<F> function_;
  index position_ = 0;
};

template <class T, class F>
DSTL_FN sink<T, F> sink_of(const F& f) {
  return sink<T, F>(f);
}

}  // namespace dstl::detail
