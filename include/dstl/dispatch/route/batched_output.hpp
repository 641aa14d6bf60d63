// Lets a `std::` algorithm append to a device vector in a few large transfers, and not in one
// transfer for each element.
#pragma once

#include <dstl/dispatch/argument.hpp>
#include <dstl/iterator/appending.hpp>

namespace dstl::detail {

/// Replaces a device vector's inserter with one that gathers the elements on the host, until
/// `finish` sends them. Any other argument passes through unchanged.
template <class Argument, class I = typename Argument::iterator>
struct batched {
  const Argument& given;
  [[nodiscard]] const Argument& argument() const { return given; }
  void finish() const {}
};
template <class Argument, class I>
  requires appends_to_device<I>
struct batched<Argument, I> {
  using batch = pending_appends<typename I::container_type>;
  struct output : std::back_insert_iterator<batch> {
    using std::back_insert_iterator<batch>::operator=;
    const I* original;
    operator I() const { return *original; }
  };
  const Argument& given;
  batch pending{detail::container_of(given.first)};

  start_argument<typename Argument::role, output, false> argument() {
    return {output{std::back_inserter(pending), &given.first}, 0};
  }
  void finish() { pending.flush(); }
};

}  // namespace dstl::detail
