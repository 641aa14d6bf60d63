// `flat_set`: a set in device memory that keeps its keys in order.
#pragma once

#include <dstl/container/flat/container.hpp>
#include <dstl/container/keyed/set.hpp>
#include <dstl/container/keyed/to_host.hpp>

namespace dstl {

/// A replacement for `std::set` in device memory. It is a sorted array of distinct keys, and so a
/// read-only range that any algorithm accepts. It has the single and bulk calls of `unordered_set`,
/// with the costs that are listed for `flat_map`.
///
/// @snippet doc/more_containers.cu flat_set
template <class Key, class Less = less<Key>, class Allocator = device_allocator<Key>>
class flat_set : public detail::flat_container<flat_set<Key, Less, Allocator>, detail::stored<Key>,
                                               detail::no_value, detail::stored<Less>, Allocator,
                                               detail::is_string<Key>>,
                 public detail::set_calls<flat_set<Key, Less, Allocator>, detail::stored<Key>,
                                          detail::is_string<Key>> {
  using stored_key = detail::stored<Key>;
  using base = detail::flat_container<flat_set, stored_key, detail::no_value, detail::stored<Less>,
                                      Allocator, detail::is_string<Key>>;

 public:
  using iterator = device_ptr<const stored_key>;
  using const_iterator = iterator;

  using base::base;
  flat_set() = default;
  flat_set(const flat_set& other, const Allocator& allocator) : base(other, allocator) {}
  flat_set(std::initializer_list<Key> keys, const Allocator& allocator = Allocator())
      : base(allocator) {
    this->insert_list(keys);
  }
  /// Constructs a set from any host or device range, in any order.
  template <detail::range_of<stored_key> Keys>
    requires(!std::derived_from<std::remove_cvref_t<Keys>, flat_set>)
  explicit flat_set(Keys&& keys, const Allocator& allocator = Allocator()) : base(allocator) {
    this->insert_range(std::forward<Keys>(keys));
  }
  template <detail::source_of<stored_key> I>
  flat_set(I first, I last, const Allocator& allocator = Allocator())
      : flat_set(std::ranges::subrange(first, last), allocator) {}

  [[nodiscard]] iterator begin() const { return this->keys().begin(); }
  [[nodiscard]] iterator end() const { return this->keys().end(); }
  /// Returns an iterator to the key, or `end()` if the key is absent.
  template <detail::sought_key_for<stored_key> Given = stored_key>
  [[nodiscard]] iterator find(const Given& key) const {
    const stored_key* found = this->entry_of(key).key;
    return found == nullptr ? end() : iterator(found);
  }
  /// Returns a view to pass to a kernel or capture in a lambda.
  [[nodiscard]] flat_set_view<Key, Less> view() const { return *this; }

 private:
  friend detail::set_calls<flat_set, stored_key, detail::is_string<Key>>;
};

template <detail::any_range Keys>
  requires(!detail::instance_of<std::remove_cvref_t<Keys>, flat_set>)
flat_set(Keys&&) -> flat_set<detail::value_of<detail::iterator_of<Keys>>>;

inline namespace DSTL_PER_COMPILER {

/// Copies a `flat_set` of `string`s to a `std::vector` of `std::string`s, in order.
template <detail::any_range R>
  requires detail::instance_of<std::remove_cvref_t<R>, flat_set> &&
           std::remove_cvref_t<R>::owns_text
auto to_host(R&& range) {
  return detail::keys_on_host(range);
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
