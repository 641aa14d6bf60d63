// Parallel loops over elements or indices, which save the user from writing a kernel.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/layout.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl {
namespace detail {

template <class I, class F>
struct visit_element {
  /// A thread visits several elements of up to this many bytes, to keep enough loads in flight.
  static constexpr index largest_small_element = 8;

  I elements;
  F function;

  DSTL_FN void operator()(index i) { function(elements[i]); }
};

#ifdef DSTL_HAS_KERNELS
template <class I, class F>
inline constexpr int indices_per_thread<visit_element<I, F>> =
    size_of<value_of<I>> > visit_element<I, F>::largest_small_element ? 1 : 4;
#endif

/// Calls `f` on each of `n` elements. If one thread makes all the calls, it uses `f` itself rather
/// than a copy, so that the caller gets the final state of `f`, as with `std::for_each`.
DSTL_EITHER_SIDE
template <class Executor, class I, class F>
DSTL_FN void visit_elements(Executor executor, extent auto n, I elements, F& f) {
  if constexpr (calls_in_order<Executor>) {
    detail::for_each_index(executor, n, visit_element<I, by_reference<F>>{elements, {f}});
  } else {
    detail::for_each_index(executor, n, visit_element<I, F>{elements, f});
  }
}

struct for_each_definition : never_waits<signature<takes::visited, takes::unary>> {
  DSTL_STANDARD(for_each)
  DSTL_BODY static auto run(auto executor, sequence auto& range, auto f) {
    visit_elements(executor, range.size(), range.begin(), f);
    return as_given::of(f);
  }
};

struct for_each_n_definition : signature<takes::visited_along, takes::count, takes::unary> {
  DSTL_STANDARD(for_each_n)
  DSTL_BODY static auto run(auto executor, sequence auto& range, index n, auto f) {
    visit_elements(executor, n, range.open(n), f);
    return range.at(n);
  }
};

/// Splits a flat row-major index into one coordinate per axis, and calls `function` with them.
template <std::size_t Rank, class F>
struct visit_position {
  mapping<Rank> grid;
  F function;

  DSTL_FN void operator()(index i) { call(i, std::make_index_sequence<Rank>{}); }

  template <std::size_t... Axes>
  DSTL_FN void call(index i, std::index_sequence<Axes...> /*each*/) {
    per_axis<Rank> position;
    for (std::size_t done = 1; done < Rank; ++done) {
      const std::size_t axis = Rank - done;
      const division parts = grid.extents[axis].divide(i);
      position[axis] = parts.remainder;
      i = parts.quotient;
    }
    position[0] = i;
    function(position[Axes]...);
  }
};

/// Throws if one of the function's parameter types is too narrow for the indices on its axis.
template <std::size_t Rank, class... Parameters>
DSTL_FN void require_holds_each(const per_axis<Rank>& extents, type_list<Parameters...> /*types*/) {
  [[maybe_unused]] std::size_t axis = 0;
  ((axis < Rank ? require_holds<std::remove_cvref_t<Parameters>>(extents[axis++] - 1) : void()),
   ...);
}

/// The positions have the role `visited_along`, which marks the call as one that may write. A
/// blocking call therefore waits until the function has finished.
struct for_each_index_definition
    : extension<signature<takes::visited_along, takes::value, takes::function>> {
  DSTL_EITHER_SIDE
  template <std::size_t Rank, class F>
  DSTL_FN static void run(auto executor, auto& /*positions*/, const per_axis<Rank>& extents, F f) {
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (extents[axis] <= 0) return;
    }
    if constexpr (requires { typename parameters_of<F>; })
      detail::require_holds_each(extents, parameters_of<F>{});
    auto own = detail::watched(executor, f);
    detail::for_each_index(executor, product(extents),
                           visit_position<Rank, decltype(own)>{{extents, {}}, own});
  }
};

/// A map or a hash set. It is not a range, and has a `for_each` member.
template <class C>
concept visits_itself = !any_range<C> && requires { std::remove_cvref_t<C>::owns_text; };

inline namespace DSTL_PER_COMPILER {

struct for_each_function : algorithm<for_each_definition> {
  using algorithm<for_each_definition>::operator();

  template <visits_itself C, class F>
  void operator()(C&& container, F&& f) const {
    container.for_each(f);
  }
  template <executor Where, visits_itself C, class F>
  void operator()(Where where, C&& container, F&& f) const {
    static_assert(std::is_same_v<Where, on_stream> || std::is_same_v<Where, automatic_t>,
                  "dstl: a map's entries are visited on the device; loop over dstl::to_host(map)");
    container.for_each(where, f);
  }
};

/// The overloads of `for_each_index` for one rank. Each rank needs its own, because a function
/// object cannot deduce the rank from a braced list such as `{rows, columns}`.
template <std::size_t Rank>
struct loop_of_rank {
  DSTL_EITHER_SIDE
  template <class F>
  DSTL_FN void operator()(const per_axis<Rank>& extents, const F& f) const {
    algorithm<for_each_index_definition>{}(positions(), extents, f);
  }
  DSTL_EITHER_SIDE
  template <executor Where, class F>
  DSTL_FN void operator()(Where where, const per_axis<Rank>& extents, const F& f) const {
    algorithm<for_each_index_definition>{}(where, positions(), extents, f);
  }
};

template <std::size_t... Ranks>
struct index_loop : loop_of_rank<Ranks>... {
  using loop_of_rank<Ranks>::operator()...;
};

}  // namespace DSTL_PER_COMPILER

}  // namespace detail

/// `for_each([executor,] range, f) -> F`
///
/// Calls `f` with a reference to each element. On the device the calls happen in any order, and
/// each thread has its own copy of `f`. The call therefore throws `std::logic_error` if `f` changes
/// its own members there. The call makes one pass and needs no scratch memory.
///
/// The range can also be a map or a set. For a map, `f` gets the key and a reference to the value,
/// and the call returns nothing.
///
/// @snippet doc/algorithms.cu for_each
DSTL_CONSTANT detail::for_each_function for_each{};

/// `for_each_n([executor,] start, n, f) -> iterator`
///
/// Like `for_each`, but visits only the first `n` elements, and returns the end of those elements.
///
/// @snippet doc/algorithms.cu for_each
DSTL_CONSTANT detail::algorithm<detail::for_each_n_definition> for_each_n{};

/// `for_each_index([executor,] n, f)` and
/// `for_each_index([executor,] {rows, columns}, f)`
///
/// Calls `f(i)` for each index below `n`, or `f(r, c)` for each row and column. The calls run on
/// the device, in any order. The braced list may have up to four extents.
///
/// @snippet doc/algorithms.cu for_each_index
DSTL_CONSTANT detail::index_loop<1, 2, 3, 4> for_each_index{};

}  // namespace dstl
