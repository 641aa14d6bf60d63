// `unordered_set`: a hash set in device memory.
#pragma once

#include <dstl/container/hash/container.hpp>
#include <dstl/container/keyed/set.hpp>

namespace dstl {

/// A `std::unordered_set` in device memory. It differs from `std::unordered_set` in the ways listed
/// for `unordered_map`.
///
/// @snippet doc/containers.cu unordered_set
template <class Key, class Hash = hash<Key>, class Equal = equal_to<Key>,
          class Allocator = device_allocator<Key>>
class unordered_set
    : public detail::hash_container<unordered_set<Key, Hash, Equal, Allocator>, detail::stored<Key>,
                                    detail::no_value, detail::stored<Hash>, detail::stored<Equal>,
                                    Allocator, detail::is_string<Key>>,
      public detail::set_calls<unordered_set<Key, Hash, Equal, Allocator>, detail::stored<Key>,
                               detail::is_string<Key>> {
  using base = detail::hash_container<unordered_set, detail::stored<Key>, detail::no_value,
                                      detail::stored<Hash>, detail::stored<Equal>, Allocator,
                                      detail::is_string<Key>>;

 public:
  using base::base;
  unordered_set() = default;
  unordered_set(const unordered_set& other, const Allocator& allocator) : base(other, allocator) {}
  unordered_set(std::initializer_list<Key> keys, const Allocator& allocator = Allocator())
      : base(allocator) {
    this->insert_list(keys);
  }
  /// Constructs a set from any host or device range.
  template <detail::range_of<detail::stored<Key>> Keys>
  explicit unordered_set(Keys&& keys, const Allocator& allocator = Allocator())
      : base(allocator) {  // NOLINT(bugprone-forwarding-reference-overload)
    this->insert_range(std::forward<Keys>(keys));
  }
  template <detail::source_of<detail::stored<Key>> I>
  unordered_set(I first, I last, const Allocator& allocator = Allocator())
      : unordered_set(std::ranges::subrange(first, last), allocator) {}

  /// Returns a view to pass to a kernel or capture in a lambda. Call `reserve` first if the kernel
  /// will insert.
  [[nodiscard]] set_view<Key, Hash, Equal> view() { return *this; }
  [[nodiscard]] set_view<const Key, Hash, Equal> view() const { return *this; }

 private:
  friend detail::set_calls<unordered_set, detail::stored<Key>, detail::is_string<Key>>;
};

template <detail::any_range Keys>
unordered_set(Keys&&) -> unordered_set<detail::value_of<detail::iterator_of<Keys>>>;

}  // namespace dstl
