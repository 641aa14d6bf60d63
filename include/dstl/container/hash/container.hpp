// The base class that `unordered_map` and `unordered_set` share.
#pragma once

#include <dstl/container/hash/storage.hpp>
#include <dstl/container/hash/views.hpp>
#include <dstl/container/keyed/container.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/count_distinct.hpp>
#include <dstl/primitive/insert_each.hpp>

namespace dstl::detail {

/// Implements the members common to hash maps and hash sets. A set has `no_value` as its `Value`.
template <class Derived, class Key, class Value, class Hash, class Equal, class Allocator,
          bool OwnsText>
class hash_container : public keyed_container<Derived, Key, Value, OwnsText> {
  static_assert(is_device_allocator_v<Allocator>,
                "dstl: a hash container needs a device allocator");
  using keyed = keyed_container<Derived, Key, Value, OwnsText>;

 public:
  using typename keyed::size_type;
  using hasher = Hash;
  using key_equal = Equal;
  using allocator_type = Allocator;
  using table_type = table_for<Key, Value, Hash, Equal>;

  hash_container() : hash_container(Allocator()) {}
  explicit hash_container(const Allocator& allocator)
      : storage_(Hash(), equality(Equal()), allocator) {}
  /// Constructs an empty container with room for `count` keys.
  explicit hash_container(size_type count, const Hash& hash = Hash(), const Equal& equal = Equal(),
                          const Allocator& allocator = Allocator())
      : storage_(hash, equality(equal), allocator) {
    reserve(count);
  }
  hash_container(const hash_container& other)
      : hash_container(other,
                       std::allocator_traits<Allocator>::select_on_container_copy_construction(
                           other.get_allocator())) {}
  hash_container(const hash_container& other, const Allocator& allocator)
      : keyed(other), storage_(other.storage_, allocator) {}
  hash_container(hash_container&&) noexcept = default;
  hash_container& operator=(const hash_container& other) {
    if (this != &other) *this = hash_container(other, get_allocator());
    return *this;
  }
  hash_container& operator=(hash_container&&) noexcept = default;

  [[nodiscard]] Allocator get_allocator() const noexcept { return storage_.allocator(); }
  [[nodiscard]] Hash hash_function() const { return storage_.table().hash; }
  /// Returns the number of keys. The count is read from the device, so this call waits.
  [[nodiscard]] size_type size() const {
    storage_.begin_call(storage_.stream(), access::reads);
    return static_cast<size_type>(storage_.counts(storage_.stream()).size);
  }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] size_type max_size() const noexcept { return storage_.max_size(); }
  /// Returns how many keys fit without growing. A view is guaranteed room for this many keys.
  [[nodiscard]] size_type capacity() const noexcept {
    return static_cast<size_type>(storage_.capacity());
  }

  void reserve(size_type count) { storage_.reserve(device(), count); }
  /// Removes all keys, and keeps the capacity.
  void clear() {
    storage_.begin_call(storage_.stream(), access::changes);
    storage_.clear(storage_.stream());
    wait(storage_.stream());
    this->text_ = {};
  }
  void swap(Derived& other) noexcept {
    storage_.swap(other.storage_);
    std::swap(this->text_, other.text_);
  }
  /// Returns the function that compares keys.
  [[nodiscard]] Equal key_eq() const {
    if constexpr (std::is_same_v<key_equality<Key, Equal>, Equal>) {
      return storage_.table().equal;
    } else {
      return {};
    }
  }

  /// Returns a copy of the keys. Their order is unspecified, but stays the same until the container
  /// changes.
  [[nodiscard]] vector<Key> keys() const { return listed<Key, entry_part::key>(); }

  /// Two containers are equal if they have the same keys with equal values.
  friend bool operator==(const Derived& a, const Derived& b) { return a.equals(b); }

 protected:
  [[nodiscard]] auto device() const { return executor_for<Derived>(storage_.stream()); }

