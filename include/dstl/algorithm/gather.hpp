// Gathering, scattering and permuting elements by a range of indices. The indices are checked
// before anything is written.
#pragma once

#include <dstl/algorithm/no_check.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/check_indices.hpp>
#include <dstl/primitive/scatter_whole.hpp>

namespace dstl {
namespace detail {

/// Checks the indices, unless `Tag` is `no_check_t`, and returns an iterator to the elements that
/// they refer to. If `elements` is a single iterator that must be staged, the largest index decides
/// how many elements are staged.
DSTL_EITHER_SIDE
template <class Tag, class Operand>
DSTL_FN auto open_indexed(auto executor, extent auto n, auto indices, Operand& elements) {
  if constexpr (wants_check<Tag>) require_indices(executor, n, indices, 0, elements.size());
  if constexpr (Operand::longest_part < largest_index) {
    if (elements.size() == largest_index)
      return elements.open(
          reduce_elements(executor, n, index{-1}, maximum<index>{}, returning<index>{}, indices) +
          1);
  }
  return elements.open(elements.size());
}

/// Returns the size of an operand that is accessed by index, or `unknown_length` for a single
/// iterator.
DSTL_BODY index indexed_size(auto& elements) {
  return most_of(elements.size()) == largest_index ? unknown_length : most_of(elements.size());
}

/// Returns `n`, after checking the indices of `elements` unless `Tag` is `no_check`.
DSTL_EITHER_SIDE
template <class Tag>
DSTL_FN auto checked_indices([[maybe_unused]] auto executor, extent auto n,
                             [[maybe_unused]] auto indices, [[maybe_unused]] auto& elements) {
  if constexpr (wants_check<Tag>) {
    return detail::if_indices_fit(executor, n, indices, elements.size());
  } else {
    return n;
  }
}

/// Copies `n` rows of `length` elements. `overlaps` says whether `in` may overlap `out`.
DSTL_BODY void copy_rows(auto executor, index n, index length, auto in, auto out,
                         [[maybe_unused]] bool overlaps) {
  const auto from = detail::end_to_end(in, length);
  const auto to = detail::end_to_end(out, length);
  if constexpr (allocating<decltype(executor)>) {
    if (overlaps) return detail::copy_through_scratch(executor, n * length, from, to);
  }
  copy_apart(executor, n * length, from, to);
}

/// How the indices choose rows. With `scatter_whole`, an index may repeat.
enum class row_move : unsigned char { gather, scatter, scatter_whole };

/// Gathers or scatters whole rows. The indices must not overlap `out`.
DSTL_EITHER_SIDE
template <row_move How, class Executor, class In, class Out>
DSTL_FN void move_rows(Executor executor, index n, auto indices, In in, Out out,
                       [[maybe_unused]] index out_size, bool overlaps) {
  if constexpr (How == row_move::gather) {
    copy_rows(executor, n, in.length(), permutation_iterator(in, indices), out, overlaps);
  } else if constexpr (How == row_move::scatter_whole && runs_on_device<Executor>) {
    const auto rows = scratch<index>(executor, n);
    const index count = detail::one_for_each_index(executor, n, indices, out_size, rows.data());
    const auto places =
        detail::scratch_copy(executor, count, permutation_iterator(indices, rows.data()));
    copy_rows(executor, count, in.length(), permutation_iterator(in, rows.data()),
              permutation_iterator(out, places.data()), overlaps);
  } else {
    copy_rows(executor, n, in.length(), in, permutation_iterator(out, indices), overlaps);
  }
}

/// Checks the row lengths and looks for overlaps, and then calls `move_rows`.
DSTL_EITHER_SIDE
template <row_move How, class In, class Out>
DSTL_FN void move_rows_apart(auto executor, index n, auto indices, In in,
                             [[maybe_unused]] index in_size, Out out, index out_size) {
  static_assert(regular_segments<In>, "dstl: rows can come only from rows, columns or lanes");
  require_same_length(in, out);
  bool overlaps = false;
  if constexpr (allocating<decltype(executor)>) {
    const bool is_unbounded = in_size == unknown_length || out_size == unknown_length;
    overlaps = is_unbounded || overlap_in(executor, in, in_size, out, out_size) != overlap::none;
    if (is_unbounded || overlap_in(executor, indices, n, out, out_size) != overlap::none)
      return move_rows<How>(executor, n, detail::scratch_copy(executor, n, indices).data(), in, out,
                            out_size, overlaps);
  }
  move_rows<How>(executor, n, indices, in, out, out_size, overlaps);
}

/// Sets `out[i] = in[indices[i]]`, where `in` has `size` elements. `out` may overlap `in` or
/// `indices`.
DSTL_BODY void gather_elements(auto executor, extent auto n, auto indices, auto in,
                               [[maybe_unused]] index size, auto out) {
  const permutation_iterator chosen(in, indices);
  if constexpr (allocating<decltype(executor)>) {
    if (overlap_in(executor, in, size, out, n) != overlap::none ||
        overlap_in(executor, indices, n, out, n) == overlap::other)
      return detail::copy_through_scratch(executor, n, chosen, out);
  }
  copy_apart(executor, n, chosen, out);
}

struct gather_definition
    : extension<never_waits<overlap_safe<signature<
          takes::input, takes::input_along, takes::or_rows<takes::output>, takes::initial>>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& indices, sequence auto& in,
                            sequence auto& out, auto tag) {
    const auto n = detail::within(executor, indices.size(), out.size());
    if constexpr (regular_segments<decltype(out.begin())>) {
      const auto from = open_indexed<decltype(tag)>(executor, n, indices.begin(), in);
      move_rows_apart<row_move::gather>(executor, n, indices.begin(), from, indexed_size(in),
                                        out.open(n), n);
      return out.close(n);
    } else {
      const auto valid = detail::checked_indices<decltype(tag)>(executor, n, indices.begin(), in);
      const auto from = open_indexed<no_check_t>(executor, n, indices.begin(), in);
      gather_elements(executor, valid, indices.begin(), from, indexed_size(in), out.open(n));
      // Where the host knows `n`, it can return the end of the output.
      if constexpr (known_to_host<decltype(indices.size())>) {
        return out.close(n);
      } else {
        return out.close(valid);
      }
    }
  }
};

