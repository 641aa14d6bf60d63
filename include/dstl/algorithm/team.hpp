// Collective operations, such as reductions and votes, on one value from each thread of a team.
// Every thread of the team must make the call.
#pragma once

#include <dstl/dispatch/function.hpp>
#include <dstl/dispatch/where.hpp>
#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl {
namespace detail {

/// Adapts a user's operator on `T`s and `Term`s so that the team named by `Where` can call it.
DSTL_EITHER_SIDE
template <class Where, class T, class Term = T, class Op>
DSTL_FN auto team_operator(const Op& op) {
  using call = call_traits<names_team<Where> ? side::kernel : side::maybe_host,
                           plain_argument<takes::value, T>, plain_argument<takes::value, Term>>;
  return detail::function_for<call, std::decay_t<Op>>(op);
}

inline namespace DSTL_PER_COMPILER {

struct rank_function {
  DSTL_EITHER_SIDE
  template <executor Where>
  DSTL_FN int operator()(Where where) const {
    return detail::rank_in(detail::team_for(where));
  }
};

struct size_function {
  DSTL_EITHER_SIDE
  template <executor Where>
  DSTL_FN int operator()(Where where) const {
    return static_cast<int>(detail::workers(detail::team_for(where)));
  }
};

struct sync_function {
  DSTL_EITHER_SIDE
  template <executor Where>
  DSTL_FN void operator()(Where where) const {
    detail::sync_all(detail::team_for(where));
  }
};

/// Implements `any` if `Sought` is true, and `all` if it is false. The result is `Sought` exactly
/// when some thread votes `Sought`.
template <bool Sought>
struct vote_function {
  DSTL_EITHER_SIDE
  template <executor Where>
  DSTL_FN bool operator()(Where where, bool vote) const {
    return detail::any_vote(detail::team_for(where), vote == Sought) == Sought;
  }
};

struct broadcast_function {
  DSTL_EITHER_SIDE
  template <executor Where, storable T>
  DSTL_FN T operator()(Where where, const T& value, int rank) const {
    const auto threads = detail::team_for(where);
    require_index(rank, detail::workers(threads));
    return detail::value_of_rank(threads, value, rank);
  }
};

struct reduce_values_function {
  DSTL_EITHER_SIDE
  template <executor Where, storable T, class Op = plus<>>
  DSTL_FN T operator()(Where where, const T& value, const Op& op = {}) const {
    return detail::reduce_values(detail::team_for(where), value,
                                 detail::team_operator<Where, T>(op));
  }
};

struct scan_values_function {
  DSTL_EITHER_SIDE
  template <executor Where, storable T, class Op = plus<>>
  DSTL_FN T operator()(Where where, const T& value, const Op& op = {}) const {
    return detail::scan_values(detail::team_for(where), value, detail::team_operator<Where, T>(op));
  }
};

struct scan_before_function {
  DSTL_EITHER_SIDE
  template <executor Where, storable Term, storable T, class Op = plus<>>
  DSTL_FN T operator()(Where where, const Term& value, const T& initial, const Op& op = {}) const {
    auto checked = detail::team_operator<Where, T, Term>(op);
    using how = adding<T, Term, decltype(checked)>;
    using total = typename how::total;
    auto join = how::join(checked);
    return detail::scan_before(detail::team_for(where), detail::convert<total>(value),
                               how::start(initial), returning<total, decltype(join)>{join});
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// Collective operations for a team of threads. A team is `dstl::serial` (one thread), `warp`,
/// `block`, `warp_of<N>` or `block_of<N>`.
namespace team {

/// `rank(team) -> int`
///
/// Returns the index of the calling thread in its team, counting from 0, with `threadIdx.x` varying
/// fastest.
DSTL_CONSTANT detail::rank_function rank{};

/// `size(team) -> int`
///
/// Returns the number of threads in the team. The last `dstl::warp` of a block may have fewer than
/// 32.
DSTL_CONSTANT detail::size_function size{};

/// `sync(team)`
///
/// Waits for every thread of the team, and makes each thread's writes visible to the others.
DSTL_CONSTANT detail::sync_function sync{};

/// `reduce(team, x[, op]) -> T`
///
/// Combines the `x` of all the threads with `op`, in order of rank, and returns the result to every
/// thread. `op` must be associative. The call uses warp shuffles, and in a block also two barriers.
///
/// @snippet collective.cu collectives
DSTL_CONSTANT detail::reduce_values_function reduce{};

/// `inclusive_scan(team, x[, op]) -> T`
///
/// Returns the total under `op` of `x` from rank 0 up to and including the calling thread. The cost
/// is the same as for `reduce`.
DSTL_CONSTANT detail::scan_values_function inclusive_scan{};

/// `exclusive_scan(team, x, initial[, op]) -> Initial`
///
/// Returns the total under `op` of `initial` and the `x` of all the threads of lower rank. Every
/// thread must pass the same `initial`. The cost is the same as for `reduce`.
DSTL_CONSTANT detail::scan_before_function exclusive_scan{};

/// `broadcast(team, x, rank) -> T`
///
/// Returns to every thread the `x` of the thread at `rank`. Every thread must pass the same `rank`.
DSTL_CONSTANT detail::broadcast_function broadcast{};

/// `any(team, vote) -> bool`
///
/// Returns whether `vote` is true in at least one thread. The vote takes one instruction.
DSTL_CONSTANT detail::vote_function<true> any{};

/// `all(team, vote) -> bool`
///
/// Returns whether `vote` is true in every thread. The vote takes one instruction.
DSTL_CONSTANT detail::vote_function<false> all{};

}  // namespace team
}  // namespace dstl
