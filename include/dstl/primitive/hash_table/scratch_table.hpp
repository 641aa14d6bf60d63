// A hash table that lives in scratch memory for the length of one call.
#pragma once

#include <cstring>

#include <dstl/primitive/hash_table.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// Owns an empty `Table` with room for a fixed number of keys, none of which may be erased.
template <class Table, allocating Executor>
class scratch_table {
  using slot_type = typename Table::slot_type;
  /// The table's memory is in units of one window. The first unit ends with the side slots.
  using unit = plain_bytes<Table::window * sizeof(slot_type), larger(alignof(slot_type), 16)>;
  template <class T>
  using array = decltype(scratch<T>(detail::declval<Executor>(), 0));

 public:
  scratch_table(Executor executor, index most_keys)
      : memory_(scratch<unit>(executor, 2 * most_keys / Table::window + 2)),
        slot_count_((std::ssize(memory_) - 1) * Table::window),
        counts_(scratch<table_counts>(executor, hash_tuning::counts_for(slot_count_))),
        locks_(scratch<unsigned>(executor, word_sized<typename Table::mapped_type>
                                               ? 0
                                               : hash_tuning::locks_for(slot_count_))) {
    fill(executor, counts_.data(), std::ssize(counts_), 0);
    fill(executor, locks_.data(), std::ssize(locks_), 0);
    fill(executor, memory_.data(), 1, 0);
    fill(executor, memory_.data() + 1, std::ssize(memory_) - 1, 0xff);
  }

  [[nodiscard]] Table get(const decltype(Table::hash)& hash = {},
                          const decltype(Table::equal)& equal = {}) const {
    auto* const slots = reinterpret_cast<slot_type*>(memory_.data() + 1);
    return {counts_.data(), locks_.data(), slots, slot_count_, {}, hash, equal};
  }

 private:
  template <class T>
  static void fill([[maybe_unused]] Executor executor, T* objects, index count,
                   unsigned char byte) {
    if (count == 0) return;
    if constexpr (runs_on_device<Executor>) {
      set_bytes(objects, byte, count * size_of<T>, executor.stream);
    } else {
      std::memset(static_cast<void*>(objects), byte, count * sizeof(T));
    }
  }

  array<unit> memory_;
  index slot_count_;
  array<table_counts> counts_;
  array<unsigned> locks_;
};

}  // namespace dstl::detail
