// A hash table's memory, and when it must grow.
#pragma once

#include <dstl/container/hash/work.hpp>
#include <dstl/memory/queued_work.hpp>
#include <dstl/memory/transfer.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// One allocation holds the counts, the locks and the slots. A table has two slots for each entry
/// that it reserves. Only growing needs a kernel.
template <class Table, class Allocator>
class table_storage {
  using slot_type = typename Table::slot_type;
  /// The slots start on a cache line.
  static constexpr index unit_bytes = larger(alignof(slot_type), 128);
  using unit = plain_bytes<unit_bytes, larger(alignof(slot_type), 16)>;
  using memory =
      buffer<unit, typename std::allocator_traits<Allocator>::template rebind_alloc<unit>>;

 public:
  using hasher = decltype(Table::hash);
  using key_equal = decltype(Table::equal);

  table_storage(const hasher& hash, const key_equal& equal, const Allocator& allocator)
      : hash_(hash), equal_(equal), memory_(allocator) {}
  table_storage(const table_storage& other, const Allocator& allocator)
      : hash_(other.hash_),
        equal_(other.equal_),
        memory_(other.memory_.size(), allocator),
        slot_count_(other.slot_count_) {
    other.report_refusals(other.stream());
    copy_from(other, stream());
  }
  table_storage(const table_storage&) = delete;
  table_storage(table_storage&& other) noexcept
      : table_storage(other.hash_.get(), other.equal_.get(), other.allocator()) {
    swap(other);
  }
  table_storage& operator=(table_storage other) noexcept {
    swap(other);
    return *this;
  }
  ~table_storage() = default;

  void swap(table_storage& other) noexcept {
    std::swap(hash_, other.hash_);
    std::swap(equal_, other.equal_);
    std::swap(memory_, other.memory_);
    std::swap(slot_count_, other.slot_count_);
    std::swap(sure_room_, other.sure_room_);
    std::swap(is_lent_, other.is_lent_);
  }

  [[nodiscard]] Allocator allocator() const noexcept { return Allocator(memory_.allocator()); }
  [[nodiscard]] stream_handle stream() const noexcept { return memory_.stream(); }
  [[nodiscard]] index capacity() const noexcept { return slot_count_ / 2; }
  [[nodiscard]] static constexpr index max_size() noexcept {
    return largest_index / 4 / size_of<slot_type>;
  }

  [[nodiscard]] Table table() const {
    if (slot_count_ == 0) return {nullptr, nullptr, nullptr, 0, hash_.get(), equal_.get()};
    auto* counts = reinterpret_cast<table_counts*>(memory_.data());
    return {counts,
            reinterpret_cast<unsigned*>(counts + Table::counts_for(slot_count_)),
            reinterpret_cast<slot_type*>(memory_.data() + head_units(slot_count_)),
            slot_count_,
            hash_.get(),
            equal_.get()};
  }

  /// The table, for kernels that may change it at any time from now on.
  Table lend() {
    if (slot_count_ == 0) *this = with_room_for(0, stream());
    report_refusals(stream());
    wait(stream());
    is_lent_ = true;
    sure_room_ = 0;
    return table();
  }

  /// Waits for the stream. It throws once if inserts have failed.
  [[nodiscard]] table_counts counts(stream_handle in) const {
    if (slot_count_ == 0) return {};
    table_counts parts[most_table_counts];
    table_counts& now = parts[0];
    transfer(device_ptr(table().counts), Table::counts_for(slot_count_), &now, {in});
    for (int i = 1; i < Table::counts_for(slot_count_); ++i) {
      now.size += parts[i].size;
      now.erased_slots += parts[i].erased_slots;
    }
    if (now.refusals == 0) return now;
    set_bytes(&table().counts->refusals, 0, sizeof now.refusals, in);
    wait(in);
    fail<std::length_error>(
        "dstl: %lld inserts in kernels failed, because a hash container had room for only %lld "
        "keys; reserve more before taking its view",
        now.refusals, capacity());
  }
  void report_refusals(stream_handle in) const {
    if (is_lent_) static_cast<void>(counts(in));
  }

  void clear(stream_handle in) {
    if (slot_count_ == 0) return;
    set_bytes(memory_.data(), 0, head_units(slot_count_) * unit_bytes, in);
    set_bytes(table().slots, 0xff, slot_count_ * size_of<slot_type>, in);
    sure_room_ = is_lent_ ? 0 : capacity();
  }

  template <class Device>
  void reserve(Device device, std::size_t entries) {
    if (entries > static_cast<std::size_t>(max_size()))
      throw out_of_memory("device", entries, 2 * sizeof(slot_type));
    report_refusals(device.stream);
    if (static_cast<index>(entries) > capacity()) rebuild(device, static_cast<index>(entries));
  }

  /// Prepares for `n` inserts, of which `most_new()` at most add a key. If that fails, nothing has
  /// changed. It waits only if the room is in doubt.
  template <class Device, class MostNew>
  void make_room(Device device, index n, MostNew most_new) {
    if (n > sure_room_) {
      const table_counts now = counts(device.stream);
      const index needed = now.size + (now.size + n > capacity() ? most_new() : n);
      if (needed > capacity()) {
        rebuild(device, larger(needed, smaller(2 * capacity(), max_size())));
      } else if (now.erased_slots > slot_count_ / 4) {
        rebuild(device, capacity());  // A search goes on past erased slots.
      }
      sure_room_ = is_lent_ ? 0 : capacity() - now.size;
    }
    sure_room_ = larger(sure_room_ - n, 0);
  }
  void note_erasure() { sure_room_ = 0; }

 private:
  static index head_units(index slots) {
    return divide_up(Table::counts_for(slots) * size_of<table_counts> +
                         Table::locks_for(slots) * size_of<unsigned> +
                         (Table::side_slots + 1) * size_of<slot_type>,
                     unit_bytes);
  }

  [[nodiscard]] table_storage with_room_for(index entries, stream_handle in) const {
    if (entries > max_size())
      throw out_of_memory("device", static_cast<std::size_t>(entries), 2 * sizeof(slot_type));
    table_storage made(hash_.get(), equal_.get(), allocator());
    const index slots = larger(divide_up(2 * entries, Table::group) * Table::group, Table::window);
    made.memory_ =
        memory(static_cast<std::size_t>(head_units(slots) +
                                        divide_up(slots * size_of<slot_type>, unit_bytes)),
               memory_.allocator());
    made.slot_count_ = slots;
    queued_work::order(in, stream());
    made.clear(in);
    return made;
  }

  void copy_from(const table_storage& other, stream_handle in) {
    if (slot_count_ == 0) return;
    copy_bytes(memory_.data(), other.memory_.data(),
               head_units(slot_count_) * unit_bytes + slot_count_ * size_of<slot_type>, in);
    wait(in);
  }

  /// At the same size the entries come back to the same memory, so that views stay valid.
  template <class Device>
  void rebuild(Device device, index entries) {
    table_storage made = with_room_for(entries, device.stream);
    const slots_of<Table> old{table()};
    for_each_index(device, old.size(), move_entry<Table>{old, made.table()});
    wait(device.stream);
    if (made.slot_count_ == slot_count_) return copy_from(made, device.stream);
    if (slot_count_ > 0) made.sure_room_ = 0;
    swap(made);
  }

  function_box<hasher> hash_;
  function_box<key_equal> equal_;
  memory memory_;
  index slot_count_ = 0;
  index sure_room_ = 0;  ///< So many inserts fit, whatever the device has done meanwhile.
  bool is_lent_ = false;
};

}  // namespace dstl::detail
