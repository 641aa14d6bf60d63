// Thrust's algorithms that select, remove or partition elements.
#pragma once

#include <dstl/algorithm/by_key.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/thrust/stencil.hpp>

namespace dstl::detail::ported {

/// Partitions a range by a mask that stays where it is. dstl has no such public algorithm.
template <bool IsStable>
struct partition_where_definition
    : extension<overlap_safe<signature<takes::in_place, takes::input_along>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& range, sequence auto& mask) {
    const index n = range.size();
    const auto elements = range.begin();
    const auto is_chosen = mask.open(n);
    index chosen = 0;
    if constexpr (allocating<decltype(executor)>) {
      const auto copy = detail::scratch_copy(executor, n, elements);
      const auto flags = detail::scratch_copy(executor, n, is_chosen);
      const dstl::zip_iterator both(copy.data(), flags.data());
      const dstl::transform_output_iterator out(elements, element_at<0>{});
      chosen = detail::compact_within(executor, n, both, out, keep_if<second_is_true>{}, n);
      detail::compact_within(executor, n, both, out + chosen, keep_if<negated<second_is_true>>{},
                             n - chosen);
    } else {
      // A kernel has no scratch memory. Elements after `i` have not moved, so the mask fits them.
      for (index i = 0; i < n; ++i) {
        if (!is_chosen[i]) continue;
        for (index to = IsStable ? i - 1 : chosen, from = i; from > chosen; from = to--)
          detail::swap_elements(elements + to, elements + from);
        ++chosen;
      }
    }
    return range.at(chosen);
  }
};

inline namespace DSTL_PER_COMPILER {

struct copy_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto predicate) {
    return dstl::copy_if(where, first, last, out, predicate);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, iterator auto out, auto predicate) {
    return dstl::copy_where(where, first, last, ported::mask_of(stencil, predicate), out);
  }
};

struct remove_copy_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            const auto& value) {
    return dstl::remove_copy(where, first, last, out, ported::plain(value));
  }
};

struct remove_copy_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto predicate) {
    return dstl::remove_copy_if(where, first, last, out, predicate);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, iterator auto out, auto predicate) {
    return dstl::copy_where(where, first, last, ported::opposite_mask_of(stencil, predicate), out);
  }
};

struct remove_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto predicate) {
    return dstl::remove_if(where, first, last, predicate);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, auto predicate) {
    return remove_copy_if_call::run(where, first, last, stencil, first, predicate);
  }
};

/// `std::unique_copy` may read its output. So it is used only if the output keeps the elements.
struct unique_copy_call {
  DSTL_EITHER_SIDE
  template <iterator In, iterator Out>
  DSTL_FN static auto run(auto where, In first, In last, Out out, auto... equal) {
    if constexpr (!in_host_memory<In> || !multi_pass<Out> ||
                  std::is_same_v<std::iter_reference_t<Out>, value_of<In>&>) {
      return dstl::unique_copy(where, first, last, out, equal...);
    } else {
      return algorithm<extension<unique_copy_definition>>{}(where, first, last, out, equal...);
    }
  }
};

struct unique_count_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto... equal) {
    return unique_copy_call::run(where, first, last, discard_iterator(), equal...) -
           discard_iterator();
  }
};

struct partition_copy_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto chosen, iterator auto others, auto predicate) {
    return dstl::partition_copy(where, first, last, chosen, others, predicate);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, iterator auto chosen, iterator auto others,
                            auto predicate) {
    return dstl::make_pair(
        copy_if_call::run(where, first, last, stencil, chosen, predicate),
        remove_copy_if_call::run(where, first, last, stencil, others, predicate));
  }
};

template <class Algorithm, bool IsStable>
struct partition_with {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto predicate) {
    return Algorithm{}(where, first, last, predicate);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, auto predicate) {
    return algorithm<partition_where_definition<IsStable>>{}(where, first, last,
                                                             ported::mask_of(stencil, predicate));
  }
};

using partition_call = partition_with<decltype(dstl::partition), false>;
using stable_partition_call = partition_with<decltype(dstl::stable_partition), true>;

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::copy_if_call> copy_if{};
DSTL_CONSTANT detail::ported::as_dstl_with_value<decltype(dstl::remove)> remove{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::remove_if_call> remove_if{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::remove_copy_call> remove_copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::remove_copy_if_call>
    remove_copy_if{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::unique)> unique{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::unique_copy_call> unique_copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::unique_count_call> unique_count{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::unique_by_key)> unique_by_key{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::unique_by_key_copy)> unique_by_key_copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::partition_call> partition{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::stable_partition_call>
    stable_partition{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::partition_copy_call>
    partition_copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::partition_copy_call>
    stable_partition_copy{};

}  // namespace dstl::thrust
