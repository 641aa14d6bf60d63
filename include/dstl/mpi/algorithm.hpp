// Algorithms on distributed vectors.
//
// Every rank must make each call, and every rank receives the same result. Operators and
// comparisons run on the host as well as on the device, so mark lambdas DSTL_FN.
#pragma once

#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/scalar.hpp>
#include <dstl/algorithm/scan.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator/sink.hpp>
#include <dstl/mpi/vector.hpp>

namespace dstl {
namespace mpi {

/// An element and its global position. The result for an empty vector holds `T()` and 0.
template <class T>
struct located {
  T value;               ///< A copy of the element.
  std::size_t position;  ///< The element's position, counted across all ranks.
};

}  // namespace mpi

namespace detail {

/// Throws unless two vectors have the same size and equivalent communicators. Every rank reaches
/// the same answer by itself, so no messages are needed.
template <class A, class B>
void require_alike(const mpi::vector<A>& a, const mpi::vector<B>& b) {
  if (a.size() != b.size())
    fail<std::invalid_argument>("dstl: distributed vectors of %lld and %lld elements do not match",
                                static_cast<index>(a.size()), static_cast<index>(b.size()));
  require_mpi_running();
  int likeness = MPI_UNEQUAL;
  check_mpi(MPI_Comm_compare(ranks_of(a).communicator().get(), ranks_of(b).communicator().get(),
                             &likeness));
  if (likeness != MPI_IDENT && likeness != MPI_CONGRUENT)
    throw std::invalid_argument("dstl: these distributed vectors have different communicators");
}

/// Rejects `__device__` lambdas at compile time, because the ranks' partial results are combined on
/// the host.
template <class... Functions>
constexpr void require_host_functions() {
  static_assert(!(has_lambda<lambda_kind::device, Functions> || ...),
                "dstl: this function also runs on the host, so mark it DSTL_FN and not __device__");
}

/// Combines `total` with the partial results of the first `count` ranks, in rank order. Absent
/// values are skipped.
template <class T, class Op>
maybe<T> reduce_parts(maybe<T> total, const std::vector<maybe<T>>& parts, int count, Op& op) {
  for (int r = 0; r < count; ++r) {
    if (!parts[r].present) continue;
    total = {total.present ? detail::convert<T>(op(total.held.value, parts[r].held.value))
                           : parts[r].held.value,
             true};
  }
  return total;
}

/// Receives the output of a scan, and stores only the last total.
template <class T>
struct keep_last {
  index n;
  T* last;

