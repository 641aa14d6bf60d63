// The base class that `flat_map` and `flat_set` share.
//
// A call that adds or removes keys builds new arrays, and only then replaces the old ones. A
// failure therefore changes nothing, an argument may refer to the container itself, and a graph
// that uses the old arrays learns that they are gone.
#pragma once

#include <dstl/container/flat/columns.hpp>
#include <dstl/container/flat/views.hpp>
#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/merge.hpp>
#include <dstl/primitive/search_each.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl::detail {

/// Implements the members common to sorted maps and sets. A set has `no_value` as its `Value`.
template <class Derived, class Key, class Value, class Less, class Allocator, bool OwnsText>
class flat_container : public keyed_container<Derived, Key, Value, OwnsText> {
  static_assert(is_device_allocator_v<Allocator>,
                "dstl: a flat_map or flat_set needs a device allocator");
  using keyed = keyed_container<Derived, Key, Value, OwnsText>;

 public:
  using typename keyed::size_type;
  using key_compare = Less;
  using allocator_type = Allocator;

  flat_container() : flat_container(Allocator()) {}
  explicit flat_container(const Allocator& allocator) : flat_container(Less(), allocator) {}
  explicit flat_container(const Less& less, const Allocator& allocator = Allocator())
      : less_(less), columns_(columns::with_size(0, allocator)) {}
  flat_container(const flat_container& other)
      : flat_container(other,
                       std::allocator_traits<Allocator>::select_on_container_copy_construction(
                           other.get_allocator())) {}
  flat_container(const flat_container& other, const Allocator& allocator)
      : keyed(other), less_(other.less_), columns_(columns::with_size(0, allocator)) {
    other.finish_calls(access::reads);
    columns_ = other.columns_;
  }
  flat_container(flat_container&& other) noexcept
      : flat_container(other.key_comp(), other.get_allocator()) {
    exchange_with(other);
  }
  flat_container& operator=(const flat_container& other) {
    if (this != &other) flat_container(other, get_allocator()).exchange_with(*this);
    return *this;
  }
  flat_container& operator=(flat_container&& other) noexcept {
    flat_container(std::move(other)).exchange_with(*this);
    return *this;
  }
  /// A kernel that uses a view may still be running on any stream.
  ~flat_container() {
    if (stamp_.is_held()) synchronize_quietly();
  }
  void swap(Derived& other) noexcept { exchange_with(other); }

  [[nodiscard]] Allocator get_allocator() const noexcept { return columns_.allocator(); }
  /// Returns the function that orders the keys.
  [[nodiscard]] Less key_comp() const { return less_.get(); }
  [[nodiscard]] size_type size() const noexcept { return columns_.keys.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] size_type max_size() const noexcept { return columns_.keys.max_size(); }
  /// Removes all keys, and frees the memory.
  void clear() {
    begin_change();
    commit(columns::with_size(0, get_allocator()));
    this->text_ = {};
  }

  /// Returns the keys, in order. The slice is valid until a key is added or removed.
  [[nodiscard]] slice<const Key> keys() const& { return columns_.keys; }
  /// \cond
  void keys() const&& = delete;
  /// \endcond

  /// Returns an iterator into `keys()`, to the first key that is not before `key`. Throws
  /// `std::length_error` if `key` is a number that does not fit the key type.
  template <sought_key_for<Key> Given = Key>
  [[nodiscard]] device_ptr<const Key> lower_bound(const Given& key) const {
    return keys().begin() + search(detail::new_key<Key>(keyed::on_device(key))).first;
  }
  /// Like `lower_bound`, but returns the first key that is after `key`.
  template <sought_key_for<Key> Given = Key>
  [[nodiscard]] device_ptr<const Key> upper_bound(const Given& key) const {
    const auto [position, is_found] = search(detail::new_key<Key>(keyed::on_device(key)));
    return keys().begin() + (is_found ? position + 1 : position);
  }

  /// Two containers are equal if they have the same keys with equal values.
  friend bool operator==(const Derived& a, const Derived& b) { return a.equals(b); }

 protected:
  using columns = flat_columns<Key, Value, Allocator>;

  [[nodiscard]] auto device() const {
    return executor_for<Derived>(detail::stream_of(get_allocator()));
  }

  /// Waits for the container's queued calls that conflict with a use by the host.
  void finish_calls(access how) const {
    const auto pause = recording::paused();
    [[maybe_unused]] const relaxed_capture relaxed;
    const lock held(mutex_);
    turns_.finish(how);
  }
  /// Waits for all work that may use the arrays, through a view or a slice too.
  static void begin_change() {
    recording::require_none();
    synchronize();
  }
  void commit(columns&& changed) {
    columns_.swap(changed);
    stamp_.revoke();
  }

