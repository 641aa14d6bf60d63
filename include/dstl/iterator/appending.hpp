// How algorithms recognise an inserter into a device vector, and append through it in bulk.
#pragma once

#include <exception>
#include <vector>

#include <dstl/iterator/device_reference.hpp>
#include <dstl/iterator/traits.hpp>

namespace dstl {

template <class T, class Allocator>
class vector;

namespace detail {

/// A `dstl::vector` in device memory.
template <class Container>
concept device_vector =
    std::derived_from<Container,
                      vector<typename Container::value_type, typename Container::allocator_type>> &&
    is_device_iterator_v<typename Container::iterator>;

/// The last elements of a vector, which are still on the host. They are sent when the vector's
/// memory is next used, whichever vector owns it by then.
class unsent_tail {
 public:
  /// Takes elements for the `room` bytes from `place`. The earlier ones must have been sent.
  void start(void* place, std::size_t room) {
    const byte_range range = bytes_at(static_cast<char*>(place), room);
    unsent_writes::send_before(use::writing, range);
    writes_.stop();
    if (room > held_.size()) held_.resize(room);
    place_ = static_cast<char*>(place);
    sent_ = filled_ = 0;
    room_ = room;
    writes_.start(range, *this, unsent_writes::threads::all);
  }

  /// Adds an element, if `place` is the next one and there is room for it.
  template <class T>
  bool try_add(const T* place, const T& value) {
    if (filled_ == room_ || static_cast<const void*>(place) != place_ + filled_ ||
        writes_.is_freed())
      return false;
    detail::copy_whole(held_.data() + filled_, __builtin_addressof(value));
    filled_ += sizeof(T);
    return true;
  }

  /// If the transfer fails, the elements are kept for another try.
  void send() {
    const unsent_writes::turn mine;
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    if (sent_ == filled_ || writes_.is_freed()) return;
    copy_and_wait(place_ + sent_, held_.data() + sent_, static_cast<index>(filled_ - sent_));
    sent_ = filled_;
  }
  void before_use(use /*how*/) { send(); }

  /// Sends and deletes a tail. An iterator's destructor cannot throw, so after a failure the tail
  /// lives on, and the vector's next use throws the error.
  static void finish(unsent_tail* tail) noexcept {
    const unsent_writes::turn mine;
    try {
      tail->send();
      delete tail;
    } catch (...) {
      tail->error_ = std::current_exception();
      tail->next_failed_ = std::exchange(failed, tail);
    }
    for (unsent_tail** link = &failed; *link != nullptr;) {
      if ((*link)->writes_.is_freed()) {
        delete std::exchange(*link, (*link)->next_failed_);
      } else {
        link = &(*link)->next_failed_;
      }
    }
  }

 private:
  static inline unsent_tail* failed = nullptr;

  std::vector<char> held_;
  char* place_ = nullptr;
  std::size_t sent_ = 0;
  std::size_t filled_ = 0;
  std::size_t room_ = 0;
  std::exception_ptr error_;
  unsent_tail* next_failed_ = nullptr;
  unsent_writes writes_;
};

/// Appends to a vector. Its size and capacity grow at once, and the elements follow in bulk.
template <class Container>
class pending_appends {
 public:
  using value_type = typename Container::value_type;

  explicit pending_appends(Container& target) : target_(target) {}
  pending_appends(const pending_appends&) = delete;
  pending_appends& operator=(const pending_appends&) = delete;
  ~pending_appends() { unsent_tail::finish(tail_); }

  void push_back(const value_type& value) {
    auto& elements = as_vector();
    while (!tail_->try_add<value_type>(elements.memory_.data() + elements.size_, value))
      make_room();
    ++elements.size_;
  }

  /// Returns the container, once the elements are on the device.
  Container& flush() {
    tail_->send();
    return target_;
  }

 private:
  /// Enough to hide a transfer's latency, and few enough to stay in the CPU's cache.
  static constexpr std::size_t most_held = divide_up(index{1} << 19U, size_of<value_type>);
  /// The least that a vector grows by, and the room that an inserter starts with.
  static constexpr std::size_t fewest_held = most_held / 512 + 1;

  vector<value_type, typename Container::allocator_type>& as_vector() { return target_; }

  void make_room() {
    auto& elements = as_vector();
    const std::size_t size = flush().size();
    if (size == elements.capacity()) elements.reserve(2 * size + fewest_held);
    wait(elements.memory_.stream());  // A pool's memory is ready in the order of its stream.
    tail_->start(elements.memory_.data() + size,
                 std::min(elements.capacity() - size, held_) * sizeof(value_type));
    held_ = std::min(2 * held_, most_held);
  }

  Container& target_;
  std::size_t held_ = fewest_held;
  unsent_tail* tail_ = new unsent_tail;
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
