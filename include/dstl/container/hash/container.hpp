// The base class that `unordered_map` and `unordered_set` share.
#pragma once

#include <dstl/container/hash/storage.hpp>
#include <dstl/container/hash/views.hpp>
#include <dstl/container/vector.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/count_distinct.hpp>
#include <dstl/primitive/insert_each.hpp>

namespace dstl::detail {

/// The algorithm definition for bulk calls, which runs `body(executor, n, keys, others...)` with
/// every operand on the device. The unused device pointer makes the call run on the device even
/// when all its ranges are on the host.
template <class... Roles>
struct bulk_call
    : extension<never_waits<signature<takes::input, takes::input_along, takes::value, Roles...>>> {
  static void run(auto executor, auto& keys, auto& /*pointer*/, auto body, auto&... others) {
    auto n = keys.size();
    [[maybe_unused]] const auto limit_to = [&]<class Operand>(Operand& other) {
      if constexpr (sequence<Operand>) n = detail::within(executor, n, other.size());
    };
    (limit_to(others), ...);
    body(executor, n, keys.begin(), others...);
  }
};

/// The executor argument of a bulk call: either a stream from `dstl::on`, or the container's own
/// stream by default.
struct bulk_executor {
  bulk_executor(automatic_t /*tag*/) {}
  bulk_executor(const on_stream& where)
      : stream(where.stream), allocator(where.allocator), is_queued(true) {}

  stream_handle stream = default_stream();
  shared_source allocator;
  bool is_queued = false;
};

/// A range or an input iterator whose elements convert to the given type.
template <class A, class T>
concept sequence_of = range_of<A, T> || source_of<std::remove_cvref_t<A>, T>;

/// Host text that is used to look up a `string_view` key.
template <class Text, class Key>
concept text_key =
    std::is_same_v<Key, string_view> && std::is_convertible_v<const Text&, std::string_view>;

/// Implements the members common to maps and sets. A set has `no_value` as its `Value`.
template <class Derived, class Key, class Value, class Hash, class Equal, class Allocator>
class hash_container {
  static_assert(storable<Key> && storable<Value> && !std::is_const_v<Key> &&
                    !std::is_const_v<Value>,
                "dstl: keys and values must be trivially copy-constructible and trivially "
                "destructible, and not const");
  static_assert(is_device_allocator_v<Allocator>,
                "dstl: a hash container needs a device allocator");

 public:
  using key_type = Key;
  using size_type = std::size_t;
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
      : storage_(other.storage_, allocator) {}
  hash_container(hash_container&&) noexcept = default;
  hash_container& operator=(const hash_container& other) {
    if (this != &other) storage_ = {other.storage_, get_allocator()};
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
  }
  void swap(Derived& other) noexcept { storage_.swap(other.storage_); }
  friend void swap(Derived& a, Derived& b) noexcept { a.swap(b); }

  template <key_for<Key> Given = Key>
  [[nodiscard]] bool contains(const Given& key) const {
    return slot_of(key) != nullptr;
  }
  template <key_for<Key> Given = Key>
  [[nodiscard]] size_type count(const Given& key) const {
    return contains(key) ? 1 : 0;
  }
  /// Removes the key if it is present, and returns the number of keys removed.
  template <key_for<Key> Given = Key>
  size_type erase(const Given& key) {
    if (!detail::fits_key<Key>(key)) return 0;
    storage_.note_erasure();
    return call(single_call::erase, detail::as_key<Key>(key)).is_new ? 1 : 0;
  }
  /// If the keys are `string_view`s, a key can also be given as host text.
  template <text_key<Key> Text>
  [[nodiscard]] bool contains(const Text& text) const {
    const auto copy = upload(text);
    return contains(Key(copy));
  }
  template <text_key<Key> Text>
  [[nodiscard]] size_type count(const Text& text) const {
    return contains(text) ? 1 : 0;
  }
  template <text_key<Key> Text>
  size_type erase(const Text& text) {
    const auto copy = upload(text);
    return erase(Key(copy));
  }

