// The primitive behind element-wise arithmetic on sparse matrices.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/merge_entries/sparse_rows.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/merge_entries/gpu.hpp>
#endif

namespace dstl::detail {

/// Combines two `sparse_rows` into `out`, and returns the number of entries written. `entries` is
/// the total number of entries in both inputs, and `out` must have room for that many.
template <class A, class B, class Out, class Rule>
DSTL_FN index merge_entries(thread_executor /*thread*/, index rows, index /*entries*/, A a, B b,
                            Out out, Rule rule) {
  index written = 0;
  assign(out.offsets[0], 0);
  for (entry_cursor<index> at{}; rows > at.row;) {
    rule.step(
        at, a, b, [&] { assign(out.offsets[at.row], written); },
        [&](const auto& key, const auto& value) {
          assign(out.keys[written], key);
          assign(out.values[written++], value);
        });
  }
  return written;
}

}  // namespace dstl::detail
