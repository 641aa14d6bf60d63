// `back_inserter`: an output iterator that appends to a device vector, many elements per transfer.
#pragma once

#include <memory>

#include <dstl/iterator/appending.hpp>

namespace dstl {

/// The iterator that `dstl::back_inserter` returns. All its copies share one buffer on the host.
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

  /// Copies the buffered elements to the device now, and returns the container.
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
/// Works like `std::back_inserter`, but buffers elements on the host and copies them to the device
/// in bulk. Any use of the vector sends the buffer first, so no element is ever missing. If a
/// transfer fails, the next write or the next use of the vector's elements throws. For a host
/// container, this function returns `std::back_inserter(container)`.
///
/// @snippet doc/containers.cu back_inserter
inline constexpr detail::back_inserter_function back_inserter{};

}  // namespace dstl
