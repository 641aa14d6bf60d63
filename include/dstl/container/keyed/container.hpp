// The members that all maps and sets share, whether they are hashed or sorted.
//
// They are written with these members of the container, which find and store the entries:
//
//   device()                                       returns the executor of its own stream
//   locate(key), place(how, key, value)            return a `located` entry
//   remove(key)                                    returns whether the key was present
//   begin_bulk(stream, how), end_bulk(stream, how) order a bulk call among the other calls
//   look_up_all, insert_all, accumulate_all        do the work of the bulk calls
//   erase_all, erase_matches, visit_all            likewise
#pragma once

#include <dstl/container/bulk_call.hpp>
#include <dstl/container/hash/key.hpp>
#include <dstl/container/hash/turns.hpp>
#include <dstl/container/keyed/text.hpp>
#include <dstl/iterator/views.hpp>
#include <dstl/primitive/hash_table/slots.hpp>

namespace dstl {

/// The result of an insert. It converts to `bool` as `second`, so `if (m.insert(k, v))` works.
template <class Pointer>
struct insert_result {
  /// Points to the key's value in a map, or to the key in a set. Null if there was no room.
  Pointer first;
  bool second;  ///< Whether this call added the key.

  DSTL_FN operator bool() const { return second; }
};

namespace detail {

/// A range or an input iterator whose elements convert to the given type.
template <class A, class T>
concept sequence_of = range_of<A, T> || source_of<std::remove_cvref_t<A>, T>;

/// Host text that is used to look up a `string_view` key.
template <class Text, class Key>
concept text_key =
    std::is_same_v<Key, string_view> && std::is_convertible_v<const Text&, std::string_view>;

/// Any type that converts to the container's key type, or host text if the keys are text.
template <class Given, class Key>
concept sought_key_for = key_for<Given, Key> || text_key<Given, Key>;

/// Any type that converts to the container's key type, or host text if the key type is `string`.
template <class Given, class Key, bool OwnsText>
concept new_key_for = key_for<Given, Key> || (OwnsText && text_key<Given, Key>);

enum class single_call : unsigned char { find, insert, insert_or_assign, erase };

/// Where an entry is in device memory. The addresses are null if there is no such entry.
template <class Key, class Value>
struct located {
  const Key* key = nullptr;
  Value* value = nullptr;
  bool is_new = false;
};

/// Calls `f(key, value)` for an entry of a map, and `f(key)` for an entry of a set.
template <class F, class Key, class Value>
DSTL_FN decltype(auto) call_on_entry(F& f, const Key& key, [[maybe_unused]] Value* value) {
  if constexpr (std::is_same_v<std::remove_const_t<Value>, no_value>) {
    return f(key);
  } else {
    return f(key, *value);
  }
}

/// Writes the result of one search to `out[i]`: `*value`, or `missing` if `value` is null. If
/// `Missing` is `no_value`, writes whether the key was found instead.
template <class Out, class Value, class Missing>
DSTL_FN void write_found(const Out& out, index i, bool is_found,
                         [[maybe_unused]] const Value* value,
                         [[maybe_unused]] const Missing& missing) {
  if constexpr (std::is_same_v<Missing, no_value>) {
    assign(out[i], is_found);
  } else {
    using result =
        std::conditional_t<number<Missing> && number<value_of<Out>>, value_of<Out>, Value>;
    assign(out[i], is_found ? detail::convert<result>(*value) : detail::convert<result>(missing));
  }
}

/// Reports a failure for any key whose value would change on conversion to the table's key type.
template <class Key, class Keys>
struct check_key {
  Keys keys;
  deferred_failures failures;

  DSTL_FN void operator()(index i) const {
    if (!detail::fits_key<Key>(keys[i])) failures.report(failure::key_does_not_fit, size_of<Key>);
  }
};

/// Implements the members common to maps and sets. `Key` is the stored type, and a set has
/// `no_value` as its `Value`.
template <class Derived, class Key, class Value, bool OwnsText>
class keyed_container {
  static_assert(storable<Key> && storable<Value> && !std::is_const_v<Key> &&
                    !std::is_const_v<Value>,
                "dstl: keys and values must be trivially copy-constructible and trivially "
                "destructible, and not const");

 public:
  using key_type = Key;
  using size_type = std::size_t;
  static constexpr bool owns_text = OwnsText;

  friend void swap(Derived& a, Derived& b) noexcept { a.swap(b); }