struct scatter_definition
    : extension<never_waits<
          overlap_safe<signature<takes::input, takes::input_along,
                                 takes::or_rows<takes::in_place_along>, takes::initial>>>> {
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& indices,
                            sequence auto& out, auto tag) {
    const auto n = detail::within(executor, in.size(), indices.size());
    if constexpr (regular_segments<decltype(out.begin())>) {
      const auto to = open_indexed<decltype(tag)>(executor, n, indices.open(n), out);
      constexpr auto how = wants_check<decltype(tag)> ? row_move::scatter_whole : row_move::scatter;
      move_rows_apart<how>(executor, n, indices.open(n), in.begin(), n, to, indexed_size(out));
    } else {
      const auto valid = detail::checked_indices<decltype(tag)>(executor, n, indices.open(n), out);
      const auto to = open_indexed<no_check_t>(executor, n, indices.open(n), out);
      if constexpr (wants_check<decltype(tag)> &&
                    may_mix<decltype(executor), element_of<decltype(out)>>) {
        scatter_whole(executor, valid, in.begin(), indices.open(n), to, indexed_size(out));
      } else {
        scatter_elements(executor, valid, in.begin(), indices.open(n), to, indexed_size(out));
      }
    }
  }
};

/// Tests whether another position overwrote the entry for `i` in the inverse of `p`, which means
/// that the value `p[i]` is repeated.
template <class P>
struct lost_its_place {
  P p;
  const index* inverse;

  DSTL_FN bool operator()(index i) const { return inverse[static_cast<index>(p[i])] != i; }
};

/// A reduction that tests for a permutation without scratch memory. It adds a hash of each element
/// and subtracts a hash of each position, so the total for a permutation is zero. For any other
/// range, the chance of a zero total is one in 2^64.
struct permutation_balance {
  using state = std::uint64_t;
  static constexpr reduction_hooks hooks{};
  DSTL_FN static state start() { return 0; }
  DSTL_FN static void add(state& total, index position, index element) {
    total += random_bits(0, element) - random_bits(0, position);
  }
  DSTL_FN static state merge(state a, state b) { return a + b; }
};

/// Throws unless `p` holds each of 0 to `n - 1` exactly once. If the executor can allocate scratch
/// memory, the error message names a repeated value.
DSTL_BODY void require_permutation(auto executor, index n, auto p) {
  static_assert(std::integral<value_of<decltype(p)>>, "dstl: indices must be integers");
  if (n == 0 || detail::reduce(executor, n, permutation_balance{}, p) == 0) return;
  require_indices<std::invalid_argument>(executor, n, p, 0, n);
  if constexpr (allocating<decltype(executor)>) {
    const auto inverse = scratch<index>(executor, n);
    copy_apart(executor, n, positions(), permutation_iterator(inverse.data(), p));
    const index repeat =
        find_first(executor, n, lost_its_place<decltype(p)>{p, inverse.data()}, positions());
    fail<std::invalid_argument>("dstl: this is not a permutation: %lld occurs twice",
                                index_at(executor, p, smaller(repeat, n - 1)));
  } else {
    fail<std::invalid_argument>("dstl: this is not a permutation: a position occurs twice");
  }
}

