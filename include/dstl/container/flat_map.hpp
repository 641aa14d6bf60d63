// `flat_map`: a map in device memory that keeps its keys in order.
#pragma once

#include <map>

#include <dstl/container/flat/container.hpp>
#include <dstl/container/keyed/map.hpp>
#include <dstl/container/keyed/to_host.hpp>
#include <dstl/primitive/reduce_runs.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl {

/// A replacement for `std::map` in device memory. Like C++23's `std::flat_map`, it holds a sorted
/// array of keys and an array of their values. It has the single and bulk calls of `unordered_map`.
/// It differs from `std::map` in these ways:
///   - It has no iterators. `keys()` and `values()` return slices in order.
///   - A call that adds or removes keys copies all the entries, so prefer the bulk calls.
///   - Such a call waits for the device, and a graph cannot record it.
///   - With `less` or `greater`, a NaN is a key, and has the place that `sort` gives it.
///
/// @snippet doc/more_containers.cu flat_map
template <class Key, class Value, class Less = less<Key>,
          class Allocator = device_allocator<pair<Key, Value>>>
class flat_map
    : public detail::flat_container<flat_map<Key, Value, Less, Allocator>, detail::stored<Key>,
                                    Value, detail::stored<Less>, Allocator, detail::is_string<Key>>,
      public detail::map_calls<flat_map<Key, Value, Less, Allocator>, detail::stored<Key>, Value,
                               detail::is_string<Key>> {
  using stored_key = detail::stored<Key>;
  using base = detail::flat_container<flat_map, stored_key, Value, detail::stored<Less>, Allocator,
                                      detail::is_string<Key>>;
  using columns = typename base::columns;
  using index = detail::index;

 public:
  using value_type = pair<detail::stored<Key>, Value>;

  using base::base;
  flat_map() = default;
  flat_map(const flat_map& other, const Allocator& allocator) : base(other, allocator) {}
  /// Constructs a map from a list. In every constructor, a repeated key gets its first value.
  flat_map(std::initializer_list<pair<Key, Value>> entries,
           const Allocator& allocator = Allocator())
      : base(allocator) {
    if constexpr (detail::is_string<Key>) {
      for (const auto& entry : entries) this->insert(entry);
    } else {
      this->insert_range(entries);
    }
  }
  /// Constructs a map from any host or device range of pairs, in any order.
  template <detail::range_of_entries Entries>
  explicit flat_map(Entries&& entries, const Allocator& allocator = Allocator())
      : base(allocator) {  // NOLINT(bugprone-forwarding-reference-overload)
    this->insert_range(entries);
  }
  template <std::input_iterator I>
    requires detail::two_members<detail::value_of<I>>
  flat_map(I first, I last, const Allocator& allocator = Allocator())
      : flat_map(std::ranges::subrange(first, last), allocator) {}
  template <detail::range_of<stored_key> Keys, detail::sequence_of<Value> Values>
  flat_map(Keys&& keys, Values&& values, const Allocator& allocator = Allocator())
      : base(allocator) {
    this->insert_range(std::forward<Keys>(keys), values);
  }
  /// Takes over two vectors, in any order, and sorts them where they are.
  flat_map(detail::vector_with<stored_key, Allocator>&& keys,
           detail::vector_with<Value, Allocator>&& values)
      : base(Allocator(keys.get_allocator())) {
    if (static_cast<const void*>(&keys) == &values)
      throw std::invalid_argument("dstl: one vector cannot become both the keys and the values");
    detail::require_length(std::ssize(values), std::ssize(keys));
    base::begin_change();
    columns batch{std::move(keys), std::move(values)};
    batch.shrink_to(batch.size());
    this->insert_batch(this->device(), batch);
  }

  /// Returns a view to pass to a kernel or capture in a lambda.
  [[nodiscard]] flat_map_view<Key, Value, Less> view() { return *this; }
  [[nodiscard]] flat_map_view<Key, const Value, Less> view() const { return *this; }

  /// Returns the values, in the order of their keys. The slice is valid until a key is added or
  /// removed.
  [[nodiscard]] slice<Value> values() & {
    this->finish_calls(detail::access::changes);
    return this->columns_.values;
  }
  [[nodiscard]] slice<const Value> values() const& {
    this->finish_calls(detail::access::reads);
    return this->columns_.values;
  }
  /// \cond
  void values() const&& = delete;
  /// \endcond
  /// Returns a copy of the key-value pairs, in order.
  [[nodiscard]] vector<value_type> entries() const {
    vector<value_type> all(this->size(), no_init);
    detail::map(this->device(), std::ssize(all), all.data(), detail::paired{}, this->keys().data(),
                values().data());
    detail::wait(this->device().stream);
    return all;
  }

 private:
  friend detail::map_calls<flat_map, stored_key, Value, detail::is_string<Key>>;

  /// Sorts the terms by key, totals each key's terms, and adds the totals as one batch.
  template <class Executor, class Keys, class Terms, class Op>
  void accumulate_all(Executor executor, detail::extent auto length, Keys given, Terms terms,
                      Op op) {
    const index n = base::checked_size(executor, length, given);
    if (n == 0) return;
    const auto keys = detail::scratch_copy(executor, n, detail::converted_to<stored_key>(given));
    const auto sorted_terms = detail::scratch_copy(executor, n, detail::converted_to<Value>(terms));
    detail::sort_as<true>(executor, n, zip_iterator(keys.data(), sorted_terms.data()),
                          columns::on_entries(detail::sort_order<stored_key>(this->order())));

    const auto in = detail::read_only(keys.data());
    const detail::keep_run_starts<decltype(this->same_place())> starts{this->same_place()};
    const index runs = detail::count_kept(executor, n, in, starts);
    columns batch = columns::with_size(runs, this->get_allocator());
    reduce_runs(executor, n, in, detail::read_only(sorted_terms.data()), batch.keys.data(),
                batch.values.data(), starts,
                detail::join_runs<detail::wide_total<Op, Value, Value>, Op>{op}, runs);
    this->add_distinct(executor, batch, [&](columns& all, const unsigned* is_old) {
      this->search_all(
          executor, this->sorted(all), runs, detail::read_only(batch.keys.data()),
          detail::add_to_value<Value, Op>{all.values.data(), batch.values.data(), is_old, op});
    });
  }
};

