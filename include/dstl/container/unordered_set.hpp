// `unordered_set`: a hash set in device memory.
#pragma once

#include <dstl/container/hash/container.hpp>

namespace dstl {

/// A `std::unordered_set` in device memory. It differs from `std::unordered_set` in the ways listed
/// for `unordered_map`.
///
/// @snippet doc/containers.cu unordered_set
template <class Key, class Hash = hash<Key>, class Equal = equal_to<Key>,
          class Allocator = device_allocator<Key>>
class unordered_set : public detail::hash_container<unordered_set<Key, Hash, Equal, Allocator>, Key,
                                                    detail::no_value, Hash, Equal, Allocator> {
  using base = detail::hash_container<unordered_set, Key, detail::no_value, Hash, Equal, Allocator>;

 public:
  using value_type = Key;

  using base::base;
  unordered_set() = default;
  unordered_set(const unordered_set& other, const Allocator& allocator) : base(other, allocator) {}
  unordered_set(std::initializer_list<Key> keys, const Allocator& allocator = Allocator())
      : base(allocator) {
    insert_range(keys);
  }
  /// Constructs a set from any host or device range.
  template <detail::range_of<Key> Keys>
  explicit unordered_set(Keys&& keys, const Allocator& allocator = Allocator())
      : base(allocator) {  // NOLINT(bugprone-forwarding-reference-overload)
    insert_range(std::forward<Keys>(keys));
  }
  template <detail::source_of<Key> I>
  unordered_set(I first, I last, const Allocator& allocator = Allocator())
      : unordered_set(std::ranges::subrange(first, last), allocator) {}

  /// Returns a view to pass to a kernel or capture in a lambda. Call `reserve` first if the kernel
  /// will insert.
  [[nodiscard]] set_view<Key, Hash, Equal> view() { return *this; }
  [[nodiscard]] set_view<const Key, Hash, Equal> view() const { return *this; }

  /// Adds the key unless it is already present.
  template <detail::key_for<Key> Given = Key>
  insert_result<device_ptr<const Key>> insert(const Given& key) {
    const auto placed = this->place(detail::single_call::insert, detail::new_key<Key>(key), {});
    return {device_ptr<const Key>(std::addressof(placed.slot->key)), placed.is_new};
  }
  /// Adds each key that is not already present.
  template <detail::range_of<Key> Keys>
  void insert_range(detail::bulk_executor where, Keys&& keys) {
    this->add_in_bulk(where, std::forward<Keys>(keys), [this](auto executor, auto n, auto in) {
      this->insert_all(executor, n, in, constant_iterator(detail::no_value{}));
    });
  }
  template <detail::range_of<Key> Keys>
  void insert_range(Keys&& keys) {
    insert_range(automatic_t{}, std::forward<Keys>(keys));
  }
};

template <detail::any_range Keys>
unordered_set(Keys&&) -> unordered_set<detail::value_of<detail::iterator_of<Keys>>>;

}  // namespace dstl
