// `selection`: a range over every combination of the positions chosen on each axis.
#pragma once

#include <memory>

#include <dstl/container/slice.hpp>
#include <dstl/memory/queued_work.hpp>

namespace dstl::detail {

/// Maps an element of a selection to its position on each axis. An axis takes its positions from
/// its table, or uses 0, 1, 2, ... if its table is null.
template <std::size_t Rank>
struct tabled_mapping {
  mapping<Rank> grid;
  const index* tables[Rank]{};

  /// Calls `visit(axis, i)` for each axis, where `i` is the element's index on that axis of the
  /// selection, before any table is applied.
  template <class Visit>
  DSTL_FN void locate(index element, Visit visit) const {
    for (std::size_t done = 0; done < Rank; ++done) {
      const std::size_t axis = Rank - 1 - done;
      const division parts = axis == 0 ? division{0, element} : grid.extents[axis].divide(element);
      visit(axis, parts.remainder);
      element = parts.quotient;
    }
  }
};

template <class T, std::size_t Rank, space Space>
class selection_iterator
    : public iterator_facade<selection_iterator<T, Rank, Space>, T, reference_in<T, Space>, Space> {
 public:
  selection_iterator() = default;
  DSTL_FN selection_iterator(T* origin, const tabled_mapping<Rank>& map, footprint source,
                             index position)
      : origin_(origin), map_(map), source_(source), position_(position) {}

  /// Returns the element's address. This reads the tables directly, so only code that runs where
  /// the tables live can call it.
  [[nodiscard]] DSTL_FN T* address() const {
    return address_by([](const index* entry) { return *entry; });
  }
  /// Returns whether the `span` elements from this position are contiguous in memory.
  [[nodiscard]] DSTL_FN bool within_row(index span) const {
    const divisor& columns = map_.grid.extents[Rank - 1];
    return span == 1 ||
           (map_.tables[Rank - 1] == nullptr && map_.grid.strides[Rank - 1] == size_of<T> &&
            columns.divide(position_).remainder + span <= columns.value());
  }
  [[nodiscard]] DSTL_FN const tabled_mapping<Rank>& map() const { return map_; }

  DSTL_FN reference_in<T, Space> operator*() const {
    return *pointer_in<T, Space>(address_by(
        [](const index* entry) -> index { return *pointer_in<const index, Space>(entry); }));
  }
  DSTL_FN static auto& cursor(auto& it) { return it.position_; }
  [[nodiscard]] DSTL_FN selection_iterator<T, Rank, space::raw> unwrapped() const {
    return {origin_, map_, source_, position_};
  }
  template <class Visit>
  void for_each_footprint(index n, const Visit& visit) const {
    if (n != 0) visit(source_);
  }

 private:
  template <class Read>
  [[nodiscard]] DSTL_FN T* address_by(Read read) const {
    index bytes = 0;
    map_.locate(position_, [&](std::size_t axis, index i) {
      bytes += (map_.tables[axis] == nullptr ? i : read(map_.tables[axis] + i)) *
               map_.grid.strides[axis];
    });
    return add_bytes(origin_, bytes);
  }

  T* origin_ = nullptr;
  tabled_mapping<Rank> map_;
  footprint source_;
  index position_ = 0;
};

/// The positions chosen on one axis. All copies of a selection share the table.
template <space Space>
class position_table {
 public:
  position_table(index n, index extent, [[maybe_unused]] stream_handle stream)
      : size(n), source_extent(extent), memory_(room(n, stream)) {}

  [[nodiscard]] index* data() const {
    if constexpr (Space == space::device) {
      return static_cast<index*>(memory_.get());
    } else {
      return memory_.data();
    }
  }

  index size;
  index source_extent;

 private:
  using memory =
      std::conditional_t<Space == space::device, queued_work::memory, host_scratch<index>>;

  static memory room(index n, [[maybe_unused]] stream_handle stream) {
    if constexpr (Space == space::device) {
      return {bytes_for<index>(static_cast<std::size_t>(n), "device"), stream};
    } else {
      return memory(static_cast<std::size_t>(n));
    }
  }

  memory memory_;
};

/// The result of `dstl::select` when a choice is an index range or a mask. A selection owns a copy
/// of the positions, but does not own the elements. Its iterators are valid for as long as the
/// selection exists.
template <class T, std::size_t Rank, space Space>
class selection {
 public:
  using value_type = std::remove_const_t<T>;
  using iterator = selection_iterator<T, Rank, Space>;
  using table = std::shared_ptr<position_table<Space>>;
  static constexpr std::size_t rank = Rank;

  selection(T* origin, const per_axis<Rank>& extents, const per_axis<Rank>& strides,
            const std::array<table, Rank>& tables, footprint source)
      : extents_(extents), tables_(tables) {
    // Merge trailing axes that are contiguous into one long row.
    per_axis<Rank> merged = extents;
    for (std::size_t axis = Rank - 1; axis > 0 && !tables[axis] && !tables[axis - 1]; --axis) {
      if (strides[axis - 1] != merged[Rank - 1] * strides[Rank - 1]) break;
      merged[Rank - 1] *= std::exchange(merged[axis - 1], 1);
    }
    tabled_mapping<Rank> map{{merged, strides}};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (tables[axis] != nullptr) map.tables[axis] = tables[axis]->data();
    }
    first_ = {origin, map, source, 0};
  }

  [[nodiscard]] iterator begin() const {
    for (const table& each : tables_) {
      if (Space == space::device && each != nullptr && each->size > 0)
        recording::note_use(bytes_at(each->data()));
    }
    return first_;
  }
  [[nodiscard]] iterator end() const { return first_ + product(extents_); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(product(extents_)); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] per_axis<Rank> extents() const { return extents_; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    require_index(static_cast<index>(axis), Rank);
    return static_cast<std::size_t>(extents_[axis]);
  }
  [[nodiscard]] const std::array<table, Rank>& tables() const { return tables_; }

 private:
  iterator first_;
  per_axis<Rank> extents_;
  std::array<table, Rank> tables_;
};

}  // namespace dstl::detail