inline namespace DSTL_PER_COMPILER {

/// Copies a `flat_map` to a `std::map` with the same order. Text keys become `std::string`s, in
/// ascending order unless the map's order is `greater`. Throws `std::invalid_argument` if a key is
/// a NaN, which `std::map` cannot order.
template <class Key, class Value, class Less, class Allocator>
auto to_host(const flat_map<Key, Value, Less, Allocator>& map) {
  using key = detail::stored<Key>;
  using order = detail::twin_of<detail::stored<Less>>;
  constexpr bool falls = detail::is_function<order, greater, key>;
  if constexpr (std::is_same_v<key, string_view>) {
    using standard = std::conditional_t<falls, std::greater<std::string>, std::less<std::string>>;
    return detail::filled_from(std::map<std::string, Value, standard>(), map);
  } else if constexpr (falls || detail::is_function<order, less, key>) {
    using standard = std::conditional_t<falls, std::greater<key>, std::less<key>>;
    if constexpr (detail::has_floats<key>) {
      const auto keys = detail::keys_on_host(map);
      if (!std::all_of(keys.begin(), keys.end(), [](const key& k) { return equal_to<>{}(k, k); }))
        throw std::invalid_argument("dstl: a std::map cannot hold a NaN key; copy entries()");
    }
    return detail::filled_from(std::map<key, Value, standard>(), map);
  } else {
    return detail::filled_from(std::map<key, Value, Less>(map.key_comp()), map);
  }
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
