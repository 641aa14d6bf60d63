// Decides where a call that builds a sparse matrix runs. Such a call allocates memory and waits, so
// it must be made from host code.
#pragma once

#include <dstl/dispatch/where.hpp>
#include <dstl/sparse/sparse_matrix.hpp>

namespace dstl::detail {

template <class M>
inline constexpr bool is_on_device = is_device_iterator_v<iterator_of<M>>;
template <sparse M>
inline constexpr bool is_on_device<M> = is_device_allocator_v<typename M::allocator_type>;

/// True if the executor asks for the CPU but a matrix is on the device, so that the call must work
/// on host copies.
template <class Where, class... Matrices>
concept works_on_copies = names_cpu<Where> && (is_on_device<Matrices> || ...);

/// Maps a matrix type to the same kind of matrix in host memory.
template <class M>
struct host_kind : std::type_identity<host_matrix<typename M::value_type>> {};
template <sparse_format Format, class T, class Index, class Allocator>
struct host_kind<sparse_matrix<Format, T, Index, Allocator>>
    : std::type_identity<sparse_matrix<Format, T, Index, std::allocator<T>>> {};
template <class M>
using on_host = typename host_kind<M>::type;

/// Waits for the stream of a `dstl::on` executor, because the call cannot be queued. Warp and block
/// executors are rejected at compile time.
template <executor Where>
void begin_sparse_call(Where where) {
  static_assert(!names_team<Where>,
                "dstl: this call on a sparse matrix allocates, which a warp or block cannot do");
  detail::unqueued(where);
}

}  // namespace dstl::detail