  /// If the keys are text, a key can also be given as host text.
  template <sought_key_for<Key> Given = Key>
  [[nodiscard]] bool contains(const Given& key) const {
    return entry_of(key).key != nullptr;
  }
  template <sought_key_for<Key> Given = Key>
  [[nodiscard]] size_type count(const Given& key) const {
    return contains(key) ? 1 : 0;
  }
  /// Removes the key if it is present, and returns the number of keys removed.
  template <sought_key_for<Key> Given = Key>
  size_type erase(const Given& key) {
    const auto& usable = on_device(key);
    return detail::fits_key<Key>(usable) && self().remove(detail::as_key<Key>(usable)) ? 1 : 0;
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
        where, std::forward<Keys>(keys),
        [this](auto executor, auto n, auto in) { self().erase_all(executor, n, in); });
  }
  template <range_of<Key> Keys>
  void erase_each(Keys&& keys) {
    erase_each(automatic_t{}, keys);
  }

  /// Removes the entries for which `matches` is true, and returns their number. `matches` gets a
  /// map's key and value, or a set's key. `dstl::erase_if(container, matches)` does the same.
  template <std::copy_constructible Predicate>
  size_type erase_if(Predicate matches) {
    const size_type before = self().size();
    over_entries<access::changes>(automatic_t{}, matches, [this](auto executor, auto own) {
      self().erase_matches(executor, own);
    });
    return before - self().size();
  }

  /// Calls `f` on the device for each entry, in any order. `f` gets a map's key and a reference to
  /// its value, or a set's key. `dstl::for_each(container, f)` does the same.
  template <std::copy_constructible F>
  void for_each(bulk_executor where, F f) {
    visit<access::changes, Value>(where, f);
  }
  template <std::copy_constructible F>
  void for_each(bulk_executor where, F f) const {
    visit<access::reads, const Value>(where, f);
  }
  template <std::copy_constructible F>
  void for_each(F f) {
    for_each(automatic_t{}, f);
  }
  template <std::copy_constructible F>
  void for_each(F f) const {
    for_each(automatic_t{}, f);
  }

 protected:
  /// Returns a key in a form that a kernel can read, which for host text is a copy.
  template <class Given>
  static decltype(auto) on_device(const Given& key) {
    if constexpr (text_key<Given, Key>) {
      return vector<char, pool_allocator<char>>(std::string_view(key));
    } else {
      return (key);
    }
  }

  template <class Given>
  [[nodiscard]] located<Key, Value> entry_of(const Given& key) const {
    const auto& usable = on_device(key);
    if (!detail::fits_key<Key>(usable)) return {};
    return self().locate(detail::as_key<Key>(usable));
  }
  template <class Given>
  located<Key, Value> add_entry(single_call how, const Given& key, const Value& value) {
    return self().place(how, detail::new_key<Key>(on_device(key)), value);
  }

  /// Returns a new key as it is to be stored.
  Key lasting(const Key& key) {
    if constexpr (OwnsText) {
      return text_.copy_of(key, self().get_allocator());
    } else {
      return key;
    }
  }

  /// Runs `body` as a bulk call, after the container's earlier calls. Waits for the result unless
  /// the caller named a stream.
  template <access How, class... Roles, class Keys, class Body, class... Others>
  void in_bulk(bulk_executor where, Keys&& keys, Body body, Others&&... others) const {
    stream_handle stream = where.is_queued ? where.stream : self().device().stream;
    recording::require_stream(stream);
    self().begin_bulk(stream, How);
    const after_queueing end(stream, [&] {
      if (where.is_queued) self().end_bulk(stream, How);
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
    if constexpr (!OwnsText) require_lasting_rows<Key, Keys>();
    in_bulk<access::changes, Roles...>(where, std::forward<Keys>(keys), body,
                                       std::forward<Others>(others)...);
  }

  template <class Keys, class Out, class Missing>
  void look_up_each(bulk_executor where, Keys&& keys, Out&& out, const Missing& missing) const {
    const auto body = [&](auto executor, auto n, auto in, auto& results) {
      self().look_up_all(executor, n, in, results.open(n), missing);
      results.close(n);
    };
    in_bulk<access::reads, takes::in_step<takes::output>>(where, std::forward<Keys>(keys), body,
                                                          std::forward<Out>(out));
  }

  std::conditional_t<OwnsText, text_store, no_value> text_;

 private:
  Derived& self() { return static_cast<Derived&>(*this); }
  [[nodiscard]] const Derived& self() const { return static_cast<const Derived&>(*this); }

  /// Calls `work(executor, f)` as a bulk call, so that `f` is checked as an algorithm's function
  /// is.
  template <access How, class F, class Work>
  void over_entries(bulk_executor where, const F& f, Work work) const {
    const auto body = [&](auto executor, auto /*n*/, auto /*in*/, auto checked) {
      work(executor, detail::watched(executor, checked));
    };
    in_bulk<How, takes::function>(where, detail::counted(positions(), 1), body, f);
  }
  template <access How, class Visited, class F>
  void visit(bulk_executor where, const F& f) const {
    over_entries<How>(where, f, [this](auto executor, auto own) {
      self().template visit_all<Visited>(executor, own);
    });
  }
};

}  // namespace detail
}  // namespace dstl
