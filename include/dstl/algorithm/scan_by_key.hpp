// Running totals that start again at each run of equal keys.
#pragma once

#include <dstl/algorithm/reduce.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/transform_output_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/compact/selector.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/scan/runs.hpp>

namespace dstl {
namespace detail {

/// Whether a run starts at a position, or with `Ends` just after it.
template <bool Ends, class Keys, class Equal>
struct is_run_edge {
  using is_pack_giver = void;
  index n;
  Keys keys;
  keep_run_starts<Equal> starts;

  DSTL_FN bool operator()(index i) {
    return Ends ? i + 1 == n || starts(keys, i + 1) : starts(keys, i);
  }

  /// Reads each key once, and all before any branch.
  template <int N, class Put>
  DSTL_FN void give(index i, Put put) {
    if constexpr (takes_values<Equal>) {
      const Keys own = keys + i;
      const bool is_outermost = Ends ? i + N == n : i == 0;
      constexpr int outer = Ends ? N : -1;
      const value_of<Keys> neighbour = own[is_outermost ? 0 : outer];
      DSTL_UNROLL
      for (int k = 0; k < N; ++k) {
        const int other = Ends ? k + 1 : k - 1;
        value_of<Keys> key = own[k];
        value_of<Keys> beside = other == outer ? neighbour : value_of<Keys>(own[other]);
        put(k, (other == outer && is_outermost) ||
                   !(Ends ? starts.equal(key, beside) : starts.equal(beside, key)));
      }
    } else {
      DSTL_UNROLL
      for (int k = 0; k < N; ++k) put(k, (*this)(i + k));
    }
  }
};

/// An inclusive scan starts again from a run's first value. An exclusive one never shows a run's
/// last value, so `initial` takes its place.
template <class T, scan_kind Kind>
struct run_term : library_function {
  slot<T> initial;

  template <class Tuple>
  DSTL_FN run_total<T, int> operator()(const Tuple& edge_and_value) const {
    const bool is_edge = dstl::get<0>(edge_and_value);
    if (Kind == scan_kind::exclusive_from && is_edge) return {1, initial.value};
    return {is_edge ? 1 : 0, detail::convert<T>(dstl::get<1>(edge_and_value))};
  }
};

template <class T>
struct total_of_run : library_function {
  DSTL_FN T operator()(const run_total<T, int>& run) const { return run.total; }
};

DSTL_EITHER_SIDE
template <scan_kind Kind, class T, class Out, class Op>
DSTL_FN void scan_between_edges(auto executor, index n, auto edges, auto values, Out out,
                                const slot<T>& initial, Op op) {
  const auto terms =
      detail::transformed(zip_iterator(edges, values), run_term<T, Kind>{{}, initial});
  const scan_start<run_total<T, int>, Kind> start{run_total<T, int>{0, initial.value}};
  if constexpr (std::is_same_v<Out, T*>) {  // An array is stored a pack at a time.
    detail::scan(executor, n, terms, out, join_runs<T, Op>{op}, start);
  } else {
    detail::scan(executor, n, terms, transform_output_iterator(out, total_of_run<T>{}),
                 join_runs<T, Op>{op}, start);
  }
}

/// A key is read for two positions, so only the values can be scanned in place.
DSTL_EITHER_SIDE
template <scan_kind Kind, class T, class Keys, class Equal>
DSTL_FN auto scan_by_key(auto executor, Keys& keys, auto& values, auto& out, const slot<T>& initial,
                         Equal equal, auto op) {
  const index n = keys.size();
  const auto terms = values.open(n);
  const auto to = out.open(n);
  const auto edges = detail::tabulated(
      is_run_edge<Kind == scan_kind::exclusive_from, decltype(keys.begin()), Equal>{
          n, keys.begin(), {equal}});
  if constexpr (allocating<decltype(executor)>) {
    if (overlap_in(executor, keys.begin(), n, to, n) != overlap::none) {
      const auto kept = detail::scratch_copy(executor, n, edges);
      scan_between_edges<Kind>(executor, n, kept.data(), terms, to, initial, op);
      return out.close(n);
    }
  } else if constexpr (requires { keys.begin() == to; }) {
    if (n > 1 && keys.begin() == to)
      fail<std::invalid_argument>("dstl: inside a kernel, this output cannot overlap the keys");
  }
  scan_between_edges<Kind>(executor, n, edges, terms, to, initial, op);
  return out.close(n);
}

struct inclusive_scan_by_key_definition
    : extension<signature<takes::input, takes::input_along, takes::in_step<takes::output>,
                          takes::equality, takes::sum>> {
  DSTL_BODY static auto run(auto executor, auto& keys, auto& values, auto& out, auto equal,
                            auto op) {
    using total = wide_total<decltype(op), element_of<decltype(values)>, element_of<decltype(out)>>;
    return scan_by_key<scan_kind::inclusive>(executor, keys, values, out, slot<total>::blank(),
                                             equal, op);
  }
};

struct exclusive_scan_by_key_definition
    : extension<signature<takes::input, takes::input_along, takes::in_step<takes::output>,
                          takes::initial, takes::equality, takes::sum>> {
  DSTL_BODY static auto run(auto executor, auto& keys, auto& values, auto& out, const auto& initial,
                            auto equal, auto op) {
    using term = element_of<decltype(values)>;
    const slot first(
        widened_initial<decltype(op), term, element_of<decltype(out)>>(initial_or<term>(initial)));
    return scan_by_key<scan_kind::exclusive_from>(executor, keys, values, out, first, equal, op);
  }
};

}  // namespace detail

/// `inclusive_scan_by_key([executor,] keys, values, out[, equal[, op]]) -> output iterator`
///
/// Writes the running total of each run of equal keys, in the values' type. `op` must be
/// associative, and need not commute. `out` may be `values`. One pass and small scratch.
///
/// @snippet doc/algorithms.cu scan_by_key
DSTL_CONSTANT detail::algorithm<detail::inclusive_scan_by_key_definition> inclusive_scan_by_key{};

/// `exclusive_scan_by_key([executor,] keys, values, out[, initial[, equal[, op]]]) -> iterator`
///
/// As `inclusive_scan_by_key`, of the values before each. Every run starts from `initial`, which is
/// zero unless told, and each value is converted to its type.
///
/// @snippet doc/algorithms.cu scan_by_key
DSTL_CONSTANT detail::algorithm<detail::exclusive_scan_by_key_definition> exclusive_scan_by_key{};

}  // namespace dstl
