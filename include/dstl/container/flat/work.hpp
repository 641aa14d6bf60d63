// The function objects that GPU threads run when the host calls a `flat_map` or a `flat_set`.
#pragma once

#include <dstl/container/keyed/container.hpp>
#include <dstl/utility/bisect.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// Returns the comparison that kernels use for a container's `Less`. It puts NaNs where `sort`
/// does.
DSTL_EITHER_SIDE
template <class Key, class Less>
DSTL_FN auto key_order(const Less& less) {
  const auto total = detail::made_total<nans_in::anything, Key>(less);
  using given = std::remove_const_t<decltype(total)>;
  return detail::for_kernels<std::is_class_v<Key>>(twin_of<given>(device_twin<given>::of(total)));
}

/// An array of distinct keys in order, with the searches that one thread makes in it.
template <class Key, class Less>
struct sorted_keys {
  const Key* data = nullptr;
  index size = 0;
  Less less{};

  [[nodiscard]] DSTL_FN index lower(const Key& key) const {
    auto order = detail::key_order<Key>(less);
    return detail::lower_position(size, data, key, order);
  }
  /// Returns whether the key is at `position`, which must be its lower bound.
  [[nodiscard]] DSTL_FN bool is_at(index position, const Key& key) const {
    auto order = detail::key_order<Key>(less);
    return size > position && !order(key, data[position]);
  }
  /// Returns the key's lower bound, and whether the key is there.
  [[nodiscard]] DSTL_FN pair<index, bool> search(const Key& key) const {
    const index position = lower(key);
    return {position, is_at(position, key)};
  }
};

template <class Key, class Less>
struct search_for_key {
  sorted_keys<Key, Less> sorted;
  Key key;

  DSTL_FN pair<index, bool> operator()() const { return sorted.search(key); }
};

/// Gets the lower bound of `keys[i]`, and calls `use(i, is_found, position)`.
template <class Key, class Less, class Keys, class Use>
struct check_bound {
  sorted_keys<Key, Less> sorted;
  Keys keys;
  Use use;

  DSTL_FN void operator()(index i, index position) const {
    const bool is_found =
        detail::fits_key<Key>(keys[i]) && sorted.is_at(position, detail::convert<Key>(keys[i]));
    use(i, is_found, position);
  }
};

/// Returns the address of a map's value, or null for a set.
template <class Value>
DSTL_FN Value* value_at([[maybe_unused]] Value* values, [[maybe_unused]] index position) {
  if constexpr (std::is_same_v<std::remove_const_t<Value>, no_value>) {
    return nullptr;
  } else {
    return values + position;
  }
}

template <class Value, class Out, class Missing>
struct write_value {
  const Value* values;
  Out out;
  Missing missing;

  DSTL_FN void operator()(index i, bool is_found, index position) const {
    detail::write_found(out, i, is_found, detail::value_at(values, position), missing);
  }
};

/// Marks the position of each key that is found. A key may be sought more than once.
struct mark_position {
  unsigned* marks;

  DSTL_FN void operator()(index /*i*/, bool is_found, index position) const {
    if (is_found) detail::update_atomically(marks[position], 1U, replacement{});
  }
};

/// Marks each sought key that is found.
struct mark_sought {
  unsigned* marks;

  DSTL_FN void operator()(index i, bool is_found, index /*position*/) const {
    marks[i] = is_found ? 1 : 0;
  }
};

/// A selector for `compact`.
struct is_unmarked {
  const unsigned* marks;

  template <class In>
  DSTL_FN bool operator()(const In& /*entries*/, index i) const {
    return marks[i] == 0;
  }
};

/// Combines each marked term with the value of its key. The keys must be distinct.
template <class Value, class Op>
struct add_to_value {
  Value* values;
  const Value* terms;
  const unsigned* marks;
  mutable Op op;

  DSTL_FN void operator()(index i, bool is_found, index position) const {
    if (is_found && marks[i] != 0)
      assign(values[position], detail::convert<Value>(op(values[position], terms[i])));
  }
};

/// Calls a function on entry `i`. `Value` may be const.
template <class Key, class Value, class F>
struct visit_entry {
  const Key* keys;
  Value* values;
  F function;

  DSTL_FN decltype(auto) operator()(index i) {
    return detail::call_on_entry(function, keys[i], detail::value_at(values, i));
  }
};

template <class Matches>
struct mark_match {
  Matches matches;
  unsigned* marks;

  DSTL_FN void operator()(index i) { marks[i] = matches(i) ? 1 : 0; }
};

struct paired : library_function {
  template <class Key, class Value>
  DSTL_FN pair<Key, Value> operator()(const Key& key, const Value& value) const {
    return {key, value};
  }
};

/// Returns whether two neighbours in a sorted range are the same key.
template <class Order>
struct is_same_place {
  using wrapped_function = Order;
  Order order;

  template <class Key>
  DSTL_FN bool operator()(const Key& earlier, const Key& later) {
    return !order(earlier, later);
  }
};

/// Returns whether two containers of the same size have different entries at position `i`.
template <class Key, class Value, class Less>
struct entries_differ {
  sorted_keys<Key, Less> own;
  const Key* other_keys;
  const Value* values;
  const Value* other_values;

  DSTL_FN bool operator()(index i) const {
    auto order = detail::key_order<Key>(own.less);
    if (order(own.data[i], other_keys[i]) || order(other_keys[i], own.data[i])) return true;
    if constexpr (std::is_same_v<Value, no_value>) {
      return false;
    } else {
      return !detail::for_kernels(equal_to<>{})(values[i], other_values[i]);
    }
  }
};

}  // namespace dstl::detail
