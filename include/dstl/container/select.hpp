// `select`: picks part of a container or slice, with one choice of positions for each axis.
#pragma once

#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/no_check.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/container/selection.hpp>
#include <dstl/container/seq.hpp>
#include <dstl/container/shape.hpp>
#include <dstl/primitive/check_indices.hpp>

namespace dstl {
namespace detail {

/// Stores an index in the table, and returns whether it is out of range. The user never sees the
/// table of a failed call, so one kernel can both check the indices and fill the table.
template <class Table>
struct check_and_store {
  Table table;
  index extent;

  template <std::integral T>
  DSTL_FN bool operator()(index i, T given) const {
    table[i] = from_the_front{extent}(given);
    return is_outside{-extent, extent}(given);
  }
};

/// The algorithm that fills a table of positions from a range of indices.
struct positions_of_indices
    : extension<signature<takes::input, takes::output, takes::value, takes::initial>> {
  DSTL_BODY static void run(auto executor, sequence auto& indices, sequence auto& table,
                            axis_bounds bounds, auto tag) {
    const index n = indices.size();
    using checker = check_and_store<decltype(table.open(n))>;
    if constexpr (wants_check<decltype(tag)>) {
      const index bad = find_first(executor, n, checker{table.open(n), bounds.extent}, positions(),
                                   indices.begin());
      if (bad < n)
        require_indices(executor, 1, indices.begin() + bad, -bounds.extent, bounds.extent,
                        bounds.axis);
    } else {
      detail::map(executor, n, table.open(n), from_the_front{bounds.extent}, indices.begin());
    }
    table.close(n);
  }
};

template <class Mask>
struct keep_where {
  Mask mask;

