#pragma once

#include <initializer_list>
#include <vector>

#include <dstl/algorithm/fill.hpp>
#include <dstl/container/selection.hpp>
#include <dstl/container/shape.hpp>
#include <dstl/iterator/permutation_iterator.hpp>

namespace dstl {
namespace detail {

/// Whether an iterator can read only what its footprint covers.
template <class I>
concept stays_in_footprint = addressable<I> || requires(const I& it) { it.within_row(1); };

template <class Target, class In, std::size_t Rank>
struct write_unless_repeated {
  Target target;
  In in;
  const index* writers[Rank];

  DSTL_FN void operator()(index i) const {
    bool writes = true;
    target.map().locate(i, [&](std::size_t axis, index k) {
      if (writers[axis] != nullptr && writers[axis][target.map().tables[axis][k]] != k)
        writes = false;
    });
    if (writes) assign(target[i], in[i]);
  }
};

/// Two threads that write one element in several steps could leave a mixture. So on each axis, one
/// of the places that repeat a position is chosen to write it.
template <allocating Executor, class In, class Target, std::size_t Rank>
void copy_without_repeats(Executor executor, index n, In in, Target target,
                          const per_axis<Rank>& table_extents) {
  write_unless_repeated<Target, In, Rank> write{target, in, {}};
  std::vector<decltype(scratch<index>(executor, 0))> writers;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    if (target.map().tables[axis] == nullptr) continue;
    index* writer = writers.emplace_back(scratch<index>(executor, table_extents[axis])).data();
    copy_apart(executor, target.map().grid.extents[axis].value(), positions(),
               permutation_iterator(writer, target.map().tables[axis]));
    write.writers[axis] = writer;
  }
  for_each_index(executor, n, write);
}

struct assign_definition : extension<signature<takes::in_place, takes::input_along, takes::value>> {
  DSTL_BODY static void run(auto executor, auto& target, auto& source, const auto& table_extents) {
    const index n = target.size();
    auto in = source.open(n);
    if constexpr (allocating<decltype(executor)>) {
      if (n == 0) return;
      if (stays_in_footprint<decltype(in)> && !may_overlap(in, target.begin(), n))
        return write(executor, n, in, target.begin(), table_extents);
      write(executor, n, read_only(scratch_copy(executor, n, in).data()), target.begin(),
            table_extents);
    }
  }

 private:
  template <class Executor, class In, class Target, class Extents>
  static void write(Executor executor, index n, In in, Target target,
                    [[maybe_unused]] const Extents& table_extents) {
    if constexpr (!std::is_same_v<Extents, absent> && !std::is_scalar_v<value_of<Target>> &&
                  !one_thread<Executor>) {
      copy_without_repeats(executor, n, in, target, table_extents);
    } else {
      copy_apart(executor, n, in, target);
    }
  }
};

/// The extent that each of a selection's tables indexes. It also tells them of the stream.
template <class Target, class... Where>
auto lend_tables([[maybe_unused]] const Target& target, [[maybe_unused]] Where... where) {
  if constexpr (requires { target.tables(); }) {
    per_axis<Target::rank> extents;
    for (std::size_t axis = 0; axis < Target::rank; ++axis) {
      const auto& table = target.tables()[axis];
      if (table == nullptr) continue;
      extents[axis] = table->source_extent;
      if (((where.stream != table->positions.stream()) || ...)) table->is_read_elsewhere = true;
    }
    return extents;
  } else {
    return absent{};
  }
}

inline namespace DSTL_PER_COMPILER {

struct assign_function {
  template <any_range Target, class Source>
  void operator()(Target&& target, const Source& source) const {
    run(target, source);
  }
  template <any_range Target, class Source>
  void operator()(on_stream where, Target&& target, const Source& source) const {
    run(target, source, where);
  }
  template <any_range Target>
  void operator()(Target&& target,
                  std::initializer_list<value_of<iterator_of<Target>>> list) const {
    run(target, list);
  }

 private:
  template <class Target, class Source, class... Where>
  static void run(Target& target, const Source& source, Where... where) {
    [[maybe_unused]] const auto table_extents = lend_tables(target, where...);
    if constexpr (any_range<const Source>) {
      require_like_shape(extents_of(target), extents_of(source));
      lend_tables(source, where...);
      algorithm<assign_definition>{}(where..., target, source, table_extents);
    } else {
      dstl::fill(where..., target,
                 static_cast<value_of<iterator_of<Target>>>(without_proxy(source)));
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `assign([on(stream),] target, source)` writes a scalar, or a range of the same shape, converting
/// its elements. Axes of length 1 do not count in the shape. It acts as if the source were read in
/// full first. Where a selection repeats a position, one of its values wins whole.
inline constexpr detail::assign_function assign{};

}  // namespace dstl
