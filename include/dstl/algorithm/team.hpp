// Collectives on one value from each thread. Every thread of the team must make the call.
#pragma once

#include <dstl/dispatch/operand.hpp>
#include <dstl/dispatch/where.hpp>
#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/terms.hpp>

namespace dstl {
namespace detail {

/// A user's operator on `T`s and `Term`s, as a team is to call it.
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

/// Whether any thread's vote is `Sought`, or the opposite where that is false.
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

/// A team is `dstl::serial`, which is one thread, `warp`, `block`, `warp_of<N>` or `block_of<N>`.
namespace team {

/// `rank(team) -> int`
///
/// The calling thread's place in its team, from 0, with `threadIdx.x` varying fastest.
DSTL_CONSTANT detail::rank_function rank{};

/// `size(team) -> int`
///
/// The number of threads. A block's last `dstl::warp` may have under 32.
DSTL_CONSTANT detail::size_function size{};

/// `sync(team)`
///
/// Waits for every thread, and makes what each wrote visible to the others.
DSTL_CONSTANT detail::sync_function sync{};

/// `reduce(team, x[, op]) -> T`
///
/// Gives every thread `op` over all the values, in order of rank. `op` must be associative.
/// Shuffles, and in a block two barriers.
///
/// @snippet collective.cu collectives
DSTL_CONSTANT detail::reduce_values_function reduce{};

/// `inclusive_scan(team, x[, op]) -> T`
///
/// `op` over the values of ranks 0 to this one. It costs what `reduce` does.
DSTL_CONSTANT detail::scan_values_function inclusive_scan{};

/// `exclusive_scan(team, x, initial[, op]) -> Initial`
///
/// `op` over `initial` and the values of the ranks before this one. Every thread passes the same
/// `initial`. It costs what `reduce` does.
DSTL_CONSTANT detail::scan_before_function exclusive_scan{};

/// `broadcast(team, x, rank) -> T`
///
/// Gives every thread the value at `rank`, which all must agree on.
DSTL_CONSTANT detail::broadcast_function broadcast{};

/// `any(team, vote) -> bool`
///
/// Whether some thread's vote is true. One instruction.
DSTL_CONSTANT detail::vote_function<true> any{};

/// `all(team, vote) -> bool`
///
/// Whether every thread's vote is true. One instruction.
DSTL_CONSTANT detail::vote_function<false> all{};

}  // namespace team
}  // namespace dstl
