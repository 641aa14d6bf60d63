// `string_view`: a non-owning view of text in device memory.
#pragma once

#include <string>
#include <string_view>

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/iterator/range.hpp>
#include <dstl/utility/text.hpp>

namespace dstl {

template <class Allocator>
class basic_string;

namespace detail {

template <class T>
inline constexpr bool is_string = instance_of<T, basic_string>;

template <class T>
concept char_array =
    std::is_bounded_array_v<T> && std::is_same_v<std::remove_cv_t<std::remove_extent_t<T>>, char>;
template <class T>
concept standard_text = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;

/// A `dstl::string_view`, a `std::string`, a `std::string_view` or an array of `char`. A pointer is
/// not accepted, because its type does not say whether it points to host or device memory.
template <class T>
concept text = std::is_same_v<T, string_view> || char_array<T> || standard_text<T>;
/// Any `text`, or one `char`.
template <class T>
concept text_or_char = text<T> || std::is_same_v<T, char>;

/// A contiguous range of `char` in device memory.
template <class R>
concept device_chars =
    any_range<R> && is_device_iterator_v<iterator_of<R>> && is_contiguous_v<iterator_of<R>> &&
    std::is_same_v<value_of<iterator_of<R>>, char>;

}  // namespace detail

/// A non-owning view of text in device memory. It behaves like `std::string_view`, both in kernels
/// and on the host. On the host, each call that reads the text first copies it from the device. The
/// view can be compared with another `string_view` or a string literal, and on the host also with
/// `std::string` and `std::string_view`.
///
/// @snippet doc/containers.cu word_count
class string_view {
 public:
  using value_type = char;
  using size_type = std::size_t;
  using iterator = device_ptr<const char>;
  using const_iterator = iterator;
  static constexpr size_type npos = std::string_view::npos;

  string_view() = default;
  DSTL_FN string_view(device_ptr<const char> start, size_type size)
      : data_(start.get()), size_(size) {}
  /// Refers to `size` characters at `start`. Use this only in kernels, where a raw pointer points
  /// to device memory.
  DSTL_FN string_view(const char* start, size_type size) : data_(start), size_(size) {
    DSTL_IF_IN_KERNEL()
    DSTL_ELSE_ON_HOST(
        if (!is_host_backend) detail::fail<std::logic_error>(
            "dstl: a string_view cannot refer to host text; copy it to a dstl::vector<char>");)
  }
  /// Refers to all of a `vector<char>`, a slice or a view, which must outlive this object.
  DSTL_EITHER_SIDE
  template <class R>
    requires(!std::is_same_v<std::remove_cvref_t<R>, string_view>) &&
                std::ranges::borrowed_range<R> && detail::device_chars<R>
  DSTL_FN string_view(R&& range)  // NOLINT(bugprone-forwarding-reference-overload)
      : data_(detail::unwrap(range.begin())), size_(range.size()) {}

  [[nodiscard]] DSTL_FN const char* data() const { return data_; }
  [[nodiscard]] DSTL_FN size_type size() const { return size_; }
  [[nodiscard]] DSTL_FN size_type length() const { return size_; }
  [[nodiscard]] DSTL_FN bool empty() const { return size_ == 0; }
  [[nodiscard]] DSTL_FN iterator begin() const { return iterator(data_); }
  [[nodiscard]] DSTL_FN iterator end() const { return iterator(data_ + size_); }

  DSTL_FN char operator[](size_type i) const {
    detail::require_index_on_host(signed_of(i), signed_of(size_));
    return begin()[signed_of(i)];
  }
  [[nodiscard]] DSTL_FN char at(size_type i) const {
    detail::require_index(signed_of(i), signed_of(size_));
    return (*this)[i];
  }
  [[nodiscard]] DSTL_FN char front() const { return at(0); }
  [[nodiscard]] DSTL_FN char back() const { return at(size_ - 1); }

  /// Returns a part of the text. Throws `std::out_of_range` if `start` is past the end.
  [[nodiscard]] DSTL_FN string_view substr(size_type start, size_type count = npos) const {
    detail::require_index(signed_of(start), signed_of(size_) + 1);
    return {begin() + signed_of(start), count > size_ - start ? size_ - start : count};
  }
  DSTL_FN void remove_prefix(size_type count) { *this = substr(count); }
  DSTL_FN void remove_suffix(size_type count) { size_ = substr(count).size_; }

