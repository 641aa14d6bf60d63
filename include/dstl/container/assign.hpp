// `assign`: writes a scalar, a list or a range to a container, slice or selection.
#pragma once

#include <initializer_list>
#include <vector>

#include <dstl/algorithm/fill.hpp>
#include <dstl/container/shape.hpp>
#include <dstl/iterator/permutation_iterator.hpp>

namespace dstl {
namespace detail {

/// Copies element `i` to a selection, unless another element was chosen to write the same position.
/// `writers[axis][p]` is the index in that axis's table that may write position `p`.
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

/// Copies to a selection whose positions may repeat, writing each element only once. Two threads
/// that both wrote a multi-word element could leave a mixture of their values. So on each axis, one
/// of the table entries that name a position is chosen as its writer.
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
  detail::for_each_index(executor, n, write);
}

struct assign_definition : extension<signature<takes::in_place, takes::input_along, takes::value>> {
  DSTL_BODY static void run(auto executor, sequence auto& target, sequence auto& source,
                            const auto& table_extents) {
    const index n = target.size();
    auto in = source.open(n);
    if constexpr (allocating<decltype(executor)>) {
      if (n == 0) return;
      if (overlap_in(executor, in, n, target.begin(), n) == overlap::none)
        return write(executor, n, in, target.begin(), table_extents);
      write(executor, n, detail::read_only(detail::scratch_copy(executor, n, in).data()),
            target.begin(), table_extents);
    } else {
      detail::refuse_overlap<true, true>(
          start_argument<takes::output, decltype(target.begin()), true>{target.begin(), n},
          start_argument<takes::input_along, decltype(in), true>{in, n}, n);
      detail::copy_forward(executor, n, in, target.begin());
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

/// Returns the extent of the source axis that each of a selection's tables indexes, or `absent` if
/// the target is not a selection.
DSTL_EITHER_SIDE
template <class Target>
DSTL_FN auto extents_of_tables([[maybe_unused]] const Target& target) {
  if constexpr (requires { target.tables(); }) {
    per_axis<Target::rank> extents;
    for (std::size_t axis = 0; axis < Target::rank; ++axis) {
      const auto& table = target.tables()[axis];
      if (table == nullptr) continue;
      extents[axis] = table->source_extent;
    }
    return extents;
  } else {
    return absent{};
  }
}

inline namespace DSTL_PER_COMPILER {

struct assign_function {
  template <class Target>
  using list_for = std::initializer_list<value_of<iterator_of<Target>>>;

  template <any_range Target, class Source>
  DSTL_FN void operator()(Target&& target, const Source& source) const {
    run(automatic_t{}, target, source);
  }
  template <any_range Target>
  DSTL_FN void operator()(Target&& target, list_for<Target> list) const {
    run(automatic_t{}, target, list);
  }
  template <executor Where, any_range Target>
  DSTL_FN void operator()(Where where, Target&& target, list_for<Target> list) const {
    run(where, target, list);
  }
  template <executor Where, any_range Target, class Source>
  DSTL_FN void operator()(Where where, Target&& target, Source&& source) const {
    run(where, target, source);
  }

 private:
  DSTL_EITHER_SIDE
  template <class Where, class Target, class Source>
  DSTL_FN static void run([[maybe_unused]] Where where, Target& target, const Source& source) {
    if constexpr (!any_range<const Source> ||
                  std::is_same_v<Source, value_of<iterator_of<Target>>>) {
      dstl::fill(where, target, static_cast<value_of<iterator_of<Target>>>(without_proxy(source)));
    } else if constexpr (names_cpu<Where> && requires { target.tables(); }) {
      // Do not run on the CPU: copying a staged selection back to the device could mix the values
      // for a repeated position.
      run(automatic_t{}, target, source);
    } else {
      require_like_shape(extents_of(target), extents_of(source));
      algorithm<assign_definition>{}(where, target, source, extents_of_tables(target));
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `assign([executor,] target, source)`
///
/// Writes a scalar, a braced list or a range of the same shape to `target`, converting the
/// elements. Axes of length 1 are ignored when shapes are compared.
///
/// From host code, the result is as if the whole source were read first, which needs a temporary
/// copy if source and target may overlap. If a selection repeats a position, one of the values for
/// that position is stored intact. Which one is unspecified.
///
/// @snippet doc/types.cu select
DSTL_CONSTANT detail::assign_function assign{};

}  // namespace dstl
