// Appending to a device vector through an output iterator, many elements to a transfer.
#pragma once

#include <memory>

#include <dstl/iterator/appending.hpp>

namespace dstl {

/// What `dstl::back_inserter` gives. Its copies share one buffer on the host.
template <detail::device_vector Container>
class back_insert_iterator {
 public:
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = void;
  using container_type = Container;

  explicit back_insert_iterator(Container& container)
      : pending_(std::make_shared<detail::pending_appends<Container>>(container)) {}

  back_insert_iterator& operator=(const typename Container::value_type& value) {
    pending_->push_back(value);
    return *this;
  }
  back_insert_iterator& operator*() { return *this; }
  back_insert_iterator& operator++() { return *this; }
  back_insert_iterator& operator++(int) { return *this; }

  /// Sends what is in the buffer now, and returns the container.
  Container& flush() const { return pending_->flush(); }

 private:
  std::shared_ptr<detail::pending_appends<Container>> pending_;
};

namespace detail {

struct back_inserter_function {
  template <class Container>
    requires requires(Container& container, typename Container::value_type x) {
      container.push_back(std::move(x));
    }
  auto operator()(Container& container) const {
    if constexpr (device_vector<Container>) {
      return back_insert_iterator<Container>(container);
    } else {
      return std::back_inserter(container);
    }
  }
};

}  // namespace detail

/// `back_inserter(vector) -> back_insert_iterator`
///
/// As `std::back_inserter`, but it gathers elements on the host and sends them in bulk. The vector
/// has them all whenever it is used. If a transfer fails, the next write or the next use of the
/// vector's elements throws. A host container gets std's own.
///
/// @snippet doc/containers.cu back_inserter
inline constexpr detail::back_inserter_function back_inserter{};

}  // namespace dstl