  /// Compares lexicographically, treating the characters as unsigned bytes.
  template <detail::text Text>
  [[nodiscard]] DSTL_FN int compare(const Text& other) const {
    return with_local(other, [](auto a, auto b) { return a.compare(b); });
  }
  template <detail::text_or_char Text>
  [[nodiscard]] DSTL_FN size_type find(const Text& part, size_type from = 0) const {
    return with_local(part, [=](auto own, auto sought) { return own.find(sought, from); });
  }
  template <detail::text_or_char Text>
  [[nodiscard]] DSTL_FN bool contains(const Text& part) const {
    return find(part) != npos;
  }
  template <detail::text_or_char Text>
  [[nodiscard]] DSTL_FN bool starts_with(const Text& part) const {
    return substr(0, where(part).size).equals(part);
  }
  template <detail::text_or_char Text>
  [[nodiscard]] DSTL_FN bool ends_with(const Text& part) const {
    return where(part).size <= size_ && substr(size_ - where(part).size).equals(part);
  }

  /// Copies the text to the host.
  explicit operator std::string() const {
    std::string copy(size_, '\0');
    if (size_ > 0) detail::copy_and_wait(copy.data(), data_, signed_of(size_));
    return copy;
  }

  template <detail::text Text>
  DSTL_FN bool operator==(const Text& other) const {
    return equals(other);
  }
  DSTL_FN bool operator==(const string_view& other) const { return equals(other); }

 private:
  DSTL_FN static detail::index signed_of(size_type n) { return static_cast<detail::index>(n); }

  /// Returns the address and length of any kind of text, without copying it.
  DSTL_FN static detail::local_text where(const string_view& text) {
    return {text.data_, text.size_};
  }
  DSTL_FN static detail::local_text where(const char& letter) { return {&letter, 1}; }
  template <std::size_t N>
  DSTL_FN static detail::local_text where(const char (&letters)[N]) {
    size_type n = 0;
    while (n != N && letters[n] != '\0') ++n;
    return {letters, n};
  }
  DSTL_EITHER_SIDE
  template <detail::standard_text Text>
  DSTL_FN static detail::local_text where(const Text& text) {
    detail::require_host_code();
    return {text.data(), text.size()};
  }

  /// Calls `f` on this text and `other` as `local_text`s. On the host, device text is copied first
  /// so that `f` can read it.
  template <class Text, class F>
  DSTL_FN auto with_local(const Text& other, F f) const {
    DSTL_IF_IN_KERNEL(return f(where(*this), where(other));)
    DSTL_ELSE_ON_HOST(
        if constexpr (is_host_backend) {
          return f(where(*this), where(other));
        } else if constexpr (std::is_same_v<Text, string_view>) {
          return f(where(std::string(*this)), where(std::string(other)));
        } else { return f(where(std::string(*this)), where(other)); })
  }
  template <class Text>
  [[nodiscard]] DSTL_FN bool equals(const Text& other) const {
    return size_ == where(other).size &&
           with_local(other, [](auto a, auto b) { return a.compare(b) == 0; });
  }

  const char* data_ = nullptr;
  size_type size_ = 0;
};

#define DSTL_ORDER_TEXT(op)                                                   \
  template <detail::text A, detail::text B>                                   \
    requires std::is_same_v<A, string_view> || std::is_same_v<B, string_view> \
  DSTL_FN bool operator op(const A& a, const B& b) {                          \
    if constexpr (std::is_same_v<A, string_view>) {                           \
      return a.compare(b) op 0;                                               \
    } else {                                                                  \
      return 0 op b.compare(a);                                               \
    }                                                                         \
  }
DSTL_ORDER_TEXT(<)
DSTL_ORDER_TEXT(>)
DSTL_ORDER_TEXT(<=)
DSTL_ORDER_TEXT(>=)
#undef DSTL_ORDER_TEXT

}  // namespace dstl