  template <class In>
  DSTL_FN bool operator()(const In& /*in*/, index i) const {
    return mask[i];
  }
};

/// The algorithm that fills a table with the positions at which a mask is true.
struct positions_of_mask : extension<signature<takes::input, takes::shorter_output>> {
  DSTL_BODY static void run(auto executor, sequence auto& mask, sequence auto& table) {
    table.close(detail::compact(executor, mask.size(), positions(), table.open(table.size()),
                                keep_where<decltype(mask.begin())>{mask.begin()}));
  }
};

template <class A>
concept evenly_spaced = std::same_as<A, all_t> || std::same_as<A, seq> || std::same_as<A, seq_n>;
template <class A>
concept single_position = (std::integral<A> && !std::same_as<A, bool>);
/// An integer, `all`, a `seq`, a `seq_n`, a range of integers, or `no_check`.
template <class A>
concept axis_choice =
    single_position<A> || evenly_spaced<A> || integer_range<A> || std::same_as<A, no_check_t>;

inline namespace DSTL_PER_COMPILER {

/// Builds the result of `select`, one axis at a time. `Where` is either `on_stream` or empty.
template <class Slice, std::size_t Rank, bool Checks, class... Where>
class selector {
  static constexpr space memory = space_of<typename Slice::iterator>;
  using element = std::remove_pointer_t<typename Slice::pointer>;
  using table = typename selection<element, Rank, memory>::table;

 public:
  explicit selector(const Slice& source, Where... where) : source_(source), where_(where...) {
    extents_[0] = 1;  // If every axis is given an integer, the result has one element.
    strides_[0] = size_of<element>;
  }

  template <single_position T>
  void choose(T given) {
    offset_ += bounds().position(saturated(given)) * source_.stride(axis_);
    ++axis_;
  }
  template <evenly_spaced Choice>
  void choose(const Choice& given) {
    const seq_n positions = bounds().resolve(given);
    offset_ += positions.first * source_.stride(axis_);
    keep_axis(positions.count, positions.step);
  }
  template <integer_range R>
  void choose(const R& given) {
    const index n = detail::length(begin_of(given), end_of(given));
    if constexpr (std::is_same_v<value_of<iterator_of<const R>>, bool>) {
      if (n != bounds().extent)
        fail<std::invalid_argument>("dstl: a mask of %lld does not fit extent %lld on axis %lld", n,
                                    bounds().extent, bounds().axis);
      run<positions_of_mask>(given, new_table(count_true(given)));
    } else if constexpr (Checks) {
      run<positions_of_indices>(given, new_table(n), bounds());
    } else {
      run<positions_of_indices>(given, new_table(n), bounds(), no_check);
    }
    keep_axis(tables_[kept_]->size, 1);
  }
  void choose(no_check_t /*tag*/) {}

  template <class Layout, bool HasTables>
  auto finish() {
    while (axis_ < Slice::rank) choose(all);
    element* origin = source_.empty() ? source_.data() : add_bytes(source_.data(), offset_);
    if constexpr (HasTables) {
      footprint reached;
      for_each_footprint(detail::unwrap(source_.begin()), std::ssize(source_),
                         [&](const footprint& all) { reached = all.unordered(); });
      return selection<element, Rank, memory>(origin, extents_, strides_, tables_, reached);
    } else {
      return basic_slice<element, Rank, Layout, memory>(trusted_strides{}, origin, extents_,
                                                        strides_);
    }
  }

 private:
  [[nodiscard]] axis_bounds bounds() const {
    return {static_cast<index>(axis_), source_.extents()[axis_]};
  }

  void keep_axis(index count, index step) {
    extents_[kept_] = count;
    strides_[kept_++] = source_.stride(axis_++) * step;
  }

  auto new_table(index n) {
    stream_handle stream = default_stream();
    if constexpr (sizeof...(Where) > 0) stream = std::get<0>(where_).stream;
    tables_[kept_] = std::make_shared<position_table<memory>>(n, bounds().extent, stream);
    if constexpr (sizeof...(Where) > 0) queued_work::note(stream);
    const pointer_in<index, memory> first(tables_[kept_]->data());
    return subrange(first, first + n);
  }

  template <class R>
  index count_true(const R& mask) {
    if constexpr (in_host_memory<iterator_of<const R>>) {
      return dstl::count(mask, true);
    } else {
      return run<count_definition>(mask, true);
    }
  }

  template <class Definition, class... Args>
  auto run(Args&&... args) {
    return algorithm<Definition>{}(std::get<Where>(where_)..., std::forward<Args>(args)...);
  }

  Slice source_;
  std::tuple<Where...> where_;
  std::size_t axis_ = 0;
  std::size_t kept_ = 0;
  index offset_ = 0;
  per_axis<Rank> extents_;
  per_axis<Rank> strides_;
  std::array<table, Rank> tables_;
};

template <class Slice, class... Where, class... Choices>
auto select_from(const Slice& source, [[maybe_unused]] const std::tuple<Where...>& where,
                 const Choices&... choices) {
  constexpr std::size_t given = (std::size_t{!std::is_same_v<Choices, no_check_t>} + ... + 0);
  static_assert(given <= Slice::rank, "dstl: there are more choices than axes");
  constexpr std::size_t rank =
      std::max<std::size_t>(1, Slice::rank - (std::size_t{single_position<Choices>} + ... + 0));
  constexpr bool are_all[] = {std::is_same_v<Choices, all_t>..., true};
  constexpr bool keeps_rows =
      given < Slice::rank || are_all[Slice::rank <= given ? Slice::rank - 1 : 0];
  using layout =
      std::conditional_t<keeps_rows, part_layout<rank, typename Slice::layout_type>, strided>;

  selector<Slice, rank, given == sizeof...(Choices), Where...> chosen(source,
                                                                      std::get<Where>(where)...);
  (chosen.choose(choices), ...);
  return chosen.template finish<layout, (integer_range<Choices> || ...)>();
}

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

inline namespace DSTL_PER_COMPILER {

/// Returns part of a container or slice. Pass one choice for each axis: an integer, which removes
/// the axis, `dstl::all`, a `seq`, a `seq_n`, a range of indices or a mask of `bool`. Axes without
/// a choice are kept whole. If no choice is an index range or a mask, the result is a slice.
///
/// An invalid choice throws. Pass `dstl::no_check` as the last argument to skip checking the index
/// ranges.
///
/// @snippet doc/types.cu select
template <detail::shaped R, detail::axis_choice... Choices>
  requires std::ranges::borrowed_range<R>
auto select(R&& source, const Choices&... choices) {
  return detail::select_from(source.as_slice(), std::tuple(), choices...);
}

/// Works like `select` without a stream, but reads index ranges and masks in the order of the given
/// stream.
template <detail::shaped R, detail::axis_choice... Choices>
  requires std::ranges::borrowed_range<R>
auto select(on_stream where, R&& source, const Choices&... choices) {
  return detail::select_from(source.as_slice(), std::tuple(where), choices...);
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
