// Moving elements by a range of indices. Indices are checked before anything is written.
#pragma once

#include <dstl/algorithm/no_check.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/iterator/permutation_iterator.hpp>

namespace dstl {
namespace detail {

/// The elements that the indices reach. A lone iterator that must be staged is as long as they say.
DSTL_EITHER_SIDE
template <class Tag, class Operand>
DSTL_FN auto open_indexed(auto executor, index n, auto indices, Operand& elements) {
  if constexpr (wants_check<Tag>) require_indices(executor, n, indices, 0, elements.size());
  if constexpr (Operand::longest_part < largest_index) {
    if (elements.size() == largest_index)
      return elements.open(
          reduce_elements(executor, n, index{-1}, maximum<index>{}, returning<index>{}, indices) +
          1);
  }
  return elements.open(elements.size());
}

struct gather_definition
    : extension<signature<takes::input, takes::input_along, takes::output, takes::initial>> {
  DSTL_BODY static auto run(auto executor, auto& indices, auto& in, auto& out, auto tag) {
    const index n = indices.size();
    const auto from = open_indexed<decltype(tag)>(executor, n, indices.begin(), in);
    copy_forward(executor, n, permutation_iterator(from, indices.begin()), out.open(n));
    return out.close(n);
  }
};

struct scatter_definition
    : extension<
          signature<takes::input, takes::input_along, takes::in_place_along, takes::initial>> {
  DSTL_BODY static void run(auto executor, auto& in, auto& indices, auto& out, auto tag) {
    const index n = in.size();
    const auto to = open_indexed<decltype(tag)>(executor, n, indices.open(n), out);
    copy_forward(executor, n, in.begin(), permutation_iterator(to, indices.open(n)));
  }
};

template <class P>
struct lost_its_place {
  P p;
  const index* inverse;

  DSTL_FN bool operator()(index i) const { return inverse[static_cast<index>(p[i])] != i; }
};

/// Throws unless `p` holds each of 0 to `n - 1` once. Repeats are found only where there is
/// scratch.
DSTL_EITHER_SIDE
template <class Tag, class Executor, class P>
DSTL_FN void require_permutation([[maybe_unused]] Executor executor, [[maybe_unused]] index n,
                                 [[maybe_unused]] P p) {
  if constexpr (wants_check<Tag>) require_indices<std::invalid_argument>(executor, n, p, 0, n);
  if constexpr (wants_check<Tag> && allocating<Executor>) {
    const auto inverse = scratch<index>(executor, n);
    copy_apart(executor, n, positions(), permutation_iterator(inverse.data(), p));
    const index repeat = find_first(executor, n, lost_its_place<P>{p, inverse.data()}, positions());
    if (repeat < n)
      fail<std::invalid_argument>("dstl: this is not a permutation: %lld occurs twice",
                                  index_at(executor, p, repeat));
  }
}

struct invert_permutation_definition
    : extension<signature<takes::input, takes::output, takes::initial>> {
  DSTL_BODY static auto run(auto executor, auto& p, auto& out, auto tag) {
    const index n = p.size();
    const auto to = out.open(n);
    require_permutation<decltype(tag)>(executor, n, p.begin());
    if constexpr (allocating<decltype(executor)>) {
      if (may_overlap(p.begin(), to, n)) {
        copy_apart(executor, n, positions(),
                   permutation_iterator(to, scratch_copy(executor, n, p.begin()).data()));
        return out.close(n);
      }
    }
    copy_apart(executor, n, positions(), permutation_iterator(to, p.begin()));
    return out.close(n);
  }
};

/// Without scratch, the lowest position of each cycle turns it.
template <bool Forward, class I, class P>
struct turn_cycle {
  index n;
  I data;
  P p;

  DSTL_FN void operator()(index first) const {
    index at = p[first];
    for (index steps = 0; at > first && steps < n; ++steps) at = p[at];
    if (at != first) return;
    for (index next = p[first]; next != first; at = next, next = p[next])
      swap_elements(data + (Forward ? first : at), data + next);
  }
};

template <bool Forward>
struct permute_definition
    : extension<signature<takes::in_place, takes::input_along, takes::initial>> {
  DSTL_BODY static void run(auto executor, auto& range, auto& p, auto tag) {
    const index n = range.size();
    if (p.size() != n && p.size() != largest_index)
      fail<std::invalid_argument>("dstl: a permutation of %lld does not fit %lld elements",
                                  p.size(), n);
    require_permutation<decltype(tag)>(executor, n, p.open(n));
    if constexpr (!allocating<decltype(executor)>) {
      for_each_index(executor, n,
                     turn_cycle<Forward, decltype(range.begin()), decltype(p.open(n))>{
                         n, range.begin(), p.open(n)});
    } else if constexpr (Forward) {
      copy_apart(executor, n, scratch_copy(executor, n, range.begin()).data(),
                 permutation_iterator(range.begin(), p.open(n)));
    } else {
      copy_apart(executor, n,
                 scratch_copy(executor, n, permutation_iterator(range.begin(), p.open(n))).data(),
                 range.begin());
    }
  }
};

inline namespace DSTL_PER_COMPILER {

template <bool Forward>
struct permute_function : algorithm<permute_definition<Forward>> {
  using algorithm<permute_definition<Forward>>::operator();

  template <has_entries M, any_range P>
  void operator()(M& m, const P& p) const {
    permute_entries(device_executor{}, m, p, Forward);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `gather(indices, in, out[, no_check])` sets `out[i] = in[indices[i]]`.
DSTL_CONSTANT detail::algorithm<detail::gather_definition> gather{};
/// `scatter(in, indices, out[, no_check])` sets `out[indices[i]] = in[i]`. Indices should not
/// repeat.
DSTL_CONSTANT detail::algorithm<detail::scatter_definition> scatter{};
/// `invert_permutation(p, out[, no_check])` sets `out[p[i]] = i`.
DSTL_CONSTANT detail::algorithm<detail::invert_permutation_definition> invert_permutation{};
/// `permute(x, p[, no_check])` moves element `i` to `p[i]`. In a square sparse matrix, it moves
/// entry
/// `(r, c)` to `(p[r], p[c])`.
DSTL_CONSTANT detail::permute_function<true> permute{};
/// `unpermute(x, p[, no_check])` undoes `permute`: element `p[i]` moves to `i`.
DSTL_CONSTANT detail::permute_function<false> unpermute{};

}  // namespace dstl
