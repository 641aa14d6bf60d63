// Refuses a call from the host whose outputs share an element, since one would overwrite the other.
//
// Comparing bounds is not enough, because two columns of a matrix interleave without sharing an
// element. The check therefore looks for an address that is in both outputs.
#pragma once

#include <dstl/dispatch/overlap.hpp>
#include <dstl/dispatch/repeated_elements.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/strided_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/memory/rectangles.hpp>
#include <dstl/memory/transfer.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// An unwrapped iterator whose elements' addresses the host can compute, without reading memory.
template <class I>
inline constexpr bool has_known_addresses = array_iterator<I> || addressable<I>;
template <class I>
inline constexpr bool has_known_addresses<reverse_iterator<I>> = has_known_addresses<I>;
template <class I>
inline constexpr bool has_known_addresses<std::reverse_iterator<I>> = has_known_addresses<I>;
template <class I>
inline constexpr bool has_known_addresses<strided_iterator<I>> = has_known_addresses<I>;

template <class F>
inline constexpr bool picks_a_member = false;
template <class Member, class Class>
inline constexpr bool picks_a_member<member_at<Member Class::*>> = std::is_object_v<Member>;

template <class I, class F>
inline constexpr bool has_known_addresses<transform_iterator<I, F>> =
    has_known_addresses<I> && picks_a_member<unchecked_t<F>> && std::is_class_v<value_of<I>>;

/// The addresses of one array that a call writes, in ascending order.
struct written_array {
  index size;
  index element_bytes;
  const void* iterator;
  std::uintptr_t (*address_in)(const void* iterator, index position);
  bool falls = size > 1 && address_in(iterator, 0) > address_in(iterator, size - 1);

  [[nodiscard]] std::uintptr_t begin_of(index i) const {
    return address_in(iterator, falls ? size - 1 - i : i);
  }

  /// Returns the first position, starting at `i`, whose element ends after `address`.
  [[nodiscard]] index skip_to(index i, std::uintptr_t address) const {
    return i +
           gallop(size - i, [&](index k) { return begin_of(i + k) + element_bytes <= address; });
  }
};

/// Throws if two arrays share an element. The arrays take turns to skip ahead to the other's next
/// element. If they have not met after `most_turns`, they interleave as regularly as two columns
/// do, and the check passes.
inline void require_apart(const written_array& a, const written_array& b) {
  constexpr int most_turns = 64;
  index i = 0;
  index j = 0;
  for (int turn = 0; turn < most_turns && b.size > j; ++turn) {
    i = a.skip_to(i, b.begin_of(j));
    if (i == a.size) return;
    if (a.begin_of(i) < b.begin_of(j) + b.element_bytes &&
        b.begin_of(j) < a.begin_of(i) + a.element_bytes)
      throw std::invalid_argument(
          "dstl: two ranges that this call writes share an element; give each its own memory");
    j = b.skip_to(j, a.begin_of(i));
  }
}

template <class I>
inline constexpr int written_arrays_in = has_known_addresses<I> ? 1 : 0;
template <>
inline constexpr int written_arrays_in<absent> = 0;
template <class... Iterators>
inline constexpr int written_arrays_in<zip_iterator<Iterators...>> =
    (written_arrays_in<Iterators> + ...);

/// Appends a `written_array` at `end` for each array that `first` writes. The entries refer to
/// `first`, so it must outlive them.
template <class I>
void list_written([[maybe_unused]] const I& first, [[maybe_unused]] index n,
                  [[maybe_unused]] written_array*& end) {
  if constexpr (written_arrays_in<I> == 0) {
    return;
  } else if constexpr (has_known_addresses<I>) {
    *end++ = {n, size_of<value_of<I>>, &first, [](const void* it, index i) {
                return reinterpret_cast<std::uintptr_t>(
                    __builtin_addressof(*(*static_cast<const I*>(it) + i)));
              }};
  } else {
    detail::with_members(first.bases(),
                         [&](auto&... each) { (detail::list_written(each, n, end), ...); });
  }
}

template <class Argument>
inline constexpr int written_arrays_of = 0;
template <class Argument>
  requires(Argument::role::must_be_writable && !plays<Argument, takes::output_end>)
