// The members that `unordered_set` and `flat_set` share.
#pragma once

#include <dstl/container/keyed/container.hpp>

namespace dstl::detail {

/// Implements a set's inserts. `Derived` is also a `keyed_container`.
template <class Derived, class Key, bool OwnsText>
class set_calls {
 public:
  using value_type = Key;

  /// Adds the key unless it is already present.
  template <new_key_for<Key, OwnsText> Given = Key>
  insert_result<device_ptr<const Key>> insert(const Given& key) {
    const auto entry = self().add_entry(single_call::insert, key, {});
    return {device_ptr<const Key>(entry.key), entry.is_new};
  }
  /// Adds each key that is not already present.
  template <range_of<Key> Keys>
  void insert_range(bulk_executor where, Keys&& keys) {
    self().add_in_bulk(where, std::forward<Keys>(keys), [this](auto executor, auto n, auto in) {
      self().insert_all(executor, n, in, constant_iterator(no_value{}));
    });
  }
  template <range_of<Key> Keys>
  void insert_range(Keys&& keys) {
    insert_range(automatic_t{}, std::forward<Keys>(keys));
  }

 protected:
  template <class Listed>
  void insert_list(std::initializer_list<Listed> keys) {
    if constexpr (OwnsText) {
      for (const Listed& key : keys) insert(key);
    } else {
      insert_range(keys);
    }
  }

 private:
  Derived& self() { return static_cast<Derived&>(*this); }
};

}  // namespace dstl::detail