  DSTL_FN void operator()(index i, const T& total) const {
    if (i + 1 == n) assign(*last, total);
  }
};

inline namespace DSTL_PER_COMPILER {

/// Returns the total of `initial` and all elements on lower ranks, combined in order. Each rank's
/// total comes from a scan, because a reduction may reorder the operands.
template <class T, class Element, class Op>
maybe<T> total_before_rank(const mpi::vector<Element>& in, const maybe<T>& initial, Op op) {
  require_host_functions<Op>();
  const ranks& group = ranks_of(in);
  using how = adding<T, Element, twin_of<Op>>;
  using total = typename how::total;
  auto join = how::join(device_twin<Op>::of(op));
  const auto parts = group.gather([&]() -> maybe<total> {
    const index n = std::ssize(in.local());
    if (n == 0 || group.own() + 1 == group.count()) return {};
    const auto last = scratch<total>(device_executor{}, 1);
    scan(device_executor{}, n, in.local().data(), sink_of<total>(keep_last<total>{n, last.data()}),
         detail::for_kernels(join), scan_start<total>{});
    return {(*last.begin()).get(), true};
  });
  maybe<total> before;
  if (initial.present) before = {how::start(initial.held.value), true};
  before = reduce_parts(before, parts, group.own(), join);
  if (!before.present) return {};
  return {detail::convert<T>(before.held.value), true};
}

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

namespace mpi {
inline namespace DSTL_PER_COMPILER {

/// Stores `value` in each element.
template <class T>
void fill(vector<T>& v, const std::type_identity_t<T>& value) {
  detail::ranks_of(v).run([&] { dstl::fill(v.local(), value); });
}

/// Sets each element to `start` plus the element's global position.
///
/// @snippet mpi_sort.cu sort
template <class T, class Start>
  requires detail::number<Start>
void iota(vector<T>& v, Start start) {
  const auto global = detail::positions() + static_cast<detail::index>(v.offset());
  detail::ranks_of(v).run([&] {
    dstl::transform(global, global + std::ssize(v.local()), v.local(),
                    detail::offset_from<Start>{start});
  });
}

/// Applies `f` to each element of one vector, or to corresponding elements of two, and writes the
/// results to `out`. All the vectors must have the same size. `out` may be one of the inputs.
///
/// @snippet mpi_sort.cu sort
template <class T, class U, std::copy_constructible F>
void transform(const vector<T>& in, vector<U>& out, F f) {
  detail::require_alike(in, out);
  detail::ranks_of(in).run([&] { dstl::transform(in.local(), out.local(), f); });
}

template <class A, class B, class U, std::copy_constructible F>
void transform(const vector<A>& a, const vector<B>& b, vector<U>& out, F f) {
  detail::require_alike(a, b);
  detail::require_alike(a, out);
  detail::ranks_of(a).run([&] { dstl::transform(a.local(), b.local(), out.local(), f); });
}

/// Applies `f` to each element, and combines the results as `reduce` does.
template <class Element, storable T, std::copy_constructible Op, std::copy_constructible F>
T transform_reduce(const vector<Element>& in, T initial, Op op, F f) {
  detail::require_host_functions<Op, F>();
  const detail::ranks& group = detail::ranks_of(in);
  using how =
      detail::adding<T, std::decay_t<std::invoke_result_t<F&, Element>>, detail::twin_of<Op>>;
  using total = typename how::total;
  auto join = how::join(detail::device_twin<Op>::of(op));
  const auto parts = group.gather([&]() -> detail::maybe<total> {
    const auto own = in.local();
    if (group.own() == 0) return {dstl::transform_reduce(own, how::start(initial), join, f), true};
    if (own.empty()) return {};
    return {dstl::transform_reduce(own.begin() + 1, own.end(),
                                   detail::convert<total>(f(own.front().get())), join, f),
            true};
  });
  return detail::reduce_parts({}, parts, group.count(), join).held.value;
}

/// Combines `initial` and the elements of all ranks with `op`, in an unspecified order and
/// grouping.
template <class Element, storable T = Element, std::copy_constructible Op = plus<>>
T reduce(const vector<Element>& in, T initial = T(), Op op = {}) {
  return mpi::transform_reduce(in, initial, op, identity{});
}

/// Returns the number of elements, on all ranks, for which `matches` is true.
template <class T, std::copy_constructible Predicate>
std::ptrdiff_t count_if(const vector<T>& in, Predicate matches) {
  const auto parts =
      detail::ranks_of(in).gather([&] { return dstl::count_if(in.local(), matches); });
  return std::accumulate(parts.begin(), parts.end(), std::ptrdiff_t{0});
}

/// Returns the global position of the first element for which `matches` is true, or `size()` if
/// there is none.
template <class T, std::copy_constructible Predicate>
std::size_t find_if(const vector<T>& in, Predicate matches) {
  return std::ranges::min(detail::ranks_of(in).gather([&] {
    const auto found = dstl::find_if(in.local(), matches);
    return found == in.local().end()
               ? in.size()
               : in.offset() + static_cast<std::size_t>(found - in.local().begin());
  }));
}

/// Returns the smallest element and its global position. If several are equal, it returns the
/// first.
template <class T, std::copy_constructible Less = less<>>
located<T> min_element(const vector<T>& in, Less less = {}) {
  detail::require_host_functions<Less>();
  const auto parts = detail::ranks_of(in).gather([&]() -> detail::maybe<located<T>> {
    const auto own = in.local();
    auto first = own.begin();
    if constexpr (detail::floating<T>) {
      // As in a sequential loop, a NaN is the result only if it is the whole vector's first
      // element.
      if (in.offset() > 0) first = dstl::find_if_not(own, detail::is_nan{});
    }
    if (first == own.end()) return {};
    const auto least = dstl::min_element(first, own.end(), less);
    return {located<T>{*least, in.offset() + static_cast<std::size_t>(least - own.begin())}, true};
  });
  auto lesser = [&](const located<T>& a, const located<T>& b) {
    return detail::is_less(less, b.value, a.value) ? b : a;
  };
  const auto best = detail::reduce_parts({}, parts, static_cast<int>(parts.size()), lesser);
  return best.present ? best.held.value : located<T>{};
}

/// Returns the largest element and its global position. If several are equal, it returns the first.
///
/// @snippet mpi_sort.cu sort
template <class T, std::copy_constructible Less = less<>>
located<T> max_element(const vector<T>& in, Less less = {}) {
  const auto order = detail::device_twin<Less>::of(less);
  return mpi::min_element(in, detail::flipped<std::remove_const_t<decltype(order)>>{order});
}

/// Computes running totals across all ranks. Every rank except the last reads its elements twice.
template <class T, class U, std::copy_constructible Op = plus<>>
void inclusive_scan(const vector<T>& in, vector<U>& out, Op op = {}) {
  detail::require_alike(in, out);
  const auto before = detail::total_before_rank<T>(in, {}, op);
  detail::ranks_of(in).run([&] {
    if (before.present) {
      dstl::inclusive_scan(in.local(), out.local(), op, before.held.value);
    } else {
      dstl::inclusive_scan(in.local(), out.local(), op);
    }
  });
}

/// Works like `mpi::inclusive_scan`, but each output is the total of `initial` and the elements
/// before that position.
template <class Element, class U, storable T, std::copy_constructible Op = plus<>>
void exclusive_scan(const vector<Element>& in, vector<U>& out, T initial, Op op = {}) {
  detail::require_alike(in, out);
  const auto before = detail::total_before_rank<T>(in, {initial, true}, op);
  detail::ranks_of(in).run(
      [&] { dstl::exclusive_scan(in.local(), out.local(), before.held.value, op); });
}

}  // namespace DSTL_PER_COMPILER
}  // namespace mpi
}  // namespace dstl
