// A small hash table in shared memory, in which one block totals values by key.
#pragma once

#include <dstl/simt/block_flag.hpp>

namespace dstl::detail {

/// A key keeps the first vacant cell that it finds near its home. Nothing is ever evicted, so the
/// keys that come most often are the ones that get cells.
template <storable Key, storable Value>
class block_totals {
 public:
  static constexpr index cell_bytes = size_of<block_flag> + size_of<Key> + size_of<Value>;
  /// The number of cells must be a multiple of this, which keeps each array aligned.
  static constexpr int cell_step = 32;

  /// Whether shared memory has an atomic instruction for `Op`. Otherwise a value of 4 or 8 bytes is
  /// updated by compare-and-swap, and any other under a lock.
  template <class Op>
  static constexpr bool has_instruction =
      has_atomic_instruction<Op, Value> && std::is_integral_v<Value> && sizeof(Value) == 4;

  __device__ explicit block_totals(int cells)
      : cells_(cells),
        flags_(static_cast<block_flag*>(dynamic_shared_storage())),
        keys_(reinterpret_cast<Key*>(flags_ + cells)),
        values_(reinterpret_cast<Value*>(keys_ + cells)) {}

  /// Empties the table. All threads must call, and a barrier must follow.
  __device__ void clear() const {
    for (int i = thread_id(); i < cells_; i += static_cast<int>(blockDim.x))
      flags_[i].word = vacant;
  }

  /// Adds the value to its key's total. Returns false if the first `probes` cells hold other keys.
  template <class Equal, class Op>
  __device__ bool add(const Key& key, unsigned hashed, const Value& value, int probes,
                      const Equal& equal, Op& op) const {
    const unsigned tag = hashed << 2U | in_use;
    auto at = static_cast<int>(__umulhi(hashed, cells_));
    while (probes > 0) {
      const unsigned seen = flags_[at].load();
      if (seen == vacant) {
        if (!flags_[at].replace(vacant, tag | locked)) continue;
        assign(keys_[at], key);
        assign(values_[at], value);
        flags_[at].store(tag);
        return true;
      }
      if (seen == (tag | locked)) {
        keep_polling();
      } else if (seen != tag || !equal(keys_[at], key)) {
        at = at + 1 == cells_ ? 0 : at + 1;
        --probes;
      } else if constexpr (word_sized<Value> && sizeof(Value) >= 4) {
        detail::update_aligned(values_[at], value, op);
        return true;
      } else if (flags_[at].replace(tag, tag | locked)) {
        const Value old = values_[at];
        assign(values_[at], detail::convert<Value>(op(old, value)));
        flags_[at].store(tag);
        return true;
      }
    }
    return false;
  }

  /// Calls `use(key, total)` for each entry. All threads must call, after a barrier. Blocks start
  /// at different cells, so that they do not all reach the same key at once.
  template <class Use>
  __device__ void for_each(Use use) const {
    const auto first = static_cast<int>(__umulhi(blockIdx.x * 0x9e3779b9U, cells_));
    DSTL_NO_UNROLL
    for (int i = thread_id(); i < cells_; i += static_cast<int>(blockDim.x)) {
      const int at = first + i - (first + i < cells_ ? 0 : cells_);
      if (flags_[at].word != vacant) use(keys_[at], values_[at]);
    }
  }

 private:
  static constexpr unsigned vacant = 0;
  static constexpr unsigned locked = 1;
  static constexpr unsigned in_use = 2;

  int cells_;
  block_flag* flags_;
  Key* keys_;
  Value* values_;
};

}  // namespace dstl::detail
