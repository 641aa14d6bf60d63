// `string`: resizable text in device memory.
#pragma once

#include <iosfwd>

#include <dstl/container/bulk_call.hpp>
#include <dstl/container/string_view.hpp>

namespace dstl {
namespace detail {

template <class T>
concept c_string = std::is_same_v<T, const char*> || std::is_same_v<T, char*>;

/// A `dstl::string`, a `dstl::string_view`, a `std::string`, a `std::string_view`, an array of
/// `char`, or a pointer to null-terminated host text.
template <class T>
concept any_text = text<T> || is_string<T> || c_string<T>;
/// Any `any_text`, or one `char`.
template <class T>
concept any_text_or_char = any_text<T> || std::is_same_v<T, char>;

/// Returns a `string` as a `string_view`, a pointer as a `std::string_view`, and other text as it
/// is.
template <any_text_or_char Text>
decltype(auto) viewed(const Text& given) {
  if constexpr (is_string<Text>) {
    return given.view();
  } else if constexpr (c_string<Text>) {
    if (given == nullptr) throw std::invalid_argument("dstl: a null pointer is not a text");
    expect_host_memory(given);
    return std::string_view(given);
  } else {
    return (given);
  }
}

/// Returns the address and length of any text, in host or device memory.
template <text_or_char Text>
local_text bytes_of_text(const Text& given) {
  if constexpr (std::is_same_v<Text, char>) {
    return {&given, 1};
  } else if constexpr (char_array<Text>) {
    return {given, static_cast<std::size_t>(std::find(given, std::end(given), '\0') - given)};
  } else {
    return {given.data(), given.size()};
  }
}

}  // namespace detail

/// A `string` with an allocator. The text does not end with a null character. No member needs a
/// kernel. As with `string_view`, a call that reads the text first copies it to the host.
///
/// @snippet doc/more_containers.cu string
template <class Allocator>
class basic_string {
  static_assert(is_device_allocator_v<Allocator>, "dstl: a string needs a device allocator");
  using letters = detail::vector_with<char, Allocator>;

 public:
  using value_type = char;
  using size_type = std::size_t;
  using allocator_type = Allocator;
  using iterator = device_ptr<char>;
  using const_iterator = device_ptr<const char>;
  static constexpr size_type npos = string_view::npos;

  basic_string() = default;
  explicit basic_string(const Allocator& allocator)
      : letters_(typename letters::allocator_type(allocator)) {}
  /// Copies host or device text.
  template <detail::any_text Text>
  basic_string(const Text& given, const Allocator& allocator = Allocator())
      : basic_string(allocator) {
    append(given);
  }
  basic_string(size_type count, char letter, const Allocator& allocator = Allocator())
      : basic_string(allocator) {
    resize(count, letter);
  }
  // nvcc would compile defaulted members for the device too, if a `pair` held a string.
  // NOLINTBEGIN(modernize-use-equals-default)
  basic_string(const basic_string& other) : letters_(other.letters_) {}
  ~basic_string() {}
  // NOLINTEND(modernize-use-equals-default)
  basic_string(basic_string&& other) noexcept : letters_(std::move(other.letters_)) {}
  basic_string& operator=(const basic_string&) = default;
  basic_string& operator=(basic_string&&) = default;
  /// Copies host or device text, which may be part of this string.
  template <detail::any_text Text>
    requires(!std::is_same_v<Text, basic_string>)
  basic_string& operator=(const Text& given) {
    basic_string(given, get_allocator()).swap(*this);
    return *this;
  }
  void swap(basic_string& other) noexcept { letters_.swap(other.letters_); }
  friend void swap(basic_string& a, basic_string& b) noexcept { a.swap(b); }

  [[nodiscard]] Allocator get_allocator() const noexcept {
    return Allocator(letters_.get_allocator());
  }
  /// Returns a view of the text, to pass to a kernel. It is valid until the string reallocates.
  [[nodiscard]] string_view view() const& { return letters_; }
  /// \cond
  void view() const&& = delete;
  /// \endcond
  /// Copies the text to the host.
  explicit operator std::string() const { return std::string(view()); }

