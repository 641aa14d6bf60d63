// `unique_inverse`: finds the distinct values of a range, and numbers each element by its value.
#pragma once

#include <dstl/container/resized_output.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/scatter.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl {
namespace detail {

/// Replaces each NaN in a number or in its members with the same positive NaN.
template <std::size_t Member = 0, class T>
DSTL_FN void unify_nans([[maybe_unused]] T& value) {
  if constexpr (floating<T>) {
    if (!equal_to<>{}(value, value)) value = detail::convert<T>(same_bits<float>(0x7fc00000U));
  } else if constexpr (has_floats<T> && requires { value[0]; }) {
    for (std::size_t i = 0; i != ordered_members<T>::count; ++i) detail::unify_nans(value[i]);
  } else if constexpr (has_floats<T> && Member < ordered_members<T>::count) {
    detail::unify_nans(element_at<Member>{}(value));
    detail::unify_nans<Member + 1>(value);
  }
}

template <class T>
struct with_one_nan : library_function {
  DSTL_FN T operator()(T value) const {
    detail::unify_nans(value);
    return value;
  }
};

/// Whether a `To` keeps different `From`s apart.
template <class To, class From>
concept keeps_apart = !number<To> || !number<From> || holds_every<To, From>;

/// Returns 1 for each position at which a sorted range has a new value, and otherwise 0.
template <class T, class Less>
struct starts_value {
  const T* sorted;
  mutable Less less;

  DSTL_FN index operator()(index i) const {
    return i == 0 || less(sorted[i - 1], sorted[i]) ? 1 : 0;
  }
};

struct one_less : library_function {
  DSTL_FN index operator()(index count) const { return count - 1; }
};

template <class T, class Out, extent N>
struct store_distinct {
  const T* sorted;
  const index* counts;
  Out out;
  N room;

  DSTL_FN void operator()(index i) const {
    if ((i == 0 || counts[i] != counts[i - 1]) && counts[i] <= detail::settled(room))
      assign(out[counts[i] - 1], sorted[i]);
  }
};

/// `deliver(executor, total, write)` hands the distinct values to `write_resized`.
struct unique_inverse_definition
    : extension<never_waits<
          overlap_safe<signature<takes::input, takes::output, takes::value, takes::ordering>>>> {
  static void run(auto executor, sequence auto& in, sequence auto& ids, const auto& deliver,
                  auto less) {
    using element = element_of<decltype(in)>;
    const auto n = detail::within(executor, in.size(), ids.size());
    const auto order = sort_order<element>(less);
    using order_type = std::remove_const_t<decltype(order)>;
    const auto sorted = scratch<element>(executor, n);
    detail::map(executor, n, sorted.data(), with_one_nan<element>{}, in.begin());
    const auto origins = detail::scratch_copy(executor, n, positions());
    detail::sort_as<true>(executor, n, zip_iterator(sorted.data(), origins.data()),
                          by_key<order_type>{order});
    const auto counts = scratch<index>(executor, n);
    detail::scan(executor, n, tabulated(starts_value<element, order_type>{sorted.data(), order}),
                 counts.data(), plus<>{}, scan_start<index>{});

    const auto total = detail::last_total(executor, n, counts.data(), most_of(n));
    const auto valid = detail::if_holds_positions<element_of<decltype(ids)>>(
        executor, detail::length_for(executor, n), total);
    deliver(executor, total, [&]<class N, class Out>(N room, Out out) {
      detail::for_each_index(
          executor, valid,
          store_distinct<element, Out, N>{sorted.data(), counts.data(), out, room});
    });
    detail::scatter_elements(executor, valid, detail::transformed(counts.data(), one_less{}),
                             detail::read_only(origins.data()), ids.open(n), most_of(n));
    ids.close(n);
  }
};

inline namespace DSTL_PER_COMPILER {

struct unique_inverse_function {
  template <launching_executor Where, any_range In, resized_output Uniques, any_range Ids>
  void operator()(const Where& where, In&& in, Uniques& uniques, Ids&& ids) const {
    static_assert(keeps_apart<typename Uniques::value_type, value_of<iterator_of<In>>>,
                  "dstl: the type of `uniques` cannot hold every input; widen it");
    if (detail::overlap_of(detail::unwrap(uniques.begin()), static_cast<index>(uniques.capacity()),
                           detail::unwrap(begin_of(ids)), 1) != overlap::none)
      throw std::invalid_argument("dstl: the two outputs of unique_inverse must not overlap");
    auto deliver = [&](auto executor, auto total, const auto& write) {
      detail::write_resized(where, executor, total, write, uniques);
    };
    algorithm<unique_inverse_definition>{}(where, in, ids,
                                           host_callback<decltype(deliver)>{deliver});
  }
  template <any_range In, resized_output Uniques, any_range Ids>
  void operator()(In&& in, Uniques& uniques, Ids&& ids) const {
    (*this)(automatic_t{}, in, uniques, ids);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `unique_inverse([executor,] in, uniques, ids)`
///
/// Sets `uniques` to the distinct values of `in` in ascending order, and `ids[i]` to the position
/// of `in[i]` among them. `uniques` is a vector, which is resized, or a bounded vector. `ids` needs
/// room for an element for each input. All NaNs count as one value, which comes last.
///
/// Only host code can make the call. It costs a `sort_by_key` and a `scatter`.
///
/// @snippet doc/grouping.cu unique_inverse
inline constexpr detail::unique_inverse_function unique_inverse{};

}  // namespace dstl