  [[nodiscard]] located<Key, Value> locate(const Key& key) const {
    const auto [position, is_found] = search(key);
    return is_found ? entry_at(position, false) : located<Key, Value>{};
  }
  bool remove(const Key& key) {
    const auto [position, is_found] = search(key);
    if (!is_found) return false;
    begin_change();
    commit(columns_.spliced(position, 1, 0));
    return true;
  }
  located<Key, Value> place(single_call how, const Key& key, [[maybe_unused]] const Value& value) {
    const auto [position, is_found] = search(key);
    if (!is_found) {
      begin_change();
      const Key own = this->lasting(key);
      columns grown = columns_.spliced(position, 0, 1);
      copy_and_wait(grown.keys.data() + position, std::addressof(own), size_of<Key>);
      commit(std::move(grown));
    }
    if (columns::is_map && (!is_found || how == single_call::insert_or_assign))
      copy_and_wait(columns_.values.data() + position, std::addressof(value), size_of<Value>);
    return entry_at(position, !is_found);
  }

  void begin_bulk(stream_handle stream, access how) const {
    if (recording::current != nullptr && empty())
      refuse_to_record("because the flat_map or flat_set is empty. Insert its keys first");
    recording::note_use(bytes_at(columns_.keys.data(), size()));
    const lock held(mutex_);
    turns_.wait_turn(stream, how);
  }
  void end_bulk(stream_handle stream, access how) const {
    const lock held(mutex_);
    turns_.end_turn(stream, how);
  }

  template <class Executor, class Keys, class Out, class Missing>
  void look_up_all(Executor executor, extent auto n, Keys keys, Out out,
                   const Missing& missing) const {
    // The output may be the map's own values.
    const Value* values = columns_.values.data();
    const index count = std::ssize(columns_.values);
    const bool overlaps = overlap_in(executor, values, count, out, n) != overlap::none;
    const auto copy = detail::scratch_copy(executor, overlaps ? count : 0, values);
    search_all(executor, sorted(), n, keys,
               write_value<Value, Out, Missing>{overlaps ? copy.data() : values, out, missing});
  }
  template <class Executor, class Keys>
  void erase_all(Executor executor, extent auto length, Keys keys) {
    begin_change();
    if (empty()) return;
    const auto marks = scratch<unsigned>(executor, columns_.size());
    set_bytes(marks.data(), 0, columns_.size() * size_of<unsigned>, executor.stream);
    search_all(executor, sorted(), known_size(executor, length), keys, mark_position{marks.data()});
    erase_marked(executor, marks.data());
  }
  template <class Executor, class Predicate>
  void erase_matches(Executor executor, const Predicate& matches) {
    begin_change();
    const auto marks = scratch<unsigned>(executor, columns_.size());
    detail::for_each_index(
        executor, columns_.size(),
        mark_match<visit_entry<Key, const Value, Predicate>>{
            {columns_.keys.data(), columns_.values.data(), matches}, marks.data()});
    erase_marked(executor, marks.data());
  }
  template <class Visited, class Executor, class F>
  void visit_all(Executor executor, const F& f) const {
    detail::for_each_index(
        executor, columns_.size(),
        visit_entry<Key, Visited, F>{columns_.keys.data(),
                                     const_cast<columns&>(columns_).values.data(), f});
  }

  template <class Executor, class Keys, class Values>
  void insert_all(Executor executor, extent auto length, Keys keys,
                  [[maybe_unused]] Values values) {
    const index n = checked_size(executor, length, keys);
    columns batch = columns::with_size(n, get_allocator());
    copy_apart(executor, n, detail::converted_to<Key>(keys), batch.keys.data());
    if constexpr (columns::is_map)
      copy_apart(executor, n, detail::converted_to<Value>(values), batch.values.data());
    insert_batch(executor, batch);
  }

  /// Sorts the batch, keeps the first entry of each key, and adds those whose keys are new.
  template <class Executor>
  void insert_batch(Executor executor, columns& batch) {
    const index n = batch.size();
    detail::sort_as<true>(executor, n, batch.entries(),
                          columns::on_entries(detail::sort_order<Key>(order())));
    if (detail::find_adjacent(executor, n, same_place(), detail::read_only(batch.keys.data())) <
        n) {
      const auto same = columns::on_entries(same_place());
      batch.shrink_to(detail::compact(executor, n, batch.entries(), batch.entries(),
                                      keep_run_starts<std::remove_const_t<decltype(same)>>{same}));
    }
    add_distinct(executor, batch, [](columns& /*all*/, const unsigned* /*is_old*/) {});
  }