struct invert_permutation_definition
    : extension<signature<takes::input, takes::output, takes::initial>> {
  DSTL_BODY static auto run(auto executor, sequence auto& p, sequence auto& out, auto tag) {
    const index n = p.size();
    const auto to = out.open(n);
    require_holds<element_of<decltype(out)>>(larger(n - 1, 0));
    if constexpr (wants_check<decltype(tag)>) require_permutation(executor, n, p.begin());
    scatter_elements(executor, n, positions(), p.begin(), to, n);
    return out.close(n);
  }
};

/// Permutes in place, without scratch memory. Each cycle of `p` is rotated by the thread that has
/// the lowest position in that cycle.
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
  DSTL_BODY static void run(auto executor, sequence auto& range, sequence auto& p, auto tag) {
    const index n = range.size();
    if (p.size() != n && p.size() != largest_index)
      fail<std::invalid_argument>("dstl: a permutation of %lld does not fit %lld elements",
                                  p.size(), n);
    if constexpr (wants_check<decltype(tag)>) require_permutation(executor, n, p.open(n));
    if constexpr (!allocating<decltype(executor)>) {
      detail::for_each_index(executor, n,
                             turn_cycle<Forward, decltype(range.begin()), decltype(p.open(n))>{
                                 n, range.begin(), p.open(n)});
    } else if constexpr (Forward) {
      scatter_elements(executor, n, range.begin(), p.open(n), range.begin(), n);
    } else {
      detail::copy_through_scratch(executor, n, permutation_iterator(range.begin(), p.open(n)),
                                   range.begin());
    }
  }
};

inline namespace DSTL_PER_COMPILER {

/// The type of `permute` and `unpermute`, which adds overloads for sparse matrices.
template <bool Forward>
struct permute_function : algorithm<permute_definition<Forward>> {
  using algorithm<permute_definition<Forward>>::operator();

  template <has_entries M, any_range P>
  DSTL_FN void operator()(M& m, const P& p) const {
    (*this)(automatic_t{}, m, p);
  }
  DSTL_EITHER_SIDE
  template <executor Where, has_entries M, any_range P>
  DSTL_FN void operator()(Where where, M& m, const P& p) const {
    require_host_code();
    permute_entries(where, device_executor{}, m, p, Forward);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `gather([executor,] indices, in, out[, no_check]) -> output iterator`
///
/// Sets `out[i] = in[indices[i]]`. If `in` and `out` are `rows()`, `columns()` or `lanes(axis)`,
/// whole rows, columns or lanes are copied. The call first checks the indices, and throws
/// `std::out_of_range` if one is invalid. The copy then takes one pass.
///
/// @snippet doc/algorithms.cu gather
DSTL_CONSTANT detail::algorithm<detail::gather_definition> gather{};

/// `scatter([executor,] in, indices, out[, no_check])`
///
/// Sets `out[indices[i]] = in[i]`. Like `gather`, the call checks that the indices are in range,
/// and can copy whole rows. If an index repeats, one of its elements or rows is stored. With
/// `no_check` or inside a kernel, the result for a struct or a row may be a mixture of them.
///
/// If `out` is far larger than the L2 cache and the indices are scattered, the call first sorts the
/// elements roughly by index, in scratch memory.
///
/// @snippet doc/algorithms.cu gather
DSTL_CONSTANT detail::algorithm<detail::scatter_definition> scatter{};

/// `invert_permutation([executor,] p, out[, no_check]) -> output iterator`
///
/// Sets `out[p[i]] = i`. The call first checks, in one pass, that `p` is a permutation. The rest
/// costs as much as a `scatter`.
///
/// @snippet doc/algorithms.cu permute
DSTL_CONSTANT detail::algorithm<detail::invert_permutation_definition> invert_permutation{};

/// `permute([executor,] x, p[, no_check])`
///
/// Moves element `i` of `x` to position `p[i]`. If `x` is a square sparse matrix, entry `(r, c)`
/// moves to `(p[r], p[c])`. The call checks that `p` is a permutation, and then makes two passes,
/// through a temporary copy of `x`.
///
/// @snippet doc/algorithms.cu permute
DSTL_CONSTANT detail::permute_function<true> permute{};

/// `unpermute([executor,] x, p[, no_check])`
///
/// Undoes `permute`: moves element `p[i]` of `x` to position `i`. The cost is the same as for
/// `permute`.
///
/// @snippet doc/algorithms.cu permute
DSTL_CONSTANT detail::permute_function<false> unpermute{};

}  // namespace dstl
