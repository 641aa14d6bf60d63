// The `scatter_reduce` algorithm, which combines values into the elements that indices choose.
#pragma once

#include <dstl/algorithm/gather.hpp>
#include <dstl/primitive/scatter_reduce.hpp>

namespace dstl {
namespace detail {

/// Whether converting each `Term` to a `T` first leaves the result of `Op` unchanged, apart from
/// rounding.
template <class Op, class T, class Term>
inline constexpr bool converts_harmlessly =
    !number<T> || !number<Term> || holds_every<T, Term> || floating<T> || can_regroup<Op, T, Term>;
template <class... Ops, template <class...> class Whole, class... Ts,
          template <class...> class Other, class... Terms>
  requires(sizeof...(Ops) == sizeof...(Ts) && sizeof...(Ts) == sizeof...(Terms))
inline constexpr bool
    converts_harmlessly<memberwise_function<Ops...>, Whole<Ts...>, Other<Terms...>> =
        (converts_harmlessly<Ops, Ts, Terms> && ...);

struct scatter_reduce_definition
    : extension<never_waits<overlap_safe<signature<
          takes::input, takes::input_along, takes::in_place_along, takes::sum, takes::initial>>>> {
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& indices,
                            sequence auto& out, auto op, auto tag) {
    if constexpr (std::is_same_v<typename innermost<decltype(op)>::type, no_check_t>) {
      run(executor, in, indices, out, detail::for_kernels(plus<>{}), no_check_t{});
    } else {
      static_assert(
          converts_harmlessly<decltype(op), element_of<decltype(out)>, element_of<decltype(in)>>,
          "dstl: the output's type cannot hold every input; widen it, or convert the input");
      const auto n = detail::within(executor, in.size(), indices.size());
      const auto valid = detail::checked_indices<decltype(tag)>(executor, n, indices.open(n), out);
      const auto to = open_indexed<no_check_t>(executor, n, indices.open(n), out);
      apart(executor, valid, in.begin(), indices.open(n), to, indexed_size(out),
            detail::without_rounding<element_of<decltype(out)>>(op));
    }
  }

 private:
  /// Copies the inputs first if `out` overlaps them.
  DSTL_BODY static void apart(auto executor, extent auto n, auto in, auto indices, auto out,
                              index size, auto op) {
    if constexpr (allocating<decltype(executor)>) {
      if (overlap_in(executor, in, n, out, size) != overlap::none ||
          overlap_in(executor, indices, n, out, size) != overlap::none) {
        const auto kept_in = detail::scratch_copy(executor, n, in);
        const auto kept_indices = detail::scratch_copy(executor, n, indices);
        return combine(executor, n, kept_in.data(), kept_indices.data(), out, size, op);
      }
    }
    combine(executor, n, in, indices, out, size, op);
  }

  DSTL_BODY static void combine(auto executor, extent auto n, auto in, auto indices, auto out,
                                index size, auto op) {
    detail::reduce_at_indices(executor, n, detail::read_only(in), detail::read_only(indices), out,
                              size, op);
  }
};

}  // namespace detail

/// `scatter_reduce([executor,] in, indices, out[, op][, no_check])`
///
/// Sets `out[indices[i]] = op(out[indices[i]], in[i])` for each `i`. The default `op` adds. It must
/// be associative and commutative, because the order and grouping are unspecified. Each value is
/// first converted to the element type of `out`, but 16-bit floats are totalled as `float`s. The
/// indices are checked as in `scatter`, and may repeat any number of times. A large call may need
/// two copies of both inputs as scratch memory.
///
/// @snippet doc/grouping.cu scatter_reduce
DSTL_CONSTANT detail::algorithm<detail::scatter_reduce_definition> scatter_reduce{};

}  // namespace dstl