  /// Adds the entries of a sorted batch of distinct keys whose keys are new. If the batch has other
  /// entries, calls `update(all, is_old)` with the container's next arrays and a mark for each
  /// entry of the batch.
  template <class Executor, class Update>
  void add_distinct(Executor executor, columns& batch, Update update) {
    const index n = batch.size();
    if (n == 0) return;
    if (empty()) {
      adopt_text(executor, batch);
      wait(executor.stream);
      const bool is_wasteful = batch.keys.capacity() > 2 * batch.keys.size();
      return commit(is_wasteful ? batch.spliced(0, 0, 0) : std::move(batch));
    }
    const auto is_old = scratch<unsigned>(executor, n);
    search_all(executor, sorted(), n, detail::read_only(batch.keys.data()),
               mark_sought{is_old.data()});
    const index added = count_unmarked(executor, n, is_old.data());
    if (added == 0) {
      update(columns_, is_old.data());
      return wait(executor.stream);
    }
    columns fresh = batch.unmarked(executor, is_old.data(), added);
    adopt_text(executor, fresh);
    columns all = columns::with_size(columns_.size() + added, get_allocator());
    merge_into(executor,
               both_sorted(columns_.entries(), columns_.size(), fresh.entries(), added,
                           columns::on_entries(order())),
               all.entries());
    if (added < n) update(all, is_old.data());
    wait(executor.stream);
    commit(std::move(all));
  }

  /// Begins a bulk insert. Returns the number of keys, after checking that they all fit.
  template <class Executor, class Keys>
  static index checked_size(Executor executor, extent auto length, [[maybe_unused]] Keys keys) {
    begin_change();
    const index n = known_size(executor, length);
    if constexpr (may_change_key<Key, value_of<Keys>>) {
      detail::for_each_index(executor, n,
                             check_key<Key, Keys>{keys, deferred_failures::of_this_thread()});
      wait(executor.stream);
    }
    return n;
  }

  /// Calls `use(i, is_found, position)` for each of the keys.
  template <class Executor, extent N, class Keys, class Use>
  void search_all(Executor executor, const sorted_keys<Key, Less>& among, N n, Keys keys,
                  const Use& use) const {
    const auto out = sink_of<index>(check_bound<Key, Less, Keys, Use>{among, keys, use});
    const auto run = [&](auto size) {
      detail::search_each<answer::lower>(executor, size, among.data, n,
                                         detail::converted_to<Key>(keys), out, order());
    };
    if constexpr (known_to_host<N>) {
      run(among.size);
    } else {
      run(as_device_size(among.size));
    }
  }

  [[nodiscard]] auto order() const { return detail::key_order<Key>(less_.get()); }
  [[nodiscard]] auto same_place() const { return is_same_place<decltype(order())>{order()}; }
  [[nodiscard]] sorted_keys<Key, Less> sorted(const columns& arrays) const {
    return {arrays.keys.data(), arrays.size(), less_.get()};
  }
  [[nodiscard]] sorted_keys<Key, Less> sorted() const { return sorted(columns_); }

  function_box<Less> less_;
  columns columns_;

 private:
  friend keyed;
  template <class, class>
  friend class sorted_view;

  /// Prepares for a view, and returns the stamp by which it checks that the arrays still exist.
  [[nodiscard]] stamp lend() const {
    finish_calls(access::changes);
    const lock held(mutex_);
    return stamp_.get();
  }

  void exchange_with(flat_container& other) noexcept {
    std::swap(this->text_, other.text_);
    std::swap(less_, other.less_);
    columns_.swap(other.columns_);
    stamp_.swap(other.stamp_);
    std::swap(turns_, other.turns_);
  }

  [[nodiscard]] pair<index, bool> search(const Key& key) const {
    recording::require_none();
    finish_calls(access::changes);
    return evaluate<pair<index, bool>>(device(), search_for_key<Key, Less>{sorted(), key});
  }
  [[nodiscard]] located<Key, Value> entry_at(index position, bool is_new) const {
    return {columns_.keys.data() + position,
            detail::value_at(const_cast<Value*>(columns_.values.data()), position), is_new};
  }

  template <class Executor>
  static index count_unmarked(Executor executor, index n, const unsigned* marks) {
    return count_kept(executor, n, positions(), is_unmarked{marks});
  }
  template <class Executor>
  void erase_marked(Executor executor, const unsigned* marks) {
    const index kept = count_unmarked(executor, columns_.size(), marks);
    wait(executor.stream);
    if (columns_.size() > kept) commit(columns_.unmarked(executor, marks, kept));
  }
  template <class Executor>
  void adopt_text([[maybe_unused]] Executor executor, [[maybe_unused]] columns& added) {
    if constexpr (OwnsText)
      this->text_.adopt(executor, added.size(), key_in_array{added.keys.data()}, get_allocator());
  }

  [[nodiscard]] bool equals(const flat_container& other) const {
    if (size() != other.size()) return false;
    finish_calls(access::reads);
    other.finish_calls(access::reads);
    const entries_differ<Key, Value, Less> differ{
        sorted(), other.columns_.keys.data(), columns_.values.data(), other.columns_.values.data()};
    return detail::find_first(device(), columns_.size(), differ, positions()) == columns_.size();
  }

  mutable mutex mutex_;  ///< Several host threads may make const calls at once.
  mutable stamp_owner stamp_;
  mutable stream_turns turns_;
};

}  // namespace dstl::detail