  [[nodiscard]] char* data() { return letters_.data(); }
  [[nodiscard]] const char* data() const { return letters_.data(); }
  [[nodiscard]] size_type size() const noexcept { return letters_.size(); }
  [[nodiscard]] size_type length() const noexcept { return size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] size_type capacity() const noexcept { return letters_.capacity(); }
  [[nodiscard]] iterator begin() { return letters_.begin(); }
  [[nodiscard]] const_iterator begin() const { return letters_.begin(); }
  [[nodiscard]] iterator end() { return letters_.end(); }
  [[nodiscard]] const_iterator end() const { return letters_.end(); }
  device_reference<char> operator[](size_type i) { return letters_[i]; }
  char operator[](size_type i) const { return view()[i]; }
  device_reference<char> at(size_type i) { return letters_.at(i); }
  [[nodiscard]] char at(size_type i) const { return view().at(i); }
  device_reference<char> front() { return letters_.front(); }
  [[nodiscard]] char front() const { return view().front(); }
  device_reference<char> back() { return letters_.back(); }
  [[nodiscard]] char back() const { return view().back(); }

  /// Returns a copy of a part of the text. `view().substr` returns a part without copying it.
  [[nodiscard]] basic_string substr(size_type start, size_type count = npos) const {
    return {view().substr(start, count), get_allocator()};
  }
  template <detail::any_text Text>
  [[nodiscard]] int compare(const Text& other) const {
    return view().compare(detail::viewed(other));
  }
  template <detail::any_text_or_char Text>
  [[nodiscard]] size_type find(const Text& part, size_type from = 0) const {
    return view().find(detail::viewed(part), from);
  }
  template <detail::any_text_or_char Text>
  [[nodiscard]] bool contains(const Text& part) const {
    return find(part) != npos;
  }
  template <detail::any_text_or_char Text>
  [[nodiscard]] bool starts_with(const Text& part) const {
    return view().starts_with(detail::viewed(part));
  }
  template <detail::any_text_or_char Text>
  [[nodiscard]] bool ends_with(const Text& part) const {
    return view().ends_with(detail::viewed(part));
  }

  void reserve(size_type count) { letters_.reserve(count); }
  void shrink_to_fit() { letters_.shrink_to_fit(); }
  void resize(size_type count, char letter = '\0') { letters_.resize(count, letter); }
  void clear() noexcept { letters_.clear(); }
  void push_back(char letter) { letters_.push_back(letter); }
  void pop_back() { letters_.pop_back(); }
  /// Removes up to `count` characters from position `start`.
  basic_string& erase(size_type start = 0, size_type count = npos) {
    const size_type removed = view().substr(start, count).size();
    letters_.erase(begin() + start, begin() + start + removed);
    return *this;
  }
  void remove_prefix(size_type count) { erase(0, size() - view().substr(count).size()); }
  void remove_suffix(size_type count) { resize(view().substr(count).size()); }

  /// Appends host or device text, which may be part of this string.
  template <detail::any_text_or_char Text>
  basic_string& append(const Text& given) {
    const detail::local_text added = detail::bytes_of_text(detail::viewed(given));
    const size_type total = size() + added.size;
    if (total <= capacity()) {
      copy(data() + size(), added);
    } else {
      letters grown(std::max(total, 2 * size()), no_init, letters_.get_allocator());
      if (!empty()) detail::queued_work::wait_for_all();
      copy(grown.data(), {data(), size()});
      copy(grown.data() + size(), added);
      letters_.swap(grown);
    }
    letters_.resize(total, no_init);
    return *this;
  }
  template <detail::any_text_or_char Text>
  basic_string& operator+=(const Text& given) {
    return append(given);
  }
  template <detail::any_text_or_char Text>
  friend basic_string operator+(const std::same_as<basic_string> auto& a, const Text& b) {
    return std::move(basic_string(a).append(b));
  }
  template <detail::any_text_or_char Text>
    requires(!detail::is_string<Text>)
  friend basic_string operator+(const Text& a, const std::same_as<basic_string> auto& b) {
    return std::move(basic_string(b.get_allocator()).append(a).append(b));
  }

  template <detail::any_text Text>
  bool operator==(const Text& other) const {
    return view() == detail::viewed(other);
  }
  template <detail::any_text Text>
  std::strong_ordering operator<=>(const Text& other) const {
    return compare(other) <=> 0;
  }
  /// Prints the text.
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(
      std::basic_ostream<char, Traits>& out, const std::same_as<basic_string> auto& printed) {
    return out << std::string(printed);
  }

 private:
  void copy(char* to, detail::local_text from) const {
    if (from.size == 0) return;
    detail::recording::require_none();
    stream_handle own = detail::stream_of(letters_.get_allocator());
    detail::copy_bytes(to, from.data, static_cast<detail::index>(from.size), own);
    detail::wait(own);
  }

  letters letters_;
};

/// Resizable text in device memory, which converts to a `string_view`. Its members are listed under
/// `basic_string`. As the key type of a map or set, it makes the container copy the text of each
/// new key.
using string = basic_string<device_allocator<char>>;

}  // namespace dstl
