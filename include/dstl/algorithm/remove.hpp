// Algorithms that keep some elements of a range, in their original order, and drop the rest.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/compact.hpp>

namespace dstl {
namespace detail {

/// Returns how many elements of each output to open for the kept elements. The result is `n` if
/// every output is that long. Otherwise this function counts the elements that `keep` selects.
///
/// If the count stays on the device, the result is all the room that there is.
DSTL_BODY index room_for_kept([[maybe_unused]] auto executor, extent auto n,
                              [[maybe_unused]] auto in, [[maybe_unused]] auto keep, auto&... out) {
  index room = most_of(n);
  ((room = smaller(room, most_of(out.size()))), ...);
  if constexpr (known_to_host<decltype(n)>) {
    if (room < n) return count_kept(executor, n, in, keep);
  }
  return room;
}

/// Runs `compact` and returns the number of elements kept. It is an error if that number exceeds
/// `room`.
DSTL_BODY auto compact_within(auto executor, extent auto n, auto in, auto out, auto keep,
                              index room) {
  return detail::within(
      executor, detail::compact(executor, n, in, out, keep, discard_iterator{}, compact_room{room}),
      room);
}

/// Copies the elements that `keep` selects to `out`, and returns the end of the output.
DSTL_BODY auto compact_to(auto executor, auto& in, auto& out, auto keep) {
  const index room = room_for_kept(executor, in.size(), in.begin(), keep, out);
  return out.close(compact_within(executor, in.size(), in.begin(), out.open(room), keep, room));
}

/// The body of the algorithms that copy the elements that pass a test if `Passing` is true, and
/// otherwise those that fail it. `Test` is the role of the last parameter.
template <class Test, bool Passing>
struct selective_copy
    : selecting<signature<takes::input, takes::in_step<takes::shorter_output>, Test>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto matches) {
    using keeps = std::conditional_t<Passing, decltype(matches), negated<decltype(matches)>>;
    return compact_to(executor, in, out, keep_if<keeps>{keeps{matches}});
  }
};

struct copy_if_definition : selective_copy<takes::unary, true> {
  DSTL_STANDARD(copy_if)
};
struct remove_copy_if_definition : selective_copy<takes::unary, false> {
  DSTL_STANDARD(remove_copy_if)
};
struct remove_copy_definition : selective_copy<takes::sought, false> {
  DSTL_STANDARD(remove_copy)
};

struct remove_if_definition : selecting<signature<takes::shrunk<takes::in_place>, takes::unary>> {
  DSTL_STANDARD(remove_if)
  DSTL_BODY static auto run(auto executor, sequence auto& range, auto matches) {
    const keep_if<negated<decltype(matches)>> others{{matches}};
    return range.close(
        detail::compact(executor, range.size(), range.begin(), range.begin(), others));
  }
};

struct remove_definition : selecting<signature<takes::shrunk<takes::in_place>, takes::sought>> {
  DSTL_STANDARD(remove)
  DSTL_BODY static auto run(auto executor, sequence auto& range, auto is_sought) {
    return remove_if_definition::run(executor, range, is_sought);
  }
};

struct unique_copy_definition
    : selecting<signature<takes::input, takes::in_step<takes::shorter_output>, takes::equality>> {
  DSTL_STANDARD(unique_copy)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto equal) {
    return compact_to(executor, in, out, keep_run_starts<decltype(equal)>{equal});
  }
};

struct unique_definition : selecting<signature<takes::shrunk<takes::in_place>, takes::equality>> {
  DSTL_STANDARD(unique)
  DSTL_BODY static auto run(auto executor, sequence auto& range, auto equal) {
    return range.close(detail::compact(executor, range.size(), range.begin(), range.begin(),
                                       keep_run_starts<decltype(equal)>{equal}));
  }
};

/// A container with `erase(first, last)`.
template <class C>
concept erasable = requires(C& container) { container.erase(container.begin(), container.end()); };

/// A map, a set or another container that has an `erase_if` member.
template <class C, class Predicate>
concept erases_itself = requires(C& container, Predicate matches) { container.erase_if(matches); };

template <class C, class I>
std::size_t erase_from(C& container, const I& first) {
  const std::size_t before = container.size();
  container.erase(first, container.end());
  return before - container.size();
}

}  // namespace detail

/// `copy_if([executor,] in, out, predicate) -> output iterator`
///
/// Copies the elements for which `predicate` is true, keeping their order. The call makes one pass
/// and needs a little scratch memory. If `out` might be too short, an extra pass first counts the
/// results.
///
/// @snippet doc/algorithms.cu copy_if
DSTL_CONSTANT detail::algorithm<detail::copy_if_definition> copy_if{};

/// `remove([executor,] range, value) -> iterator`
///
/// Moves the elements that do not equal `value` to the front, keeping their order, and returns the
/// end of those elements. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu remove
DSTL_CONSTANT detail::algorithm<detail::remove_definition> remove{};

/// `remove_if([executor,] range, predicate) -> iterator`
///
/// Moves the elements for which `predicate` is false to the front, keeping their order, and returns
/// the end of those elements. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu remove
DSTL_CONSTANT detail::algorithm<detail::remove_if_definition> remove_if{};

/// `remove_copy([executor,] in, out, value) -> output iterator`
///
/// Copies the elements that do not equal `value`, keeping their order. The cost is the same as for
/// `copy_if`.
///
/// @snippet doc/algorithms.cu copy_if
DSTL_CONSTANT detail::algorithm<detail::remove_copy_definition> remove_copy{};

/// `remove_copy_if([executor,] in, out, predicate) -> output iterator`
///
/// Copies the elements for which `predicate` is false, keeping their order. The cost is the same as
/// for `copy_if`.
///
/// @snippet doc/algorithms.cu copy_if
DSTL_CONSTANT detail::algorithm<detail::remove_copy_if_definition> remove_copy_if{};

/// `unique([executor,] range[, equal]) -> iterator`
///
/// Keeps the first element of each run of equal elements, and returns the new end. `equal` must be
/// an equivalence relation. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu unique
DSTL_CONSTANT detail::algorithm<detail::unique_definition> unique{};

/// `unique_copy([executor,] in, out[, equal]) -> output iterator`
///
/// Copies the first element of each run of equal elements. The cost is the same as for `copy_if`.
///
/// @snippet doc/algorithms.cu unique
DSTL_CONSTANT detail::algorithm<detail::unique_copy_definition> unique_copy{};

inline namespace DSTL_PER_COMPILER {

/// Erases the elements that equal `value` from a vector, and returns how many were erased. The cost
/// is the same as for `remove`.
///
/// @snippet doc/algorithms.cu erase
template <detail::erasable C, class T>
std::size_t erase(C& container, const T& value) {
  return detail::erase_from(container, dstl::remove(container, value));
}

/// Erases the elements for which `matches` is true from a vector, and returns how many were erased.
/// The cost is the same as for `remove_if`.
///
/// @snippet doc/algorithms.cu erase
template <detail::erasable C, class Predicate>
std::size_t erase_if(C& container, Predicate matches) {
  return detail::erase_from(container, dstl::remove_if(container, matches));
}
/// For a map, `matches` gets the key and the value.
template <class C, class Predicate>
  requires detail::erases_itself<C, Predicate> && (!detail::erasable<C>)
std::size_t erase_if(C& container, Predicate matches) {
  return container.erase_if(matches);
}

}  // namespace DSTL_PER_COMPILER

}  // namespace dstl
