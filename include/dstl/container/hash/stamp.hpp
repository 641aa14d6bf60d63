// Lets a kernel check that the hash table it was given has not been freed or moved.
#pragma once

#include <dstl/memory/queued_work.hpp>

namespace dstl::detail {

/// A validity check for a table. `cell` points to a word of device memory that is never freed, and
/// that word holds `value` for as long as the table exists.
struct stamp {
  const unsigned* cell = nullptr;
  unsigned value = 0;

  DSTL_FN void require_current() const {
    if (cell == nullptr) fail<std::logic_error>("dstl: this view has not been given a container");
    if (*cell != value)
      fail<std::logic_error>(
          "dstl: this view or graph is of a hash container that has since grown or been "
          "destroyed; reserve enough first, or take the view again");
  }
};

/// Owns a table's `stamp`. The stamp is allocated on first use, and invalidated on destruction.
class stamp_owner : non_copyable {
 public:
  ~stamp_owner() { revoke(); }

  void swap(stamp_owner& other) noexcept { std::swap(own_, other.own_); }

  [[nodiscard]] bool is_held() const { return own_ != nullptr; }
  [[nodiscard]] bool is_current() const { return is_held() && own_->context == context_id(); }

  stamp get() {
    if (own_ == nullptr) own_ = per_context<cells>().take();
    return {own_->cell, own_->value};
  }

  /// Invalidates the stamp, after the work queued on `last_user` has finished.
  void revoke(stream_handle last_user = default_stream()) noexcept {
    try {
      if (is_current()) per_context<cells>().renew(own_, last_user);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the context is lost.
    }
    own_ = nullptr;
  }

 private:
  struct entry {
    unsigned* cell;
    unsigned value;
    unsigned long long context;
    entry* next;
    entry* older;  ///< Links all entries, so that a leak checker sees them as reachable.
  };

  /// The pool of stamp cells for one context.
  class cells {
   public:
    entry* take() {
      if (entry* idle = idle_.take()) return idle;
      [[maybe_unused]] const relaxed_capture relaxed;
      const lock held(mutex_);
      if (left_ == 0) {
        page_ = static_cast<unsigned*>(allocate_device(page_cells * sizeof(unsigned)));
        const auto pause = recording::paused();
        set_words(page_, 0U, page_cells, writer_);
        wait_quietly(writer_);
        left_ = page_cells;
      }
      return newest_ = new entry{page_ + --left_, 0, context_id(), nullptr, newest_};
    }

    /// Changes a cell's value, which invalidates its stamps, and returns the cell to the pool.
    void renew(entry* old, stream_handle last_user) {
      [[maybe_unused]] const relaxed_capture relaxed;
      if (last_user != default_stream()) queued_work::order(writer_, last_user);
      const auto pause = recording::paused();
      set_words(old->cell, ++old->value, 1, writer_);
      wait_quietly(writer_);
      idle_.give_back(old);
    }

   private:
    static constexpr index page_cells = 1024;

    static stream new_writer() {
      [[maybe_unused]] const relaxed_capture relaxed;
      return stream(non_blocking_stream);
    }

    mutex mutex_;
    stream writer_ = new_writer();
    free_list<entry> idle_;
    entry* newest_ = nullptr;
    unsigned* page_ = nullptr;
    index left_ = 0;
  };

  entry* own_ = nullptr;
};

}  // namespace dstl::detail
