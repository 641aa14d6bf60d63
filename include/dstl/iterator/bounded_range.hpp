// Ranges whose length is in device memory: bounded vectors, and the views that are made of them.
#pragma once

#include <dstl/iterator/range.hpp>
#include <dstl/runtime/error.hpp>

namespace dstl::detail {

/// The length of a range, which is the least of `most` and of some numbers in device memory. A zip
/// of bounded vectors has one number for each.
struct bounded_length {
  static constexpr int most_words = 16;

  index most = largest_index;
  int count = 0;
  index* words[most_words] = {};

  /// Makes the length no more than another.
  void limit_to(index other) { most = smaller(most, other); }
  void limit_to(const bounded_length& other) {
    if (count + other.count > most_words)
      fail<std::length_error>("dstl: a zip can have %lld bounded vectors at most", most_words);
    limit_to(other.most);
    for (int i = 0; i < other.count; ++i) words[count++] = other.words[i];
  }

  /// Waits for `stream`, and returns the length.
  [[nodiscard]] index read(stream_handle stream) const {
    if (is_capturing(stream)) refuse_to_wait();
    index found[most_words] = {};
    for (int i = 0; i < count; ++i) copy_bytes(&found[i], words[i], size_of<index>, stream);
    wait(stream);
    index least = most;
    for (int i = 0; i < count; ++i) least = smaller(least, found[i]);
    return least;
  }
  /// Waits for the device, since a kernel on any stream may be changing the length, and returns it.
  [[nodiscard]] index read() const {
    synchronize();
    return read(default_stream());
  }
};

/// A bounded vector, or a view that follows its size. It has a member `bounded_size()`, and its
/// `end()` has to wait for the device.
template <class R>
concept bounded_range = requires(const R& range) {
  { range.bounded_size() } -> std::same_as<bounded_length>;
};

/// A bounded vector, or a zip of them, whose size an algorithm can set.
template <class R>
concept resizable_range = bounded_range<R> && std::remove_cvref_t<R>::is_resizable;

/// What a view of a bounded vector is. It follows the vector's size as that changes.
template <random_access I, bool IsResizable = false>
class bounded_subrange {
 public:
  using iterator = I;
  using value_type = value_of<I>;
  static constexpr bool is_resizable = IsResizable;

  bounded_subrange(const I& first, const bounded_length& length) : first_(first), length_(length) {}

  [[nodiscard]] I begin() const { return first_; }
  [[nodiscard]] I end() const { return first_ + length_.read(); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(length_.read()); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] bounded_length bounded_size() const { return length_; }

 private:
  I first_;
  bounded_length length_;
};

}  // namespace dstl::detail

/// \cond
template <class I, bool IsResizable>
inline constexpr bool
    std::ranges::enable_borrowed_range<dstl::detail::bounded_subrange<I, IsResizable>> = true;
/// \endcond
