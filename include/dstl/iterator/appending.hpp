// How algorithms recognise an inserter into a device vector, and append through it in bulk.
#pragma once

#include <vector>

#include <dstl/iterator/traits.hpp>
#include <dstl/runtime/error.hpp>

namespace dstl {
namespace detail {

/// A `dstl::vector`, or a container of device elements that grows as one does.
template <class Container>
concept device_vector =
    requires(Container& container, std::vector<typename Container::value_type>& more) {
      requires is_device_iterator_v<typename Container::iterator>;
      container.reserve(container.capacity());
      container.append_range(more);
    };

/// Elements on their way to a container. It reserves their room first, so that its destructor need
/// not allocate.
template <class Container>
class pending_appends {
 public:
  using value_type = typename Container::value_type;

  explicit pending_appends(Container& target) : target_(target) {}
  pending_appends(const pending_appends&) = delete;
  pending_appends& operator=(const pending_appends&) = delete;
  ~pending_appends() {
    try {
      flush();
    } catch (const cuda_error&) {  // NOLINT(bugprone-empty-catch): the next call reports it too.
    }
  }

  void push_back(const value_type& value) {
    if (held_.size() == room_) make_room();
    held_.push_back(value);
  }

  /// Gives the container, with everything in it.
  Container& flush() {
    if (!held_.empty()) target_.append_range(held_);
    held_.clear();
    room_ = 0;
    return target_;
  }

 private:
  /// Enough to hide a transfer's latency, and few enough to stay in the CPU's cache.
  static constexpr std::size_t most_held = divide_up(index{1} << 19U, size_of<value_type>);

  void make_room() {
    const std::size_t size = flush().size();
    if (size == target_.capacity()) target_.reserve(2 * size + most_held / 512 + 1);
    room_ = std::min(target_.capacity() - size, most_held);
  }

  Container& target_;
  std::vector<value_type> held_;
  std::size_t room_ = 0;
};

}  // namespace detail

template <detail::device_vector Container>
class back_insert_iterator;

namespace detail {

template <class I>
inline constexpr bool appends_to_device = false;
template <device_vector Container>
inline constexpr bool appends_to_device<std::back_insert_iterator<Container>> = true;
template <class Container>
inline constexpr bool appends_to_device<back_insert_iterator<Container>> = true;

template <class Container>
Container& container_of(const back_insert_iterator<Container>& inserter) {
  return inserter.flush();
}
template <class Container>
Container& container_of(const std::back_insert_iterator<Container>& inserter) {
  struct opened : std::back_insert_iterator<Container> {
    [[nodiscard]] Container& target() const { return *this->container; }
  };
  return opened{inserter}.target();
}

}  // namespace detail
}  // namespace dstl
