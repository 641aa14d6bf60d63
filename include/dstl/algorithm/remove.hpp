// Algorithms that keep some elements, in order.
#pragma once

#include <dstl/execution/compact.hpp>
#include <dstl/execution/dispatch.hpp>

namespace dstl {
namespace detail {

/// Counts first only if the output might be too short.
DSTL_BODY auto compact_to(auto executor, auto& in, auto& out, auto keep) {
  const index n = in.size();
  const auto to = out.open(out.size() < n ? count_kept(executor, n, in.begin(), keep) : n);
  return out.close(compact(executor, n, in.begin(), to, keep));
}

struct copy_if_definition : signature<takes::input, takes::shorter_output, takes::unary> {
  DSTL_STANDARD(copy_if)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto matches) {
    return compact_to(executor, in, out, keep_if<decltype(matches)>{matches});
  }
};

struct remove_copy_if_definition : signature<takes::input, takes::shorter_output, takes::unary> {
  DSTL_STANDARD(remove_copy_if)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto matches) {
    return copy_if_definition::run(executor, in, out, negation(matches));
  }
};

struct remove_copy_definition : signature<takes::input, takes::shorter_output, takes::value> {
  DSTL_STANDARD(remove_copy)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, const auto& value) {
    return remove_copy_if_definition::run(executor, in, out, equals(value));
  }
};

struct remove_if_definition : signature<takes::in_place, takes::unary> {
  DSTL_STANDARD(remove_if)
  DSTL_BODY static auto run(auto executor, auto& range, auto matches) {
    const keep_if<negated<decltype(matches)>> others{{matches}};
    return range.at(
        compact(executor, range.size(), read_only(range.begin()), range.begin(), others));
  }
};

struct remove_definition : signature<takes::in_place, takes::value> {
  DSTL_STANDARD(remove)
  DSTL_BODY static auto run(auto executor, auto& range, const auto& value) {
    return remove_if_definition::run(executor, range, equals(value));
  }
};

struct unique_copy_definition : signature<takes::input, takes::shorter_output, takes::equality> {
  DSTL_STANDARD(unique_copy)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto equal) {
    return compact_to(executor, in, out, keep_run_starts<decltype(equal)>{equal});
  }
};

struct unique_definition : signature<takes::in_place, takes::equality> {
  DSTL_STANDARD(unique)
  DSTL_BODY static auto run(auto executor, auto& range, auto equal) {
    return range.at(compact(executor, range.size(), read_only(range.begin()), range.begin(),
                            keep_run_starts<decltype(equal)>{equal}));
  }
};

template <class C>
concept erasable = requires(C& container) { container.erase(container.begin(), container.end()); };

template <class C, class I>
std::size_t erase_from(C& container, const I& first) {
  const std::size_t before = container.size();
  container.erase(first, container.end());
  return before - container.size();
}

}  // namespace detail

/// `copy_if(in, out, predicate)` gives the end of what it wrote.
///
///     kept.erase(dstl::copy_if(v, kept, is_positive), kept.end());
DSTL_CONSTANT detail::algorithm<detail::copy_if_definition> copy_if{};
/// `remove(range, value)` gives the new end.
DSTL_CONSTANT detail::algorithm<detail::remove_definition> remove{};
/// `remove_if(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::remove_if_definition> remove_if{};
/// `remove_copy(in, out, value)`
DSTL_CONSTANT detail::algorithm<detail::remove_copy_definition> remove_copy{};
/// `remove_copy_if(in, out, predicate)`
DSTL_CONSTANT detail::algorithm<detail::remove_copy_if_definition> remove_copy_if{};
/// `unique(range[, equal])` keeps the first of each run. `equal` must be an equivalence.
DSTL_CONSTANT detail::algorithm<detail::unique_definition> unique{};
/// `unique_copy(in, out[, equal])`
DSTL_CONSTANT detail::algorithm<detail::unique_copy_definition> unique_copy{};

inline namespace DSTL_PER_COMPILER {

/// Takes the elements that equal `value` out of a vector, and gives their number.
template <detail::erasable C, class T>
std::size_t erase(C& container, const T& value) {
  return detail::erase_from(container, dstl::remove(container, value));
}

/// The same, for the elements that match.
template <detail::erasable C, class Predicate>
std::size_t erase_if(C& container, Predicate matches) {
  return detail::erase_from(container, dstl::remove_if(container, matches));
}

}  // namespace DSTL_PER_COMPILER

}  // namespace dstl
