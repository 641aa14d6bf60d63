// Moves elements between ranks. Scattering, gathering and sorting all use this one routine.
#pragma once

#include <dstl/memory/transfer.hpp>
#include <dstl/mpi/collective.hpp>

namespace dstl::detail {

/// The allocator for MPI's buffers. MPI is given GPU pointers only if the user defines
/// `DSTL_CUDA_AWARE_MPI`. Support is not detected automatically, because Open MPI 4.1's
/// `MPIX_Query_cuda_support` returns true even if the transport in use would crash on such a
/// pointer.
#if defined(DSTL_BACKEND_HOST) || defined(DSTL_CUDA_AWARE_MPI)
template <class T>
using mpi_allocator = device_allocator<T>;
#else
template <class T>
using mpi_allocator = pinned_allocator<T>;
#endif

/// The most bytes that a rank sends in one `MPI_Alltoallv`. A limit is needed because that
/// function's counts are `int`s.
inline constexpr index mpi_round_bytes = index{16} << 20U;

/// A range divided into one stretch of elements for each rank. The stretch for rank `r` is
/// `[cuts[r], cuts[r + 1])`.
template <class I>
struct stretches {
  I first;
  std::vector<index> cuts;

  [[nodiscard]] index size(int rank) const { return cuts[rank + 1] - cuts[rank]; }
};

/// Sends each rank its stretch of `send`, and fills each stretch of `receive` with the elements
/// from that stretch's rank. The data moves in rounds of bounded size, through buffers in device
/// memory if MPI is CUDA-aware, and otherwise in pinned memory.
template <class From, class To>
void redistribute(const ranks& group, const stretches<From>& send, const stretches<To>& receive,
                  index round_bytes = mpi_round_bytes) {
  using element = value_of<To>;
  const int count = group.count();
  const index slot = larger(1, round_bytes / count / size_of<element>);
  index longest = 0;
  for (int r = 0; r < count; ++r)
    longest = r == group.own() ? longest : larger(longest, larger(send.size(r), receive.size(r)));
  buffer<element, mpi_allocator<element>> rooms;
  const index room = smaller(slot, longest);
  const auto all_longest = group.gather([&] {
    rooms = buffer<element, mpi_allocator<element>>(static_cast<std::size_t>(2 * count * room));
    transfer(send.first + send.cuts[group.own()], send.size(group.own()),
             receive.first + receive.cuts[group.own()], {});
    return longest;
  });

  // A rank whose copy fails must still take part in every round, so its exception is thrown later.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& copy_for_rank) {
    try {
      const mpi_thread_level level;
      for (int r = 0; r < count && !failure; ++r) copy_for_rank(r);
      wait(default_stream());
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const auto outgoing = rooms.begin();
  const auto incoming = outgoing + count * room;
  std::vector<int> sent(count);
  std::vector<int> received(count);
  std::vector<int> places(count);
  for (index done = 0; done < std::ranges::max(all_longest); done += slot) {
    for (int r = 0; r < count; ++r) {
      const auto bytes = [&](index size) {
        return r == group.own()
                   ? 0
                   : static_cast<int>(std::clamp<index>(size - done, 0, slot) * size_of<element>);
      };
      sent[r] = bytes(send.size(r));
      received[r] = bytes(receive.size(r));
      places[r] = static_cast<int>(r * room * size_of<element>);
    }
    attempt([&](int r) {
      if (sent[r] > 0)
        transfer(send.first + (send.cuts[r] + done), sent[r] / size_of<element>,
                 outgoing + r * room, {});
    });
    group.collective(MPI_Alltoallv, detail::unwrap(outgoing), sent.data(), places.data(), MPI_BYTE,
                     detail::unwrap(incoming), received.data(), places.data(), MPI_BYTE);
    attempt([&](int r) {
      if (received[r] > 0)
        transfer(incoming + r * room, received[r] / size_of<element>,
                 receive.first + (receive.cuts[r] + done), {});
    });
  }
  group.run([&] {
    if (failure) std::rethrow_exception(failure);
    wait(default_stream());
  });
}

}  // namespace dstl::detail
