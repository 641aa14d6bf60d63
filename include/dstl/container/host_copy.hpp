// The host copies behind `host_access`, and the logic that writes their changes back.
#pragma once

#include <deque>
#include <exception>
#include <vector>

#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/copy_between.hpp>

namespace dstl::detail {

/// An iterator that can report each element's address, and that may visit an element more than
/// once.
template <class I>
concept finds_addresses = !addressable<I> && requires(const I& it) { it.address(); };

template <class I>
struct address_at {
  I first;
  DSTL_FN std::uintptr_t operator()(index i) const {
    return reinterpret_cast<std::uintptr_t>((first + i).address());
  }
};

inline namespace DSTL_PER_COMPILER {

template <class I>
void read_into(value_of<I>* to, const I& first, index n) {
  if constexpr (space_of<I> == space::view) require_device_code();
  copy_between(device_executor{}, first, n, to);
}

/// A host copy of a range that cannot be written.
template <class I>
class read_only_copy {
 public:
  read_only_copy(const I& first, index n) : copy_(static_cast<std::size_t>(n)) {
    detail::read_into(copy_.data(), first, n);
  }
  [[nodiscard]] const value_of<I>* data() const { return copy_.data(); }

 private:
  host_scratch<value_of<I>> copy_;
};

/// Stands in for a copy when the range is already a contiguous array on the host.
template <class I>
class no_copy {
 public:
  no_copy(const I& first, index /*n*/) : first_(std::to_address(first)) {}
  [[nodiscard]] value_of<I>* data() const { return first_; }

 private:
  value_of<I>* first_;
};

/// A host copy that writes its changes back when it is destroyed, and before this thread uses the
/// original in any other way. The copy tracks the original's memory, whichever container owns that
/// memory.
template <class I>
class writable_copy : non_copyable {
  using value = value_of<I>;

 public:
  writable_copy(const I& first, index n)
      : first_(first),
        size_(n),
        copy_(static_cast<std::size_t>(n)),
        before_(static_cast<std::size_t>(n)) {
    read();
    for_each_array([&](byte_range each) {
      arrays_.emplace_back().start(each, *this, unsent_writes::threads::own);
    });
  }
  /// Writes the changes back. A failure is ignored while another exception is in flight, because
  /// throwing then would terminate the program.
  ~writable_copy() noexcept(false) {
    const bool is_unwinding = std::uncaught_exceptions() > exceptions_before_;
    try {
      if (first_change(0) == size_) return;
      for (unsent_writes& each : arrays_) each.stop();
      tell_others(use::writing);
      send();
    } catch (const std::exception&) {
      if (!is_unwinding) throw;
    }
  }

  /// Returns the host elements, after reading them again if the original may have changed.
  [[nodiscard]] value* data() const {
    if (is_behind_.load(std::memory_order_acquire)) catch_up();
    return copy_.data();
  }

  /// Called before other code uses the original. Writes the changes back, and marks the copy as
  /// stale if the use may write.
  void before_use(use how) {
    send();
    if (how == use::writing) is_behind_ = awaits_write_ = true;
  }

  /// Refreshes the copy after a write to the original, because existing references into the copy
  /// cannot ask for a refresh. The copy is still marked stale afterwards, because the same use may
  /// write again.
  void after_write() {
    if (!std::exchange(awaits_write_, false)) return;
    is_behind_ = true;
    catch_up();
    is_behind_ = true;
  }

 private:
  /// The longest run of unchanged elements inside one transfer. Rewriting this many costs about as
  /// much as starting another transfer.
  static constexpr index longest_gap = divide_up(index{64} << 10U, size_of<value>);
  static constexpr index longest_part = divide_up(device_staging_bytes, size_of<value>);

  /// Calls `visit` with the byte range of each device array that the original is known to access.
  template <class Visit>
  void for_each_array(Visit visit) const {
    if constexpr (is_device_iterator_v<I>) {
      detail::for_each_footprint(detail::unwrap(first_), size_, [&](const footprint& each) {
        if (each.inside != nullptr) return visit(bytes_at(static_cast<const char*>(each.inside)));
        if (each.end != anywhere.end) visit(byte_range{each.begin, each.end});
      });
    }
  }
  /// Announces a use of the original, so that inserters and other host copies send their writes.
  void tell_others(use how) const {
    for_each_array([&](byte_range each) { unsent_writes::send_before(how, each); });
  }
  [[nodiscard]] bool is_freed() const {
    return std::any_of(arrays_.begin(), arrays_.end(),
                       [](const unsent_writes& each) { return each.is_freed(); });
  }

  static bool are_same(const value* a, const value* b, index n) {
    return std::memcmp(static_cast<const void*>(a), static_cast<const void*>(b),
                       n * sizeof(value)) == 0;
  }
  static void copy_elements(value* to, const value* from, index n) {
    if (n > 0)
      std::memcpy(static_cast<void*>(to), static_cast<const void*>(from), n * sizeof(value));
  }
  [[nodiscard]] bool is_changed(index i) const {
    return !are_same(copy_.data() + i, before_.data() + i, 1);
  }
  /// Returns the position of the first changed element at or after `i`, or the size if there is
  /// none.
  [[nodiscard]] index first_change(index i) const {
    constexpr index step = 256;
    while (step <= size_ - i && are_same(copy_.data() + i, before_.data() + i, step)) i += step;
    while (size_ > i && !is_changed(i)) ++i;
    return i;
  }

  void read() const {
    detail::read_into(copy_.data(), first_, size_);
    copy_elements(before_.data(), copy_.data(), size_);
  }
  /// Brings a stale copy up to date: writes its changes back, then reads the original again.
  void catch_up() const {
    tell_others(use::reading);
    const unsent_writes::turn mine;
    if (!is_behind_) return;
    send();
    if (!is_freed()) read();
    is_behind_ = false;
  }

  /// Returns the end of the group of changes that is sent in one transfer, starting at `begin`.
  [[nodiscard]] index end_of_part(index begin) const {
    for (index end = begin + 1;;) {
      index next = smaller(size_, smaller(end + longest_gap, begin + longest_part));
      while (next > end && !is_changed(next - 1)) --next;
      if (next == end) return end;
      end = next;
    }
  }

  /// Writes all changes back. An element that changed in both the copy and the original keeps the
  /// original's value, and this function then throws.
  void send() const {
    index begin = first_change(0);
    if (begin == size_) return;
    const unsent_writes::turn mine;
    if (is_freed()) {
      copy_elements(before_.data(), copy_.data(), size_);
      throw std::logic_error(
          "dstl: host_access cannot write its changes back, because the container has freed or "
          "moved its elements; end the host_access before resizing or destroying the container");
    }
    index clashes = 0;
    while (size_ > begin) {
      const index end = end_of_part(begin);
      clashes += send_part(begin, end - begin);
      begin = first_change(end);
    }
    if (clashes > 0) {
      fail<std::logic_error>(
          "dstl: %lld elements were changed both through host_access and in another way, so the "
          "former changes are dropped; end the host_access before the other write",
          clashes);
    }
  }

  /// Writes back the changes among the `n` elements from `begin`. Returns the number of elements
  /// that changed in both the copy and the original.
  index send_part(index begin, index n) const {
    const I first = detail::advanced(first_, begin);
    value* const ours = copy_.data() + begin;
    value* const before = before_.data() + begin;
    const host_scratch<value> room(static_cast<std::size_t>(n));
    value* const merged = room.data();
    detail::read_into(merged, first, n);
    if (!needs_scatter && are_same(merged, before, n)) {
      copy_between(device_executor{}, ours, n, first);
      wait(default_stream());
      copy_elements(before, ours, n);
      return 0;
    }

    index clashes = 0;
    std::vector<index> changed;
    for (index i = 0; i < n; ++i) {
      if (are_same(ours + i, before + i, 1)) continue;
      if (!are_same(merged + i, before + i, 1) && !are_same(merged + i, ours + i, 1)) {
        ++clashes;
        continue;
      }
      copy_elements(merged + i, ours + i, 1);
      if constexpr (needs_scatter) changed.push_back(i);
    }
    if constexpr (needs_scatter) {
      scatter(first, n, merged, changed);
    } else {
      copy_between(device_executor{}, merged, n, first);
    }
    wait(default_stream());
    copy_elements(before, ours, n);
    return clashes;
  }

  /// Whether only the changed elements may be written back. If the range can visit an element
  /// twice, writing the unchanged occurrence could undo the changed one.
  static constexpr bool needs_scatter = is_device_iterator_v<I> && !addressable<unwrapped_t<I>>;

  static void scatter(const I& first, index n, value* merged, std::vector<index>& changed) {
    if constexpr (finds_addresses<unwrapped_t<I>>) keep_last_of_repeats(first, n, changed);
    const index count = std::ssize(changed);
    if (count == 0) return;
    const host_scratch<value> values(changed.size());
    for (index i = 0; i < count; ++i) copy_elements(values.data() + i, merged + changed[i], 1);
    const auto places = scratch<index>(device_executor{}, count);
    transfer(changed.data(), count, places.begin(), {});
    copy_between(device_executor{}, values.data(), count,
                 permutation_iterator(first, places.begin()));
  }

  /// Keeps only the last change to each address, because two threads that wrote the same element
  /// could leave a mixture of their values.
  static void keep_last_of_repeats(const I& first, index n, std::vector<index>& changed) {
    const auto on_device = scratch<std::uintptr_t>(device_executor{}, n);
    detail::map(device_executor{}, n, on_device.data(),
                address_at<unwrapped_t<I>>{detail::unwrap(first)}, positions());
    std::vector<std::uintptr_t> address(static_cast<std::size_t>(n));
    transfer(on_device.begin(), n, address.data(), {});
    std::sort(changed.begin(), changed.end(), [&](index a, index b) {
      return address[a] == address[b] ? a > b : address[b] > address[a];
    });
    changed.erase(std::unique(changed.begin(), changed.end(),
                              [&](index a, index b) { return address[a] == address[b]; }),
                  changed.end());
  }

  I first_;
  index size_;
  host_scratch<value> copy_;
  host_scratch<value> before_;  ///< What `copy_` held when it was last read or sent.
  mutable std::atomic<bool> is_behind_ = false;
  bool awaits_write_ = false;
  int exceptions_before_ = std::uncaught_exceptions();
  std::deque<unsent_writes> arrays_;  ///< A deque, because the watches cannot move.
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
