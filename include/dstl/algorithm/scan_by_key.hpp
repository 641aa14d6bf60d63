// Scans that restart at each run of equal keys.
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

/// Tests whether a position is the first of a run of equal keys, or the last if `Ends` is true.
template <bool Ends, class Size, class Keys, class Equal>
struct is_run_edge {
  using is_pack_giver = void;
  Size n;
  Keys keys;
  keep_run_starts<Equal> starts;

  DSTL_FN bool operator()(index i) {
    return Ends ? i + 1 == detail::settled(n) || starts(keys, i + 1) : starts(keys, i);
  }

  /// Passes the results for the `N` positions from `i` to `put`. If `Equal` accepts copies, each
  /// key is read only once, and all the reads come before any branch.
  template <int N, class Put>
  DSTL_FN void give(index i, Put put) {
    if constexpr (takes_values<Equal>) {
      const Keys own = keys + i;
      const bool is_outermost = Ends ? i + N == detail::settled(n) : i == 0;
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

/// Turns an (is edge, value) tuple into a term of the scan. An inclusive scan restarts from the
/// first value of each run. An exclusive scan never uses the last value of a run, so that value is
/// replaced by `initial`, from which the next run starts.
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

/// Scans `values` into `out`, and restarts wherever `edges` is true.
DSTL_EITHER_SIDE
template <scan_kind Kind, class T, class Out, class Op>
DSTL_FN void scan_between_edges(auto executor, extent auto n, auto edges, auto values, Out out,
                                const slot<T>& initial, Op op) {
  const auto terms =
      detail::transformed(zip_iterator(edges, values), run_term<T, Kind>{{}, initial});
  const scan_start<run_total<T, int>, Kind> start{run_total<T, int>{0, initial.value}};
  if constexpr (std::is_same_v<Out, T*>) {  // A plain pointer allows vector stores.
    detail::scan(executor, n, terms, out, join_runs<T, Op>{op}, start);
  } else {
    detail::scan(executor, n, terms, transform_output_iterator(out, total_of_run<T>{}),
                 join_runs<T, Op>{op}, start);
  }
}

/// The body of both scans by key. The values can be scanned in place, but the keys cannot, because
/// each key is read for two positions. If `out` overlaps the keys, a call from the host saves the
/// run edges first, and a call in a kernel fails.
DSTL_EITHER_SIDE
template <scan_kind Kind, class T, class Keys, class Equal>
DSTL_FN auto scan_by_key(auto executor, Keys& keys, auto& values, auto& out, const slot<T>& initial,
                         Equal equal, auto op) {
  const auto n = detail::within(executor, keys.size(), values.size(), out.size());
  const auto terms = values.open(n);
  const auto to = out.open(n);
  const auto edges =
      detail::tabulated(is_run_edge<Kind == scan_kind::exclusive_from, decltype(keys.size()),
                                    decltype(keys.begin()), Equal>{n, keys.begin(), {equal}});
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
    : extension<
          never_waits<signature<takes::input, takes::input_along, takes::in_step<takes::output>,
                                takes::equality, takes::sum>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& keys, sequence auto& values,
                            sequence auto& out, auto equal, auto op) {
    using total = wide_total<decltype(op), element_of<decltype(values)>, element_of<decltype(out)>>;
    return scan_by_key<scan_kind::inclusive>(executor, keys, values, out, slot<total>::blank(),
                                             equal, op);
  }
};

struct exclusive_scan_by_key_definition
    : extension<
          never_waits<signature<takes::input, takes::input_along, takes::in_step<takes::output>,
                                takes::initial, takes::equality, takes::sum>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& keys, sequence auto& values,
                            sequence auto& out, const auto& initial, auto equal, auto op) {
    using term = element_of<decltype(values)>;
    const slot first(
        widened_initial<decltype(op), term, element_of<decltype(out)>>(initial_or<term>(initial)));
    return scan_by_key<scan_kind::exclusive_from>(executor, keys, values, out, first, equal, op);
  }
};

}  // namespace detail

/// `inclusive_scan_by_key([executor,] keys, values, out[, equal[, op]]) -> output iterator`
///
/// Writes the running total of the values within each run of equal keys. Numbers are added in the
/// wider of the element types of `values` and `out`. `op` must be associative, but need not be
/// commutative. `out` may be the same range as `values`. The call makes one pass and needs a little
/// scratch memory.
///
/// @snippet doc/algorithms.cu scan_by_key
DSTL_CONSTANT detail::algorithm<detail::inclusive_scan_by_key_definition> inclusive_scan_by_key{};

/// `exclusive_scan_by_key([executor,] keys, values, out[, initial[, equal[, op]]]) -> iterator`
///
/// Like `inclusive_scan_by_key`, but each total covers only the earlier values of the run. Every
/// run starts from `initial`, which defaults to zero. Each value is converted to the type of
/// `initial`. With dstl's own operators on numbers, that type is first widened to suit `values` and
/// `out`.
///
/// @snippet doc/algorithms.cu scan_by_key
DSTL_CONSTANT detail::algorithm<detail::exclusive_scan_by_key_definition> exclusive_scan_by_key{};

}  // namespace dstl