inline constexpr int written_arrays_of<Argument> =
    written_arrays_in<unwrapped_t<typename Argument::iterator>>;

/// Throws if two outputs among `arguments` share an element. `length_of(argument)` returns how many
/// elements of each are written.
template <class LengthOf, class... Arguments>
void require_outputs_apart([[maybe_unused]] LengthOf length_of,
                           [[maybe_unused]] const Arguments&... arguments) {
  if constexpr (constexpr int count = (written_arrays_of<Arguments> + ...); count > 1) {
    const auto start_of = []<class Argument>([[maybe_unused]] const Argument& argument) {
      if constexpr (written_arrays_of<Argument> > 0) {
        return detail::unwrap(argument.first);
      } else {
        return absent{};
      }
    };
    [&](auto... starts) {
      written_array arrays[count] = {};
      written_array* end = arrays;
      (detail::list_written(starts, length_of(arguments), end), ...);
      for (int i = 0; i < count; ++i) {
        for (int j = 0; j < i; ++j) require_apart(arrays[j], arrays[i]);
      }
    }(start_of(arguments)...);
  }
}

template <call_argument Argument>
void require_writable_once([[maybe_unused]] const Argument& argument) {
  if constexpr (Argument::role::must_be_writable)
    detail::require_distinct_elements(detail::unwrap(argument.first));
}

template <call_argument Argument>
void expect_host_argument([[maybe_unused]] const Argument& argument) {
  if constexpr (Argument::role::is_sequence) expect_host_memory(argument.first);
}

/// Before a call from the host, checks that no raw pointer points to device memory, and that the
/// outputs share none of the elements that the call is certain to write.
template <algorithm_definition Definition, executor Where, class... Arguments>
void check_before(const Arguments&... arguments) {
  // On the host back end, a call with `serial` may be in code that would be a kernel on a GPU.
  if (!is_host_backend || !std::is_same_v<Where, serial_t>)
    (detail::expect_host_argument(arguments), ...);
  (detail::require_writable_once(arguments), ...);
  if constexpr (can_measure<Arguments...> && (written_arrays_of<Arguments> + ...) > 1) {
    const index most = larger((detail::elements_in(arguments) + ...), 0);
    const auto length_of = [&]<class Argument>([[maybe_unused]] const Argument& argument) -> index {
      if constexpr (Argument::role::is_whole || !Argument::role::is_sequence) {
        return larger(detail::elements_in(argument), 0);
      } else if (Argument::role::may_stay_short ||
                 (Definition::handles_overlap && !Argument::limited)) {
        return smaller(argument.capacity, smaller(most, 1));
      } else {
        return smaller(argument.capacity, most);
      }
    };
    detail::require_outputs_apart(length_of, arguments...);
  }
}

/// Whether a call has two outputs whose lengths depend on the data, and so returns both their ends.
template <class... Arguments>
inline constexpr bool returns_two_ends =
    (int{Arguments::role::must_be_writable} + ...) == 2 && (Arguments::role::may_stay_short || ...);

/// After a call that `returns_two_ends`, checks all the elements that it wrote.
template <class Ends, class... Arguments>
void check_written([[maybe_unused]] const Ends& ends,
                   [[maybe_unused]] const Arguments&... arguments) {
  if constexpr ((int{written_arrays_of<Arguments> > 0} + ...) == 2) {
    bool is_first = true;
    const auto length_of = [&]<class Argument>([[maybe_unused]] const Argument& argument) -> index {
      if constexpr (!Argument::role::must_be_writable) {
        return 0;
      } else {
        using iterator = typename Argument::iterator;
        index n = 0;
        if constexpr (std::is_same_v<iterator, decltype(ends.first)>)
          if (is_first) n = ends.first - argument.first;
        if constexpr (std::is_same_v<iterator, decltype(ends.second)>)
          if (!is_first) n = ends.second - argument.first;
        is_first = false;
        return n;
      }
    };
    detail::require_outputs_apart(length_of, arguments...);
  }
}

}  // namespace dstl::detail
