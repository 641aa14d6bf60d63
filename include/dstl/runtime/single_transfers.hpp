// Under DSTL_CHECKED, tells the user once of a host loop that moves one element at a time.
#pragma once

#include <cstdio>

#ifdef DSTL_CHECKED
#include <atomic>
#endif

namespace dstl::detail {

#ifdef DSTL_CHECKED

/// About 10 ms of transfers.
inline constexpr int long_run_of_transfers = 1000;
inline thread_local int single_transfers_in_run = 0;

/// Reading one flag again and again is no such loop.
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
inline void end_single_transfers() { single_transfers_in_run = 0; }

#else

inline void note_single_transfer(const volatile void* /*element*/) {}
inline void end_single_transfers() {}

#endif

}  // namespace dstl::detail
