// Owns a hash table's memory, and decides when the table must grow.
#pragma once

#include <dstl/container/hash/stamp.hpp>
#include <dstl/container/hash/turns.hpp>
#include <dstl/container/hash/work.hpp>
#include <dstl/memory/queued_work.hpp>
#include <dstl/memory/transfer.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// The memory of a hash table. One allocation holds the counts, the locks and the slots. There are
/// two slots for each entry of capacity. Copying and clearing need no kernel, but growing does.
template <class Table, class Allocator>
class table_storage {
  using slot_type = typename Table::slot_type;
  /// Memory is allocated in units of this size, so that the slots start on a cache line.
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
    other.begin_call(stream(), access::reads);
    is_reserved_ = other.is_reserved_;
    copy_from(other, stream());
  }
  table_storage(table_storage&& other) noexcept
      : table_storage(other.hash_.get(), other.equal_.get(), other.allocator()) {
    swap(other);
  }
  table_storage& operator=(table_storage other) noexcept {
    swap(other);
    return *this;
  }
  /// Frees the memory before revoking the stamp. Freeing may wait for kernels that use a view, and
  /// the view must stay valid until they finish.
  ~table_storage() {
    stream_handle last_user = stream();
    memory_ = memory(memory_.allocator());
    stamp_.revoke(last_user);
  }

  void swap(table_storage& other) noexcept {
    std::swap(hash_, other.hash_);
    std::swap(equal_, other.equal_);
    std::swap(memory_, other.memory_);
    std::swap(slot_count_, other.slot_count_);
    std::swap(sure_room_, other.sure_room_);
    std::swap(is_lent_, other.is_lent_);
    std::swap(is_reserved_, other.is_reserved_);
    std::swap(lent_failures_, other.lent_failures_);
    stamp_.swap(other.stamp_);
    std::swap(turns_, other.turns_);
  }

  [[nodiscard]] Allocator allocator() const noexcept { return Allocator(memory_.allocator()); }
  [[nodiscard]] stream_handle stream() const noexcept { return memory_.stream(); }
  [[nodiscard]] index capacity() const noexcept { return slot_count_ / 2; }
  [[nodiscard]] static constexpr index max_size() noexcept {
    return largest_index / 4 / size_of<slot_type>;
  }

  [[nodiscard]] Table table() const {
    if (slot_count_ == 0) return {nullptr, nullptr, nullptr, 0, {}, hash_.get(), equal_.get()};
    auto* counts = reinterpret_cast<table_counts*>(memory_.data());
    return {counts,
            reinterpret_cast<unsigned*>(counts + hash_tuning::counts_for(slot_count_)),
            reinterpret_cast<slot_type*>(memory_.data() + head_units(slot_count_)),
            slot_count_,
            lent_failures_,
            hash_.get(),
            equal_.get()};
  }

  /// Starts a call on stream `in`, ordering it after the container's earlier calls on other
  /// streams.
  void begin_call(stream_handle in, access how) const {
    report_refusals();
    if (recording::current != nullptr && slot_count_ == 0)
      refuse_to_record("because the hash container has no room yet. Call reserve first");
    recording::note_use(bytes_at(memory_.data(), memory_.size()));
    const lock held(mutex_);
    turns_.wait_turn(in, how);
  }

  /// Records the end of a call that the host does not wait for, so that later calls can be ordered
  /// after it.
  void end_queued_call(stream_handle in, access how) const {
    const lock held(mutex_);
    turns_.end_turn(in, how);
  }

  /// A table for kernels that may run at any later time, with the stamp by which they check that it
  /// still exists.
  struct loan {
    Table table;
    stamp validity;
  };

  /// Lends the table to a view or a graph that only reads it.
  [[nodiscard]] loan lend_to_read() const {
    const lock held(mutex_);
    return {table(), stamp_.get()};
  }

  /// Lends the table to a view or a graph that may change it.
  loan lend_to_change() {
    lent_failures_ = deferred_failures::of_this_thread();
    is_lent_ = true;
    sure_room_ = 0;
    return lend_to_read();
  }

  /// Waits for the container's own earlier calls. Call it before creating a view.
  void finish_calls(access how) const {
    begin_call(stream(), how);
    wait(stream());
  }

  /// Prepares for a view that may insert. If the table is empty and has many erased slots, it is
  /// cleared, which reclaims those slots without moving any entry.
  void prepare_for_inserts() {
    if (slot_count_ == 0) *this = with_room_for(0, stream());
    finish_calls(access::changes);
    if (!is_lent_ && sure_room_ > 0) return;  // Nothing has been erased.
    if (const table_counts now = counts(stream()); now.size == 0 && has_many_erased(now)) {
      wait_for_views();
      if (counts(stream()).size == 0) clear(stream());
      wait(stream());
    }
  }

  /// Reads the counts of entries and erased slots from the device, waiting for stream `in`.
  [[nodiscard]] table_counts counts(stream_handle in) const {
    if (slot_count_ == 0) return {};
    table_counts parts[hash_tuning::most_counts];
    table_counts& now = parts[0];
    transfer(device_ptr(table().counts), hash_tuning::counts_for(slot_count_), &now, {in});
    report_refusals();
    for (int i = 1; i < hash_tuning::counts_for(slot_count_); ++i) {
      now.size += parts[i].size;
      now.erased_slots += parts[i].erased_slots;
    }
    return now;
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
    begin_call(device.stream, access::changes);
    if (static_cast<index>(entries) > capacity()) {
      rebuild(device, static_cast<index>(entries));
    } else if (has_many_erased(counts(device.stream))) {
      rebuild(device, capacity());
    }
    is_reserved_ = true;
  }

  /// Makes room for `n` inserts. If more than the remaining `room` might be needed, calls
  /// `new_keys(room)` for an upper bound on the number of new keys. Waits for the device only if
  /// the inserts are not already known to fit. If this function throws, the table is unchanged.
  template <class Device, class NewKeys>
  void make_room(Device device, index n, NewKeys new_keys) {
    if (n > sure_room_) {
      const table_counts now = counts(device.stream);
      const index room = capacity() - now.size;
      const index added = n > room ? new_keys(room) : n;
      if (added > larger(room, 0)) {
        rebuild(device, larger(now.size + added, smaller(2 * capacity(), max_size())));
      } else if (has_many_erased(now)) {
        rebuild(device, capacity());
      }
      sure_room_ = is_lent_ ? 0 : capacity() - now.size;
    }
    sure_room_ = larger(sure_room_ - n, 0);
  }

  /// Returns whether the user relies on the table not moving while its keys fit, having called
  /// `reserve` or created a view or a graph.
  [[nodiscard]] bool must_stay() const { return is_reserved_ || stamp_.is_held(); }

  /// Returns an empty table of the same kind in scratch memory, with room for `entries`.
  [[nodiscard]] auto scratch_table(index entries, stream_handle in) const {
    return table_storage<Table, scratch_allocator<char>>(hash_.get(), equal_.get(),
                                                         scratch_allocator<char>(in))
        .with_room_for(entries, in);
  }

  /// Counts how many distinct keys among the `n` given are not in the table, by inserting them into
  /// a scratch table. If the count exceeds `room`, the result may be any number above `room`.
  template <class Device, class Keys>
  index count_new_keys(Device device, index n, Keys keys, index room) const {
    const auto seen = scratch_table(larger(room, 0), device.stream);
    // Inserting into a full table is slow. So try a short prefix first, which ends the count early
    // when most keys are new. The prefix is a little longer than `room`, so that it still exceeds
    // `room` if some of its keys are repeated or already present.
    constexpr index room_per_extra_key = 4;
    constexpr index fewest_extra_keys = 16;
    const index prefix = larger(room, 0) + larger(room, 0) / room_per_extra_key + fewest_extra_keys;
    index done = 0;
    for (const index end : {smaller(n, prefix), n}) {
      for_each_index(device, end - done,
                     collect_absent<Table, Keys>{table(), seen.table(), keys + done});
      const table_counts found = seen.counts(device.stream);
      if (found.is_full != 0 || found.size > larger(room, 0)) break;
      if (end == n) return found.size;
      done = end;
    }
    return n;
  }

  [[nodiscard]] bool is_reserved() const { return is_reserved_; }

  void note_erasure() { sure_room_ = 0; }

 private:
  template <class, class>
  friend class table_storage;

  /// Returns whether erased slots are common enough to justify a rebuild. They slow the table down,
  /// because a search must continue past them and an insert that meets one takes a lock.
  [[nodiscard]] bool has_many_erased(const table_counts& now) const {
    // A rebuild visits every slot, so it waits until a fixed share of them has been erased.
    constexpr index slots_per_erased_slot = 8;
    return now.erased_slots > slot_count_ / slots_per_erased_slot;
  }

  /// Throws any failure that a view has recorded. The thread that created the view would see the
  /// failure at its next wait, but other threads see it only here.
  void report_refusals() const {
    if (lent_failures_.record != nullptr && stamp_.is_current())
      lent_failures_.record->throw_if_any();
  }

  /// Waits for the whole device if the table has been lent, because a kernel that uses a view may
  /// be running on any stream.
  void wait_for_views() const {
    if (stamp_.is_held()) synchronize();
  }

  /// Returns the number of units before slot 0, which hold the counts, the locks, the spare slot
  /// and the side slots.
  static index head_units(index slots) {
    return divide_up(hash_tuning::counts_for(slots) * size_of<table_counts> +
                         hash_tuning::locks_for(slots) * size_of<unsigned> +
                         (Table::side_slots + 1) * size_of<slot_type>,
                     unit_bytes);
  }

  /// Returns a new, empty table with a capacity of at least `entries`.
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

  /// Rehashes into a table with room for `entries`. If the size does not change, the result is
  /// copied back to the original memory, so that views stay valid.
  template <class Device>
  void rebuild(Device device, index entries) {
    wait_for_views();
    // A view may have inserted more keys than the capacity.
    table_storage made = with_room_for(larger(entries, counts(device.stream).size), device.stream);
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
  /// This many inserts are certain to fit, whatever the device has done since the counts were read.
  index sure_room_ = 0;
  bool is_lent_ = false;  ///< Whether a view or a graph may change the table at any time.
  bool is_reserved_ = false;
  deferred_failures lent_failures_;
  mutable mutex mutex_;  ///< Several host threads may make const calls at once.
  mutable stamp_owner stamp_;
  mutable stream_turns turns_;
};

}  // namespace dstl::detail
