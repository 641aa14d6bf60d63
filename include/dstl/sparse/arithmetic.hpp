// Element-wise arithmetic on dense and sparse matrices. By default it runs where the matrices are
// stored, on the host or on the device.
#pragma once

#include <dstl/primitive/merge_entries.hpp>
#include <dstl/sparse/placement.hpp>

namespace dstl {
namespace detail {

/// A sparse matrix, or a dense container, slice or view.
template <class M>
concept any_matrix = shaped<M> || sparse<M>;

/// A value that can be added to an `Element`.
template <class Scalar, class Element>
concept scalar_for = std::convertible_to<Scalar, Element> || meet_in_float<Scalar, Element>;

/// The allocator for temporaries in the same memory as `M`.
template <class M, class T = typename M::value_type>
using temporary_allocator =
    std::conditional_t<is_on_device<M>, pool_allocator<T>, std::allocator<T>>;

/// The row offsets `{0, entries}`. They let a COO matrix be merged as one long row whose keys are
/// (row, column) pairs.
struct single_row {
  index entries;

  DSTL_FN index operator[](index r) const { return r * entries; }
};

/// Presents a matrix's arrays as the `sparse_rows` that `merge_entries` takes.
template <sparse_format Format, class Arrays>
auto rows_of(Arrays& entries) {
  using values = decltype(entries.values.data());
  if constexpr (Format == sparse_format::csr) {
    using indices = decltype(entries.rows.data());
    return sparse_rows<indices, indices, values>{entries.rows.data(), entries.columns.data(),
                                                 entries.values.data()};
  } else {
    using offsets = std::conditional_t<std::is_const_v<Arrays>, single_row, discard_iterator>;
    zip_iterator keys(entries.rows.data(), entries.columns.data());
    return sparse_rows<offsets, decltype(keys), values>{offsets(entries.size()), keys,
                                                        entries.values.data()};
  }
}

template <class Scalar>
struct add_scalar {
  Scalar scalar;