  [[nodiscard]] located<Key, Value> locate(const Key& key) const {
    return entry_in(call(single_call::find, key));
  }
  bool remove(const Key& key) {
    storage_.note_erasure();
    return call(single_call::erase, key).is_new;
  }
  /// Inserts or assigns one key from the host, growing the table only if the key is new.
  located<Key, Value> place(single_call how, const Key& key, const Value& value) {
    if (const located<Key, Value> old = locate(key); old.key != nullptr)
      return how == single_call::insert ? old : entry_in(call(how, key, value));
    storage_.begin_call(storage_.stream(), access::changes);
    storage_.make_room(device(), 1, [](index /*room*/) { return 1; });
    return entry_in(call(how, this->lasting(key), value));
  }

  void begin_bulk(stream_handle stream, access how) const {
    storage_.begin_call(stream, how);
    if (is_capturing(stream))
      for_each_index(decltype(device()){stream, false}, 1,
                     check_stamp{storage_.lend_to_read().validity});
  }
  void end_bulk(stream_handle stream, access how) const { storage_.end_queued_call(stream, how); }

  template <class Executor, class Keys, class Out, class Missing>
  void look_up_all(Executor executor, extent auto n, Keys keys, Out out,
                   const Missing& missing) const {
    for_each_index(executor, n,
                   look_up<table_type, Keys, Out, Missing>{storage_.table(), keys, out, missing});
  }
  template <class Executor, class Keys>
  void erase_all(Executor executor, extent auto n, Keys keys) {
    if (is_capturing(executor.stream)) storage_.lend_to_change();
    storage_.note_erasure();
    for_each_index(executor, n, detail::erase_each<table_type, Keys>{storage_.table(), keys});
  }
  template <class Executor, class Predicate>
  void erase_matches(Executor executor, const Predicate& matches) {
    storage_.note_erasure();
    const slots_of<table_type> slots{storage_.table()};
    for_each_index(executor, slots.size(), erase_slot_if<table_type, Predicate>{slots, matches});
  }
  template <class Visited, class Executor, class F>
  void visit_all(Executor executor, const F& f) const {
    const slots_of<table_type> slots{storage_.table()};
    for_each_index(executor, slots.size(), visit_slot<table_type, Visited, F>{slots, f});
  }

  /// Calls `add(n, keys)` with keys that can be stored. If the container owns its text, the new
  /// keys are first replaced with copies, so a failed allocation leaves the entries unchanged.
  template <class Executor, class Keys, class Add>
  void with_lasting_keys([[maybe_unused]] Executor executor, extent auto length, Keys keys,
                         Add add) {
    if constexpr (OwnsText) {
      recording::require_none();
      const index n = known_size(executor, length);
      const auto copies = scratch<Key>(executor, n);
      // The first size is an estimate, which is almost never too low.
      for (const index room : {most_distinct_keys(executor, n, keys), n}) {
        const auto absent = storage_.scratch_table(room, executor.stream);
        for_each_index(executor, n,
                       collect_absent<table_type, Keys>{storage_.table(), absent.table(), keys});
        if (absent.counts(executor.stream).is_full != 0) continue;
        const slots_of<table_type> slots{absent.table()};
        this->text_.adopt(executor, slots.size(), key_in_slot<table_type>{slots}, get_allocator());
        detail::map(executor, n, copies.data(), copy_in_table<table_type>{absent.table()},
                    detail::converted_to<Key>(keys));
        break;
      }
      add(n, detail::read_only(copies.data()));
    } else {
      add(length, keys);
    }
  }

