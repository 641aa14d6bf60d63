// Searches for a sequence of elements, or for any of a set of elements. Each thread tries one
// starting position.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/primitive/reduce.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/find_run.hpp>
#endif

namespace dstl {
namespace detail {

/// Tests whether the pattern occurs at a given position. Each of the `witnesses` is a position in
/// the pattern that is tried first, and then the first `length` elements are.
template <class In, class Pattern, class Equal>
struct pattern_at {
  /// One thread checks a pattern of up to this length in less time than a launch takes.
  static constexpr index longest_for_thread = 64;
  static constexpr int most_witnesses = 4;

  In in;
  Pattern pattern;
  index length;
  Equal equal;
  int witness_count = 0;
  index witnesses[most_witnesses] = {};

  DSTL_FN bool matches(index start, index i) {
    return static_cast<bool>(equal(in[start + i], pattern[i]));
  }
  DSTL_FN bool operator()(index start) {
    DSTL_UNROLL
    for (int i = 0; i < most_witnesses; ++i) {
      if (i == witness_count) break;
      if (!matches(start, witnesses[i])) return false;
    }
    for (index i = 0; i < length; ++i) {
      if (!matches(start, i)) return false;
    }
    return true;
  }
};

/// Returns the first position at which the pattern occurs, or -1 if there is none.
///
/// For a long pattern, the host looks for its first elements, and then the whole GPU checks the
/// rest. Where that fails, the position of the mismatch becomes a witness, which rules out similar
/// places. When there is no room for another witness, each thread checks the whole pattern.
DSTL_EITHER_SIDE
template <class Executor, class In, class Pattern, class Equal>
DSTL_FN index find_pattern(Executor executor, index n, In in, index length, Pattern pattern,
                           Equal equal) {
  using test = pattern_at<In, Pattern, Equal>;
  const index starts = n - length + 1;
  test occurs{in, pattern, length, equal};
  if constexpr (std::is_same_v<Executor, gpu_executor>) {
    occurs.length = smaller(length, test::longest_for_thread);
    for (index from = 0; length > occurs.length; ++from) {
      from += find_first(executor, starts - from, occurs, positions() + from);
      if (from >= starts) return -1;
      const index mismatch = find_first(executor, length, negation(equal), in + from, pattern);
      if (mismatch == length) return from;
      occurs.witnesses[occurs.witness_count++] = mismatch;
      if (occurs.witness_count == test::most_witnesses) occurs.length = length;
    }
  }
  const index found = find_first(executor, starts, occurs, positions());
  return found < starts ? found : -1;
}

struct search_definition : signature<takes::input, takes::input, takes::equality> {
  DSTL_STANDARD(search)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& pattern, auto equal) {
    const index found =
        find_pattern(executor, in.size(), in.begin(), pattern.size(), pattern.begin(), equal);
    return in.at(found < 0 ? in.size() : found);
  }
};

struct find_end_definition : signature<takes::input, takes::input, takes::equality> {
  DSTL_STANDARD(find_end)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& pattern, auto equal) {
    const index n = in.size();
    const index length = pattern.size();
    const index found = find_pattern(executor, n, detail::backwards(in.begin(), n), length,
                                     detail::backwards(pattern.begin(), length), equal);
    return in.at(found < 0 ? n : n - found - length);
  }
};

/// Tests whether a run of at least `length` matches starts at a given position. Only the thread at
/// the start of a run reads along it, so the total work is linear.
template <class In, class Predicate>
struct run_at {
  In in;
  index length;
  Predicate matches;

  DSTL_FN bool operator()(index start) {
    if (start > 0 && matches(in[start - 1])) return false;
    return find_first(thread_executor{}, length, detail::negation(matches), in + start) == length;
  }
};

struct search_n_definition : signature<takes::input, takes::count, takes::value, takes::equality> {
  DSTL_STANDARD(search_n)
  DSTL_EITHER_SIDE
  template <class T, class Equal>
  DSTL_FN static auto run(auto executor, auto& in, index length, const T& value, Equal equal) {
    const index starts = in.size() - length + 1;
    const run_at<decltype(in.begin()), compared_with<T, Equal>> is_run{
        in.begin(), length, {value, equal}};
#ifdef DSTL_HAS_KERNELS
    if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
      if (is_long_run(in.size(), length) && starts > 0)
        return in.at(
            detail::find_long_run(executor, in.size(), in.begin(), length, is_run.matches));
    }
#endif
    const index found = length == 0 ? 0 : find_first(executor, starts, is_run, positions());
    return in.at(found < starts ? found : in.size());
  }
};

template <class Choices, class Equal>
struct is_one_of {
  using wrapped_function = Equal;
  Choices choices;
  index size;
  Equal equal;

  template <class Element>
  DSTL_FN bool operator()(Element&& element) {
    for (index i = 0; i < size; ++i) {
      if (equal(element, choices[i])) return true;
    }
    return false;
  }
};

struct find_first_of_definition : signature<takes::input, takes::input, takes::equality> {
  DSTL_STANDARD(find_first_of)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& choices, auto equal) {
    const is_one_of<decltype(choices.begin()), decltype(equal)> is_chosen{choices.begin(),
                                                                          choices.size(), equal};
    return in.at(find_first(executor, in.size(), is_chosen, in.begin()));
  }
};

}  // namespace detail

/// `search([executor,] range, pattern[, equal]) -> iterator`
///
/// Returns the start of the first occurrence of `pattern`, or the end if there is none. The worst
/// case is O(nm) for ranges of lengths n and m. Unlike `std::search`, this algorithm does not
/// accept a searcher object.
///
/// @snippet doc/algorithms.cu search
DSTL_CONSTANT detail::algorithm<detail::search_definition> search{};

/// `find_end([executor,] range, pattern[, equal]) -> iterator`
///
/// Returns the start of the last occurrence of `pattern`, or the end if there is none. The worst
/// case is O(nm) for ranges of lengths n and m.
///
/// @snippet doc/algorithms.cu search
DSTL_CONSTANT detail::algorithm<detail::find_end_definition> find_end{};

/// `search_n([executor,] range, n, value[, equal]) -> iterator`
///
/// Returns the start of the first `n` consecutive elements that equal `value`, or the end if there
/// are none. The time is linear in the length of the range. If `n` is 16 or more, the call may need
/// a little scratch memory.
///
/// @snippet doc/algorithms.cu search
DSTL_CONSTANT detail::algorithm<detail::search_n_definition> search_n{};

/// `find_first_of([executor,] range, choices[, equal]) -> iterator`
///
/// Returns the first element that equals any element of `choices`, or the end if there is none. The
/// worst case is O(nm) for ranges of lengths n and m.
///
/// @snippet doc/algorithms.cu search
DSTL_CONSTANT detail::algorithm<detail::find_first_of_definition> find_first_of{};

}  // namespace dstl