  template <class T>
  DSTL_FN auto operator()(const T& element, const T& /*same*/) const {
    return plus<>{}(element, scalar);
  }
};

inline namespace DSTL_PER_COMPILER {

/// Returns true if writing `out` in an arbitrary order could overwrite elements of `in` that have
/// not been read yet.
template <class In, class Out>
bool is_entangled(const In& in, const Out& out, bool keeps_shape) {
  const bool coincide = keeps_shape && static_cast<const void*>(in.data()) == out.data() &&
                        in.strides() == out.strides();
  return !coincide && overlap_of(detail::unwrap(in.begin()), std::ssize(in),
                                 detail::unwrap(out.begin()), std::ssize(out)) != overlap::none;
}

/// Resizes a container to `extents`. A slice cannot be resized, so it must already have that shape.
template <class C, std::size_t Rank>
void take_shape(C& c, const per_axis<Rank>& extents) {
  if constexpr (requires { c.clear(); } && !requires { c.capacity(); }) {  // A tensor.
    [&]<std::size_t... Axes>(std::index_sequence<Axes...>) {
      c.reshape(static_cast<std::size_t>(extents[Axes])..., no_init);
    }(std::make_index_sequence<Rank>{});
  } else if constexpr (requires { c.resize(0, no_init); }) {
    c.resize(static_cast<std::size_t>(extents[0]), no_init);
  } else {
    require_same_shape(extents, c.extents());
  }
}

/// Computes `c = op(a, b)` for dense matrices, through a temporary if `c` overlaps an input
/// unsafely.
template <class Where, class A, class B, class C, class Op>
void combine_dense(Where where, const A& a, const B& b, C& c, const Op& op) {
  const bool keeps_shape = c.extents() == a.extents();
  if (is_entangled(a, c, keeps_shape) || is_entangled(b, c, keeps_shape)) {
    const auto now = detail::unqueued(where);
    vector<typename C::value_type, temporary_allocator<C>> result(a.size(), no_init);
    const auto extents = a.extents();
    dstl::transform(now, a, b, result, op);
    take_shape(c, extents);
    dstl::copy(result, c);
  } else {
    if (!keeps_shape) detail::unqueued(where);
    take_shape(c, a.extents());
    dstl::transform(where, a, b, c, op);
  }
}

/// Computes `c = op(a, b)` for sparse matrices, which must all have the same format and index type.
template <class A, class B, class C, class Op>
void combine_sparse(const A& a, const B& b, C& c, const Op& op, bool keeps_zeros) {
  using value = typename C::value_type;
  using index_type = typename C::index_type;
  constexpr bool is_csr = C::format == sparse_format::csr;
  const std::size_t most = a.number_entries() + b.number_entries();
  const auto row_length = [&](std::size_t entries) {
    return is_csr ? a.number_rows() + 1 : entries;
  };
  const auto resize = [&](auto& entries, std::size_t n) {
    entries.rows.resize(row_length(n), no_init);
    entries.columns.resize(n, no_init);
    entries.values.resize(n, no_init);
  };
  const auto has_room = [&](const auto& entries, std::size_t n) {
    return entries.rows.capacity() >= row_length(n) &&
           std::min(entries.columns.capacity(), entries.values.capacity()) >= n;
  };
  const auto merge_into = [&](auto& entries) {
    resize(entries, most);
    const index n = detail::merge_entries(
        executor_for<typename C::allocator_type, device_executor>(), is_csr ? a.extents()[0] : 1,
        static_cast<index>(most), rows_of<C::format>(sparse_access::entries(a)),
        rows_of<C::format>(sparse_access::entries(b)), rows_of<C::format>(entries),
        entry_rule<value, Op>{op, keeps_zeros});
    require_fits<index_type>(static_cast<std::size_t>(n));
    resize(entries, static_cast<std::size_t>(n));
  };

  auto& result = sparse_access::entries(c);
  const void* target = &c;
  const bool may_overflow = most > static_cast<std::size_t>(std::numeric_limits<index_type>::max());
  if (a.number_rows() == 0) {
    c = C(0, a.number_columns());
  } else if (target != &a && target != &b && has_room(result, most) && !may_overflow) {
    // On failure, restoring the sizes restores `c`: resizing within its capacity keeps an array's
    // elements, and the merge allocates before it writes anything.
    const std::size_t rows = result.rows.size();
    const std::size_t entries = result.values.size();
    try {
      merge_into(result);
    } catch (...) {
      result.rows.resize(rows, no_init);
      result.columns.resize(entries, no_init);
      result.values.resize(entries, no_init);
      throw;
    }
  } else {
    entry_arrays<value, index_type, temporary_allocator<C>> merged;
    merge_into(merged);
    if (!has_room(result, merged.values.size())) {
      // Reserve room for the worst case, so that the next such call can write in place.
      typename C::arrays roomy;
      resize(roomy, most);
      result = std::move(roomy);
    }
    result.rows.assign_range(merged.rows);
    result.columns.assign_range(merged.columns);
    result.values.assign_range(merged.values);
  }
  sparse_access::extents(c) = a.extents();
}

/// Returns a reference to `m` if it has this format and index type, and otherwise a converted copy.
template <sparse_format Format, class Index, class M>
decltype(auto) in_format(const M& m) {
  if constexpr (M::format == Format && std::is_same_v<typename M::index_type, Index>) {
    return (m);
  } else {
    return sparse_matrix<Format, typename M::value_type, Index, temporary_allocator<M>>(m);
  }
}

template <class M>
decltype(auto) as_dense(const M& m) {
  if constexpr (sparse<M>) {
    matrix<typename M::value_type, temporary_allocator<M>> filled = m;
    return filled;
  } else {
    return (m);
  }
}

/// Computes `c = op(a, b)` when at least one of the three matrices is sparse.
template <class Where, class A, class B, class C, class Op, class... Tag>
void combine_mixed(Where where, const A& a, const B& b, C& c, const Op& op, Tag... tag) {
  begin_sparse_call(where);
  if constexpr (works_on_copies<Where, C>) {
    on_host<C> result;
    combine_mixed(automatic_t{}, on_host<A>(a), on_host<B>(b), result, op, tag...);
    if constexpr (sparse<C>) {
      c = C(result);
    } else {
      take_shape(c, result.extents());
      dstl::copy(result, c);
    }
  } else if constexpr (sparse<A> && sparse<B> && sparse<C>) {
    using index_type = typename C::index_type;
    combine_sparse(in_format<C::format, index_type>(a), in_format<C::format, index_type>(b), c, op,
                   sizeof...(Tag) > 0);
  } else if constexpr (sparse<A> && sparse<B>) {
    coo_matrix<typename C::value_type, index, temporary_allocator<C>> result;
    combine_mixed(automatic_t{}, a, b, result, op);
    const auto filled = as_dense(result);
    take_shape(c, filled.extents());
    dstl::copy(filled, c);
  } else if constexpr (sparse<C>) {
    matrix<typename C::value_type, temporary_allocator<C>> result;
    combine_dense(automatic_t{}, as_dense(a), as_dense(b), result, op);
    c = C(result, tag...);
  } else {
    combine_dense(automatic_t{}, as_dense(a), as_dense(b), c, op);
  }
}

/// True if the call is on dense matrices inside a kernel. On the host back end only a call with a
/// team executor counts, because other calls on views run as host code, where the views may overlap
/// in any way.
template <class Where, class... Matrices>
concept combines_in_kernel =
    (!sparse<Matrices> && ...) &&
    (is_host_backend ? names_team<Where> : is_kernel_call<Where, Matrices...>);

DSTL_EITHER_SIDE
template <class Where, class A, class B, class C, class Op, class... Tag>
DSTL_FN void combine(Where where, const A& a, const B& b, C& c, const Op& op,
                     [[maybe_unused]] Tag... tag) {
  require_same_shape(a.extents(), b.extents());
  if constexpr (combines_in_kernel<Where, const A, const B, C>) {
    require_same_shape(a.extents(), c.extents());
    dstl::transform(where, a, b, c, op);
  } else {
    constexpr bool together =
        is_on_device<A> == is_on_device<C> && is_on_device<B> == is_on_device<C>;
    static_assert(
        together,
        "dstl: these matrices are in different memories; convert one by construction, as in "
        "dstl::csr_matrix<T>(host_csr) or dstl::host_matrix<T>(m)");
    require_host_code();
    if constexpr (together && (sparse<A> || sparse<B> || sparse<C>)) {
      combine_mixed(where, a, b, c, op, tag...);
    } else if constexpr (together) {
      combine_dense(where, a, b, c, op);
    }
  }
}

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

inline namespace DSTL_PER_COMPILER {

/// Computes `c = op(a, b)` at each position. The matrices can be any mix of dense, COO and CSR, but
/// must all be in the same memory.
///
/// A missing entry is passed to `op` as zero. If both inputs are sparse and neither has an entry at
/// a position, the result has none there either. `c` may be one of the inputs. If `c` is a
/// container, it is resized to the inputs' shape. A slice or view must already have that shape.
///
/// A kernel can call this function on views. With `dstl::on`, the call returns without waiting only
/// if all three matrices are dense, `c` already has the right shape, and `c` either is an input or
/// overlaps neither input.
///
/// @snippet doc/types.cu arithmetic
DSTL_EITHER_SIDE
template <executor Where, detail::any_matrix A, detail::any_matrix B, detail::any_matrix C,
          class Op, std::same_as<keep_zeros_t>... Tag>
DSTL_FN void transform_elementwise(Where where, A&& a, B&& b, C&& c, const Op& op, Tag... tag) {
  detail::combine(where, a, b, c, detail::device_twin<Op>::of(op), tag...);
}
template <detail::any_matrix A, detail::any_matrix B, detail::any_matrix C, class Op,
          std::same_as<keep_zeros_t>... Tag>
DSTL_FN void transform_elementwise(const A& a, const B& b, C&& c, const Op& op, Tag... tag) {
  dstl::transform_elementwise(automatic_t{}, a, b, c, op, tag...);
}

/// Computes `c = a + b`, under the rules of `transform_elementwise`.
///
/// @snippet doc/types.cu arithmetic
template <executor Where, detail::any_matrix A, detail::any_matrix B, detail::any_matrix C,
          std::same_as<keep_zeros_t>... Tag>
DSTL_FN void add(Where where, A&& a, B&& b, C&& c, Tag... tag) {
  dstl::transform_elementwise(where, std::forward<A>(a), std::forward<B>(b), c, plus<>{}, tag...);
}
template <detail::any_matrix A, detail::any_matrix B, detail::any_matrix C,
          std::same_as<keep_zeros_t>... Tag>
DSTL_FN void add(const A& a, const B& b, C&& c, Tag... tag) {
  dstl::add(automatic_t{}, a, b, c, tag...);
}

/// Computes `c = a - b`, under the rules of `transform_elementwise`.
///
/// @snippet doc/types.cu arithmetic
template <executor Where, detail::any_matrix A, detail::any_matrix B, detail::any_matrix C,
          std::same_as<keep_zeros_t>... Tag>
DSTL_FN void subtract(Where where, A&& a, B&& b, C&& c, Tag... tag) {
  dstl::transform_elementwise(where, std::forward<A>(a), std::forward<B>(b), c, minus<>{}, tag...);
}
template <detail::any_matrix A, detail::any_matrix B, detail::any_matrix C,
          std::same_as<keep_zeros_t>... Tag>
DSTL_FN void subtract(const A& a, const B& b, C&& c, Tag... tag) {
  dstl::subtract(automatic_t{}, a, b, c, tag...);
}

/// Adds a scalar to each stored entry of `a`, and writes the result to `c`.
DSTL_EITHER_SIDE
template <executor Where, detail::any_matrix A,
          detail::scalar_for<typename std::remove_cvref_t<A>::value_type> Scalar,
          detail::any_matrix C, std::same_as<keep_zeros_t>... Tag>
DSTL_FN void add(Where where, A&& a, const Scalar& scalar, C&& c, Tag... tag) {
  using element = typename std::remove_cvref_t<A>::value_type;
  using stored =
      std::conditional_t<detail::number<element> && detail::number<Scalar>, Scalar, element>;
  detail::combine(where, a, a, c, detail::add_scalar<stored>{static_cast<stored>(scalar)}, tag...);
}
template <detail::any_matrix A, detail::scalar_for<typename A::value_type> Scalar,
          detail::any_matrix C, std::same_as<keep_zeros_t>... Tag>
DSTL_FN void add(const A& a, const Scalar& scalar, C&& c, Tag... tag) {
  dstl::add(automatic_t{}, a, scalar, c, tag...);
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
