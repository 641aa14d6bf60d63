// Sorts a distributed vector. Each rank sorts its own block, the ranks exchange the elements that
// belong elsewhere, and each rank sorts what it received.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/mpi/algorithm.hpp>

namespace dstl {
namespace detail {

/// An element that every rank compares its own elements with. Ties between equal elements are
/// broken by rank and then by position.
template <class T>
struct pivot {
  T value;
  index position;
  int rank;
};

/// Returns how many of this rank's sorted elements come before a pivot.
template <class T, class Less>
struct count_before_pivot {
  const T* sorted;
  index n;
  int own;
  Less less;

  DSTL_FN index operator()(const pivot<T>& p) {
    if (p.rank == own) return p.position;
    return own < p.rank ? upper_position(n, sorted, p.value, less)
                        : lower_position(n, sorted, p.value, less);
  }
};

inline namespace DSTL_PER_COMPILER {

/// Returns the positions at which to cut this rank's sorted block so that every rank receives
/// exactly its share. The ranks find each cut by a joint binary search: every rank keeps a window
/// of candidate positions, and each round takes its pivot from the middle of the widest window.
template <class T, class Less>
std::vector<index> find_cuts(const mpi::vector<T>& v, const Less& less) {
  struct widest {
    long width;
    int rank;
  };
  const ranks& group = ranks_of(v);
  const int count = group.count();
  const auto own = v.local();
  std::vector<index> low(count, 0);
  std::vector<index> high(count, std::ssize(own));
  high[0] = 0;
  const auto combine = [&](auto& all, int n, MPI_Datatype type, MPI_Op op) {
    group.collective(MPI_Allreduce, MPI_IN_PLACE, all.data(), n, type, op);
  };
  for (;;) {
    std::vector<widest> windows(count);
    for (int cut = 0; cut < count; ++cut) windows[cut] = {high[cut] - low[cut], group.own()};
    combine(windows, count, MPI_LONG_INT, MPI_MAXLOC);
    if (std::ranges::all_of(windows, [](widest window) { return window.width <= 0; })) break;

    // One rank fills in each pivot and the others leave it zero, so a bitwise OR sends it to all.
    std::vector<slot<pivot<T>>> pivots(count);
    std::memset(static_cast<void*>(pivots.data()), 0, count * sizeof(pivot<T>));
    group.run([&] {
      for (int cut = 0; cut < count; ++cut) {
        const index middle = low[cut] + windows[cut].width / 2;
        if (windows[cut].width > 0 && windows[cut].rank == group.own())
          pivots[cut] = pivot<T>{own[middle], middle, group.own()};
      }
    });
    combine(pivots, static_cast<int>(count * sizeof(pivot<T>)), MPI_BYTE, MPI_BOR);

    std::vector<index> before(count);
    group.run([&] {
      const dstl::vector<pivot<T>, pool_allocator<pivot<T>>> on_device(&pivots[0].value,
                                                                       &pivots[0].value + count);
      dstl::transform(on_device, before,
                      count_before_pivot<T, Less>{own.data(), std::ssize(own), group.own(), less});
    });
    std::vector<index> everywhere = before;
    combine(everywhere, count, MPI_INT64_T, MPI_SUM);
    for (int cut = 0; cut < count; ++cut) {
      if (windows[cut].width <= 0) continue;
      if (everywhere[cut] < static_cast<index>(v.offset_of(cut))) {
        low[cut] = larger(low[cut], before[cut] + (windows[cut].rank == group.own() ? 1 : 0));
      } else {
        high[cut] = smaller(high[cut], before[cut]);
      }
    }
  }
  low.push_back(std::ssize(own));
  return low;
}

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

namespace mpi {
inline namespace DSTL_PER_COMPILER {

/// Sorts the elements across all ranks. Each rank ends with as many elements as it started with,
/// and needs memory for at most about three times that number.
///
/// @snippet mpi_sort.cu sort
template <class T, std::copy_constructible Less = less<>>
void sort(vector<T>& v, Less less = {}) {
  const detail::ranks& group = detail::ranks_of(v);
  const auto order = detail::sort_order<T>(detail::device_twin<Less>::of(less));
  group.run([&] { dstl::sort(v.local(), order); });
  if (group.count() == 1) return;

  const std::vector<detail::index> cuts = detail::find_cuts(v, order);
  std::vector<detail::index> sizes(cuts.size());
  std::adjacent_difference(cuts.begin(), cuts.end(), sizes.begin());
  std::vector<detail::index> arrivals(cuts.size());
  group.collective(MPI_Alltoall, &sizes[1], 1, MPI_INT64_T, &arrivals[1], 1, MPI_INT64_T);
  std::partial_sum(arrivals.begin(), arrivals.end(), arrivals.begin());

  dstl::vector<T, pool_allocator<T>> received;
  group.run([&] {
    if (arrivals.back() != std::ssize(v.local()) || !std::ranges::is_sorted(cuts))
      throw std::invalid_argument("dstl: this comparison is not a strict weak order");
    received.resize(v.local().size(), no_init);
  });
  detail::redistribute(group, detail::stretches<device_ptr<T>>{v.local().begin(), cuts},
                       detail::stretches<device_ptr<T>>{received.begin(), arrivals});
  group.run([&] { dstl::sort(received, order); });
  group.run([&] { dstl::copy(received, v.local()); });
}

}  // namespace DSTL_PER_COMPILER
}  // namespace mpi
}  // namespace dstl