  /// Writes to `out`, for each key, whether the container holds that key.
  template <range_of<Key> Keys, class Out>
  void contains_each(bulk_executor where, Keys&& keys, Out&& out) const {
    look_up_each(where, std::forward<Keys>(keys), std::forward<Out>(out), no_value{});
  }
  template <range_of<Key> Keys, class Out>
  void contains_each(Keys&& keys, Out&& out) const {
    contains_each(automatic_t{}, keys, out);
  }
  /// Removes each of the keys that is present.
  template <range_of<Key> Keys>
  void erase_each(bulk_executor where, Keys&& keys) {
    in_bulk<access::changes>(
        where, std::forward<Keys>(keys), [&]<class In>(auto executor, auto n, In in) {
          if (is_capturing(executor.stream)) storage_.lend_to_change();
          storage_.note_erasure();
          for_each_index(executor, n, detail::erase_each<table_type, In>{storage_.table(), in});
        });
  }
  template <range_of<Key> Keys>
  void erase_each(Keys&& keys) {
    erase_each(automatic_t{}, keys);
  }

  /// Returns a copy of the keys. Their order is unspecified, but stays the same until the container
  /// changes.
  [[nodiscard]] vector<Key> keys() const { return listed<Key, entry_part::key>(); }

  /// Two containers are equal if they have the same keys with equal values.
  friend bool operator==(const Derived& a, const Derived& b) { return a.equals(b); }

 protected:
  /// Returns the executor for kernels. Every call that needs a kernel goes through this function,
  /// so that using one in a `.cpp` file produces a clear error.
  [[nodiscard]] auto device() const {
    require_kernels<Derived>();
    return std::conditional_t<can_run_on_device<Derived>, device_executor, host_executor>{
        storage_.stream()};
  }

  static vector<char, pool_allocator<char>> upload(std::string_view text) { return text; }

  template <class Given>
  [[nodiscard]] auto* slot_of(const Given& key) const {
    return detail::fits_key<Key>(key) ? call(single_call::find, detail::as_key<Key>(key)).slot
                                      : nullptr;
  }

  /// Inserts or assigns one key from the host, growing the table only if the key is new.
  typename table_type::placed place(single_call how, const Key& key, const Value& value) {
    if (auto* slot = slot_of(key))
      return how == single_call::insert ? typename table_type::placed{slot, false}
                                        : call(how, key, value);
    storage_.begin_call(storage_.stream(), access::changes);
    storage_.make_room(device(), 1, [](index /*room*/) { return 1; });
    return call(how, key, value);
  }

  /// Runs `body` as a bulk call, after the container's earlier calls. Waits for the result unless
  /// the caller named a stream.
  template <access How, class... Roles, class Keys, class Body, class... Others>
  void in_bulk(bulk_executor where, Keys&& keys, Body body, Others&&... others) const {
    stream_handle stream = where.is_queued ? where.stream : device().stream;
    recording::require_stream(stream);
    storage_.begin_call(stream, How);
    if (is_capturing(stream))
      for_each_index(decltype(device()){stream, false}, 1,
                     check_stamp{storage_.lend_to_read().validity});
    const after_queueing end(stream, [&] {
      if (where.is_queued) storage_.end_queued_call(stream, How);
    });
    algorithm<bulk_call<Roles...>>{}(on_stream{stream, where.allocator}, std::forward<Keys>(keys),
                                     device_ptr<const char>(), body,
                                     std::forward<Others>(others)...);
    if (!where.is_queued) wait(stream);
  }

  /// Works like `in_bulk`, for a call that stores keys. Rejects keys that would be views into a
  /// temporary.
  template <class... Roles, class Keys, class Body, class... Others>
  void add_in_bulk(bulk_executor where, Keys&& keys, Body body, Others&&... others) const {
    require_lasting_rows<Key, Keys>();
    in_bulk<access::changes, Roles...>(where, std::forward<Keys>(keys), body,
                                       std::forward<Others>(others)...);
  }

  template <class Keys, class Out, class Missing>
  void look_up_each(bulk_executor where, Keys&& keys, Out&& out, const Missing& missing) const {
    const auto body = [&](auto executor, auto n, auto in, auto& results) {
      using task = look_up<table_type, decltype(in), decltype(results.open(n)), Missing>;
      for_each_index(executor, n, task{storage_.table(), in, results.open(n), missing});
      results.close(n);
    };
    in_bulk<access::reads, takes::in_step<takes::output>>(where, std::forward<Keys>(keys), body,
                                                          std::forward<Out>(out));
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
  void insert_all(Executor executor, extent auto n, Keys keys, Values values) {
    with_room_for(executor, n, keys, [&](const table_type& table) {
      detail::insert_each(executor, n, table, keys, values);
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
