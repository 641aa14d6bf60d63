// The primitives that give one value for a range. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/fold.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/folder.hpp>

namespace dstl::detail {

/// The folder's state after the `n` positions of `in...`. See folder.hpp.
template <class Folder, class... In>
DSTL_FN state_of<Folder> fold(thread_executor /*thread*/, index n, Folder folder, In... in) {
  state_of<Folder> total = folder.start();
  for (index i = 0; i < n; ++i) {
    folder.add(total, i, in[i]...);
    if (has_match<Folder>(total)) break;
  }
  return finished(folder, total);
}

/// Calls `deliver(fold(...))` once, where the elements live. The host does not wait.
template <class Folder, class Deliver, class... In>
DSTL_FN void fold_into(thread_executor thread, index n, Folder folder, Deliver deliver, In... in) {
  deliver(fold(thread, n, folder, in...));
}

/// `f()`, computed once by one thread where the elements live.
template <class T, class F>
DSTL_FN T evaluate(thread_executor /*thread*/, F f) {
  return f();
}

/// The first position whose elements satisfy `matches`, or `n`.
DSTL_EITHER_SIDE
template <class Executor, class Predicate, class... In>
DSTL_FN index find_first(Executor executor, index n, Predicate matches, In... in) {
  return n <= 0 ? n : smaller(n, fold(executor, n, first_match<Predicate>{matches}, in...));
}

/// The first `i` for which `matches(in[i], in[i + 1])`, or `n`.
DSTL_BODY index find_adjacent(auto executor, index n, auto matches, auto in) {
  if (n < 2) return n;
  const index found = find_first(executor, n - 1, matches, in, in + 1);
  return found == n - 1 ? n : found;
}

/// The number of positions whose elements satisfy `matches`.
DSTL_EITHER_SIDE
template <class Executor, class Predicate, class... In>
DSTL_FN index count_matches(Executor executor, index n, Predicate matches, In... in) {
  return n <= 0 ? 0 : fold(executor, n, match_count<Predicate>{matches}, in...);
}

}  // namespace dstl::detail