  /// Makes room for `keys`, and calls `add(table)`. A graph cannot grow the table when it is
  /// replayed, so a captured call can use only the existing capacity, as a view does.
  template <class Executor, class Keys, class Add>
  void with_room_for(Executor executor, extent auto length, Keys keys, Add add) {
    // A reserved table does not grow for a bounded vector's keys, since that would need their
    // number.
    const bool cannot_wait =
        is_capturing(executor.stream) || (unsettled<decltype(length)> && storage_.is_reserved());
    if constexpr (may_change_key<Key, value_of<Keys>>) {
      for_each_index(executor, length,
                     check_key<Key, Keys>{keys, deferred_failures::of_this_thread()});
      if (!cannot_wait) wait(executor.stream);
    }
    if (is_capturing(executor.stream) && capacity() == 0)
      throw std::length_error(
          "dstl: a captured insert cannot grow a hash container; reserve first");
    if (cannot_wait && capacity() > 0) return add(storage_.lend_to_change().table);
    const index n = known_size(executor, length);
    bool is_estimate = false;
    storage_.make_room(executor, n, [&](index room) {
      const index most = most_distinct_keys(executor, n, keys);
      is_estimate = most < n;
      const bool may_fit =
          most > room && (!is_estimate || fewest_distinct(most) <= storage_.capacity());
      if (!may_fit || !storage_.must_stay()) return most;
      return smaller(most, storage_.count_new_keys(executor, n, keys, room));
    });
    table_type table = storage_.table();
    if (is_estimate) table.failures = deferred_failures::of_this_thread();
    add(table);
  }

  /// Returns a probable upper bound on the number of distinct keys. A large batch may repeat a few
  /// keys many times, so its distinct keys are estimated. The keys still fit if the estimate is a
  /// third too low. If it is lower still, the insert throws.
  template <class Executor, class Keys>
  static index most_distinct_keys(Executor executor, index n, Keys keys) {
    // Up to this size, reserving room for every key is too cheap to justify an extra pass.
    constexpr index largest_small_batch = 1 << 17;
    if (n <= largest_small_batch) return n;
    return most_distinct(executor, n,
                         transformed(keys, counting_hash<Key, Hash, key_equality<Key, Equal>>{}));
  }

  template <class Executor, class Keys, class Values>
  void insert_all(Executor executor, extent auto length, Keys given, Values values) {
    with_lasting_keys(executor, length, given, [&](auto n, auto keys) {
      this->with_room_for(executor, n, keys, [&](const table_type& table) {
        detail::insert_each(executor, n, table, keys, values);
      });
    });
  }

  /// Returns a vector with the given `Part` of every entry, in slot order.
  template <class T, entry_part Part>
  [[nodiscard]] vector<T> listed() const {
    vector<T> all(size(), no_init);
    const slots_of<table_type> slots{storage_.table()};
    const auto full = scratch<index>(device(), std::ssize(all));
    compact(device(), slots.size(), positions(), full.data(), slots);
    detail::map(device(), std::ssize(all), all.data(), read_entry<table_type, Part>{slots},
                detail::read_only(full.data()));
    wait(storage_.stream());
    return all;
  }

 private:
  template <class, bool>
  friend class table_view;
  friend keyed;

  static located<Key, Value> entry_in(const typename table_type::placed& placed) {
    if (placed.slot == nullptr) return {};
    return {std::addressof(placed.slot->key), detail::value_in_slot<Value>(*placed.slot),
            placed.is_new};
  }

  /// Prepares the table for a view, and returns what the view needs.
  auto lend() {
    storage_.prepare_for_inserts();
    return storage_.lend_to_change();
  }
  [[nodiscard]] auto lend() const {
    storage_.finish_calls(access::reads);
    return storage_.lend_to_read();
  }

  static key_equality<Key, Equal> equality([[maybe_unused]] const Equal& equal) {
    if constexpr (std::is_same_v<key_equality<Key, Equal>, Equal>) {
      return equal;
    } else {
      return {};
    }
  }

  /// Runs one operation on one key in a kernel, and waits for the result.
  typename table_type::placed call(single_call what, const Key& key,
                                   slot<Value> value = slot<Value>::blank()) const {
    storage_.begin_call(storage_.stream(),
                        what == single_call::find ? access::reads : access::changes);
    return evaluate<typename table_type::placed>(
        device(), on_one_key<table_type>{storage_.table(), what, key, value});
  }

  [[nodiscard]] bool equals(const hash_container& other) const {
    const slots_of<table_type> slots{storage_.table()};
    return size() == other.size() &&
           count_matches(device(), slots.size(),
                         is_unmatched<table_type>{slots, other.storage_.table()}, positions()) == 0;
  }

  table_storage<table_type, Allocator> storage_;
};

}  // namespace dstl::detail
