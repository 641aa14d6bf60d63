// Under DSTL_CHECKED, prints one notice if a host loop transfers device elements one at a time.
#pragma once

#include <cstdio>

#ifdef DSTL_CHECKED
#include <atomic>
#endif

namespace dstl::detail {

#ifdef DSTL_CHECKED

/// The number of single transfers that triggers the notice. They take about 10 ms in total.
inline constexpr int long_run_of_transfers = 1000;
inline thread_local int single_transfers_in_run = 0;

/// Counts the transfer of one element. Repeated accesses to the same element, such as polling a
/// flag, count only once.
inline void note_single_transfer(const volatile void* element) {
  static thread_local const volatile void* previous = nullptr;
  static std::atomic<bool> has_told = false;
  if (element == previous || has_told) return;
  previous = element;
  if (++single_transfers_in_run < long_run_of_transfers || has_told.exchange(true)) return;
  std::fprintf(stderr,
               "dstl: notice: the host has read or written %d device elements one at a time, at "
               "about 10 us each on a GPU. Loop over dstl::host_access(x), append through "
               "dstl::back_inserter(v), or call a dstl algorithm or view in place of std's.\n",
               long_run_of_transfers);
}
/// Restarts the count of consecutive single transfers.
inline void end_single_transfers() { single_transfers_in_run = 0; }

#else

inline void note_single_transfer(const volatile void* /*element*/) {}
inline void end_single_transfers() {}

#endif

}  // namespace dstl::detail
