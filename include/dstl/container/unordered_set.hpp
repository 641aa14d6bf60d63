#pragma once

#include <dstl/container/hash/container.hpp>

namespace dstl {

/// `std::unordered_set` in device memory. It differs from the standard's as `unordered_map` does.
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
  /// From any range, on the host or the device.
  template <detail::range_of<Key> Keys>
  explicit unordered_set(Keys&& keys, const Allocator& allocator = Allocator())
      : base(allocator) {  // NOLINT(bugprone-forwarding-reference-overload)
    insert_range(std::forward<Keys>(keys));
  }
  template <detail::source_of<Key> I>
  unordered_set(I first, I last, const Allocator& allocator = Allocator())
      : unordered_set(std::ranges::subrange(first, last), allocator) {}

  /// What a kernel takes or a lambda captures. `reserve` first, if it is to insert.
  [[nodiscard]] set_view<Key, Hash, Equal> view() { return *this; }
  [[nodiscard]] set_view<const Key, Hash, Equal> view() const { return *this; }

  /// Adds the key unless it is there.
  template <detail::key_for<Key> Given = Key>
  insert_result<device_ptr<const Key>> insert(const Given& key) {
    const auto placed = this->place(detail::single_call::insert, detail::new_key<Key>(key), {});
    return {device_ptr<const Key>(std::addressof(placed.slot->key)), placed.is_new};
  }
  /// Adds those of the keys that are not there.
  template <detail::range_of<Key> Keys>
  void insert_range(detail::bulk_executor where, Keys&& keys) {
    this->add_in_bulk(where, std::forward<Keys>(keys),
                      [this](auto executor, detail::index n, auto in) {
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
