// Algorithms that act only at the positions where a mask is true. The mask can be any range whose
// elements convert to `bool`.
#pragma once

#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/iterator/transform_output_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>

namespace dstl {
namespace detail {

using second_is_true = returning<bool, element_at<1>>;

struct copy_where_definition
    : extension<selecting<
          signature<takes::input, takes::input_along, takes::in_step<takes::shorter_output>>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& mask,
                            sequence auto& out) {
    const auto n = detail::within(executor, in.size(), mask.size());
    const zip_iterator both(in.begin(), mask.open(n));
    const index room = room_for_kept(executor, n, mask.open(n), keep_if<returning<bool>>{}, out);
    const transform_output_iterator to(out.open(room), element_at<0>{});
    return out.close(compact_within(executor, n, both, to, keep_if<second_is_true>{}, room));
  }
};

template <class In, class Mask, class Out, class F>
struct assign_if_chosen {
  In in;
  Mask mask;
  Out out;
  F function;

  DSTL_FN void operator()(index i) {
    if (static_cast<bool>(mask[i])) assign(out[i], function(in[i]));
  }
};

/// Sets `out[i] = f(in[i])` where the mask is true. Where the mask is false, neither `in[i]` nor
/// `out[i]` is accessed.
DSTL_EITHER_SIDE
template <class In, class Mask, class Out, class F = identity>
DSTL_FN void assign_where(auto executor, extent auto n, In in, Mask mask, Out out, F f = {}) {
  detail::for_each_index(executor, n, assign_if_chosen<In, Mask, Out, F>{in, mask, out, f});
}

struct transform_where_definition
    : extension<never_waits<signature<takes::input, takes::input_along,
                                      takes::in_step<takes::in_place_along>, takes::unary>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& mask,
                            sequence auto& out, auto f) {
    const auto n = detail::within(executor, in.size(), mask.size(), out.size());
    assign_where(executor, n, in.begin(), mask.open(n), out.open(n), f);
    return out.at(n);
  }
};

/// Tests whether an index is both selected by the mask and out of range.
struct is_chosen_outside : library_function {
  is_outside outside;

  template <class Index, class Truth>
  DSTL_FN bool operator()(const Index& position, const Truth& is_chosen) const {
    return static_cast<bool>(is_chosen) && outside(position);
  }
};

/// Returns an index if the mask selects it, and otherwise -1.
struct index_if_chosen : library_function {
  template <class Index, class Truth>
  DSTL_FN index operator()(const Index& position, const Truth& is_chosen) const {
    return static_cast<bool>(is_chosen) ? saturated(position) : -1;
  }
};

/// Like `open_indexed`, but considers only the indices where the mask is true. The other indices
/// may have any value.
DSTL_EITHER_SIDE
template <class Tag>
DSTL_FN auto open_chosen(auto executor, index n, auto indices, auto mask, auto& elements) {
  if constexpr (wants_check<Tag>) {
    const index bad =
        find_first(executor, n, is_chosen_outside{{}, {0, elements.size()}}, indices, mask);
    if (bad < n) require_indices(executor, 1, indices + bad, 0, elements.size());
  }
  return open_indexed<no_check_t>(
      executor, n, detail::combined<index>(indices, mask, index_if_chosen{}), elements);
}

struct gather_where_definition
    : extension<overlap_safe<signature<takes::input, takes::input_along, takes::input_along,
                                       takes::in_place_along, takes::initial>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& indices, sequence auto& mask,
                            sequence auto& in, sequence auto& out, auto tag) {
    const index n = indices.size();
    const auto is_chosen = mask.open(n);
    const auto to = out.open(n);
    const auto from = open_chosen<decltype(tag)>(executor, n, indices.begin(), is_chosen, in);
    const permutation_iterator chosen(from, indices.begin());
    if constexpr (allocating<decltype(executor)>) {
      if (overlap_in(executor, from, indexed_size(in), to, n) != overlap::none ||
          overlap_in(executor, zip_iterator(indices.begin(), is_chosen), n, to, n) ==
              overlap::other) {
        const auto copy = scratch<element_of<decltype(in)>>(executor, n);
        assign_where(executor, n, chosen, is_chosen, copy.data());
        assign_where(executor, n, copy.data(), detail::scratch_copy(executor, n, is_chosen).data(),
                     to);
        return out.at(n);
      }
    }
    assign_where(executor, n, chosen, is_chosen, to);
    return out.at(n);
  }
};

struct scatter_where_definition
    : extension<overlap_safe<signature<takes::input, takes::input_along, takes::input_along,
                                       takes::in_place_along, takes::initial>>> {
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& indices,
                            sequence auto& mask, sequence auto& out, auto tag) {
    const index n = in.size();
    const auto places = indices.open(n);
    const auto is_chosen = mask.open(n);
    const auto to = open_chosen<decltype(tag)>(executor, n, places, is_chosen, out);
    if constexpr (wants_check<decltype(tag)> &&
                  may_mix<decltype(executor), element_of<decltype(out)>>) {
      scatter_claimed(executor, n, in.begin(),
                      detail::combined<index>(places, is_chosen, index_if_chosen{}), to,
                      indexed_size(out));
    } else {
      if constexpr (allocating<decltype(executor)>) {
        if (overlap_in(executor, zip_iterator(in.begin(), places, is_chosen), n, to,
                       indexed_size(out)) != overlap::none) {
          return assign_where(
              executor, n, detail::scratch_copy(executor, n, in.begin()).data(),
              detail::scratch_copy(executor, n, is_chosen).data(),
              permutation_iterator(to, detail::scratch_copy(executor, n, places).data()));
        }
      }
      assign_where(executor, n, in.begin(), is_chosen, permutation_iterator(to, places));
    }
  }
};

}  // namespace detail

/// `copy_where([executor,] in, mask, out) -> output iterator`
///
/// Copies the elements whose mask is true to consecutive positions of `out`, keeping their order.
/// The call makes one pass. If `out` is shorter than `in`, an extra pass over the mask first counts
/// the results.
///
/// @snippet doc/algorithms.cu masks
DSTL_CONSTANT detail::algorithm<detail::copy_where_definition> copy_where{};

/// `transform_where([executor,] in, mask, out, f) -> output iterator`
///
/// Sets `out[i] = f(in[i])` where the mask is true. Where the mask is false, `f` is not called and
/// `out[i]` keeps its value. Returns the output iterator advanced by the full length of `in`. The
/// call makes one pass.
///
/// @snippet doc/algorithms.cu masks
DSTL_CONSTANT detail::algorithm<detail::transform_where_definition> transform_where{};

/// `gather_where([executor,] indices, mask, in, out[, no_check]) -> output iterator`
///
/// Sets `out[i] = in[indices[i]]` where the mask is true. Only the indices at those positions have
/// to be in range. The call checks them, and then copies in one pass.
///
/// @snippet doc/algorithms.cu masks
DSTL_CONSTANT detail::algorithm<detail::gather_where_definition> gather_where{};

/// `scatter_where([executor,] in, indices, mask, out[, no_check])`
///
/// Sets `out[indices[i]] = in[i]` where the mask is true. Only the indices at those positions have
/// to be in range. The call checks them, and then copies as `scatter` does.
///
/// @snippet doc/algorithms.cu masks
DSTL_CONSTANT detail::algorithm<detail::scatter_where_definition> scatter_where{};

}  // namespace dstl
