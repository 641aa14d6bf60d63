// Detects an output that overlaps an input. A call acts as if it read all its inputs before it
// wrote anything, so such an output needs a temporary buffer.
#pragma once

#include <dstl/dispatch/misuse.hpp>

namespace dstl::detail {

/// Returns the length of a range, or the value of a count. The sum over a call's arguments bounds
/// how many elements the call can access through a lone iterator.
DSTL_EITHER_SIDE
template <class Argument>
DSTL_FN index elements_in([[maybe_unused]] const Argument& argument) {
  if constexpr (Argument::role::is_whole) {
    return detail::length(argument.first, argument.last);
  } else if constexpr (plays<Argument, takes::count>) {
    return argument.value;
  } else {
    return 0;
  }
}

template <class... Arguments>
inline constexpr bool can_measure =
    ((!Arguments::role::is_whole || multi_pass<typename Arguments::iterator>) && ...);

/// An iterator whose elements are in arrays. That excludes the iterators of lists and streams, and
/// those that compute their elements.
template <class I>
concept reaches_arrays = random_access<I> && space_of<I> != space::none &&
                         (space_of<I> != space::host || array_iterator<I> || declares_space<I> ||
                          made_by<I, std::reverse_iterator> || made_by<I, std::move_iterator>);

/// An argument that reads arrays.
template <class Argument>
concept is_source = Argument::role::is_sequence && Argument::role::is_read &&
                    reaches_arrays<typename Argument::iterator>;

/// An argument that writes arrays, and can be buffered. An iterator with a user-defined proxy
/// cannot be, because the proxy may accept types other than its `value_type`.
template <class Argument, class I = typename Argument::iterator>
concept is_target = Argument::role::must_be_writable && reaches_arrays<I> && has_value_type<I> &&
                    is_proxy<std::iter_reference_t<I>>;

/// Whether the types of a call allow an overlap. The first argument is never buffered.
template <class First, class... Others>
inline constexpr bool could_overlap = (is_source<First> || ... || is_source<Others>) &&
                                      (is_target<Others> || ...) && can_measure<First, Others...>;

/// Returns an unwrapped iterator to the elements of an argument that a call may access, and their
/// number.
template <class Argument>
auto reach_of(const Argument& argument, index most) {
  if constexpr (Argument::role::is_whole) {
    return std::pair(detail::unwrap(argument.first), larger(detail::elements_in(argument), 0));
  } else {
    const index n = larger(smaller(argument.capacity, most), 0);
    return std::pair(
        detail::unwrap(plays<Argument, takes::output_end> ? argument.first - n : argument.first),
        n);
  }
}

/// Whether writing one of the arguments could change what is still to be read from another.
template <class First, class... Others>
bool needs_buffer(void (*narrow)(footprint&), const First& first, const Others&... others) {
  const index most = (detail::elements_in(first) + ... + detail::elements_in(others));
  const auto spoils = [&]<class Target, class Source>(const Target& target, const Source& source) {
    if constexpr (is_target<Target> && is_source<Source>) {
      if (static_cast<const void*>(&target) == &source) return false;
      const auto [to, to_size] = detail::reach_of(target, most);
      const auto [from, from_size] = detail::reach_of(source, most);
      const overlap found = detail::overlap_of(from, from_size, to, to_size, narrow);
      return found == overlap::other ||
             (found == overlap::in_step && !Target::role::may_be_an_input);
    } else {
      return false;
    }
  };
  const auto spoils_any = [&](const auto& target) {
    return (spoils(target, first) || ... || spoils(target, others));
  };
  return (spoils_any(others) || ...);
}

/// Stops the kernel if `target` would overwrite `source` before it is read, because a call inside a
/// kernel cannot allocate a buffer. With `InOrder`, the elements are processed in order, so the
/// output may start before the input.
template <bool InOrder, bool IsCopy, class Target, class Source>
DSTL_FN void refuse_overlap([[maybe_unused]] const Target& target,
                            [[maybe_unused]] const Source& source, [[maybe_unused]] index most) {
  using role = typename Target::role;
  if constexpr (!role::is_read && !role::may_stay_short && !plays<Target, takes::output_end> &&
                is_source<Source> && std::is_pointer_v<unwrapped_t<typename Target::iterator>> &&
                std::is_pointer_v<unwrapped_t<typename Source::iterator>>) {
    const index n = smaller(most, target.capacity);
    const auto* to = detail::unwrap(target.first);
    const auto* from = detail::unwrap(source.first);
    const auto apart = static_cast<index>(reinterpret_cast<std::uintptr_t>(to) -
                                          reinterpret_cast<std::uintptr_t>(from));
    const index read = (Source::role::is_whole ? detail::elements_in(source) : n) *
                       static_cast<index>(sizeof *from);
    const bool is_in_step = apart == 0 && (role::may_be_an_input || IsCopy) &&
                            (InOrder ? sizeof *from >= sizeof *to : sizeof *from == sizeof *to);
    const bool is_clear =
        apart >= read || (InOrder && 0 > apart) || -apart >= n * static_cast<index>(sizeof *to);
    if (!is_clear && !is_in_step && n > 1)
      fail<std::invalid_argument>("dstl: inside a kernel, this output cannot overlap an input");
  }
}

template <bool InOrder, bool IsCopy, class... Arguments>
DSTL_FN void refuse_overlaps(const Arguments&... arguments) {
  const index n = (detail::elements_in(arguments) + ...);
  const auto refuse_all = [&](const auto& target) {
    (detail::refuse_overlap<InOrder, IsCopy>(target, arguments, n), ...);
  };
  (refuse_all(arguments), ...);
}

}  // namespace dstl::detail
