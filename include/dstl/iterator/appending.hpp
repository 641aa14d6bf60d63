// Appends to a device vector in bulk, and lets algorithms recognise an inserter into one.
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

/// A host buffer for elements that were appended to a vector but are not yet on the device. The
/// elements are sent when the vector's memory is next used, whichever vector owns that memory by
/// then.
class unsent_tail {
 public:
  /// Starts collecting elements for the `room` bytes of device memory at `place`. Any elements
  /// collected earlier must already have been sent.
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

  /// Adds `value` to the buffer if `place` is the next address to fill and there is room. Returns
  /// whether the value was added.
  template <class T>
  bool try_add(const T* place, const T& value) {
    if (filled_ == room_ || static_cast<const void*>(place) != place_ + filled_ ||
        writes_.is_freed())
      return false;
    detail::copy_whole(held_.data() + filled_, __builtin_addressof(value));
    filled_ += sizeof(T);
    return true;
  }

  /// Copies the buffered elements to the device. If the copy fails, they are kept for another try.
  void send() {
    const unsent_writes::turn mine;
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    if (sent_ == filled_ || writes_.is_freed()) return;
    copy_and_wait(place_ + sent_, held_.data() + sent_, static_cast<index>(filled_ - sent_));
    sent_ = filled_;
  }
  void before_use(use /*how*/) { send(); }

  /// Sends a tail's elements and deletes the tail. An iterator's destructor cannot throw, so a tail
  /// that fails to send is kept, and the next use of the vector throws the error. Failed tails are
  /// deleted by a later call, once their vector's memory has been freed.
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

/// Appends to a device vector. The vector's size and capacity grow immediately, but the elements
/// are buffered on the host and copied in bulk.
template <class Container>
class pending_appends : non_copyable {
 public:
  using value_type = typename Container::value_type;

  explicit pending_appends(Container& target) : target_(target) {}
  ~pending_appends() { unsent_tail::finish(tail_); }

  void push_back(const value_type& value) {
    auto& elements = as_vector();
    while (!tail_->try_add<value_type>(elements.memory_.data() + elements.size_, value))
      make_room();
    ++elements.size_;
  }

  /// Sends the buffered elements to the device, and returns the container.
  Container& flush() {
    tail_->send();
    return target_;
  }

 private:
  /// The most elements to buffer: enough to hide a transfer's latency, and few enough to stay in
  /// the CPU's cache.
  static constexpr std::size_t most_held = divide_up(index{1} << 19U, size_of<value_type>);
  /// The buffer starts this many times smaller than its limit, so a short append allocates little.
  static constexpr std::size_t most_growth = 512;
  /// The number of elements that the buffer holds at first, and the least that a vector grows by.
  static constexpr std::size_t fewest_held = most_held / most_growth + 1;

  vector<value_type, typename Container::allocator_type>& as_vector() { return target_; }

  /// Sends the buffered elements, grows the vector if it is full, and starts a new batch.
  void make_room() {
    auto& elements = as_vector();
    const std::size_t size = flush().size();
    if (size == elements.capacity()) elements.reserve(2 * size + fewest_held);
    // Memory from a pool is not ready until its stream has reached the allocation.
    wait(elements.memory_.stream());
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

/// Whether `I` is a back inserter, dstl's or the standard's, into a device vector.
template <class I>
inline constexpr bool appends_to_device = false;
template <device_vector Container>
inline constexpr bool appends_to_device<std::back_insert_iterator<Container>> = true;
template <class Container>
inline constexpr bool appends_to_device<back_insert_iterator<Container>> = true;

/// Returns the container that an inserter appends to.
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
