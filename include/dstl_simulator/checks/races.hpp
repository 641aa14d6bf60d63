// Compares each access with the earlier accesses to its words, and reports a race.
#pragma once

#include <optional>

#include <dstl_simulator/checks/messages.hpp>
#include <dstl_simulator/checks/repeats.hpp>

namespace dstl::detail::simulator::checks {

/// Returns whether two accesses to the same bytes are a race if nothing orders them.
inline bool can_race(const access_record& a, const access_record& b, bool is_shared) {
  using enum access_kind;
  if (!writes(a.kind()) && !writes(b.kind())) return false;
  // A compare-and-swap loop usually starts with an ordinary read, whose value is only a guess.
  if (std::min(a.kind(), b.kind()) == read && std::max(a.kind(), b.kind()) == compare_and_swap)
    return false;
  if (is_ordinary(a.kind()) || is_ordinary(b.kind())) return true;
  // Old code uses volatile shared memory on the assumption that a warp's lanes run in step.
  return is_shared && is_volatile(a.kind()) && is_volatile(b.kind()) &&
         a.thread.warp() == b.thread.warp();
}

class race_detector {
 public:
  explicit race_detector(situation& now) : now_(now) {}

  repeat_filter repeats;
  /// The counts need to see every access, so they turn this off.
  bool skips_repeats = true;

  /// Adds an access to the history of each word that it covers.
  [[gnu::always_inline]] void record(region& memory, const access& made, thread_number thread,
                                     unsigned site) {
    // If no other operation can overlap this one, all that ran before it can be forgotten.
    const operation* running = now_.operations.running();
    const bool is_alone = running != nullptr && now_.operations.is_running_alone();
    const moment oldest = !is_alone                 ? 1
                          : memory.has_host_records ? running->queued
                                                    : running->started;
    const std::uintptr_t end = made.address + made.bytes;
    for (std::uintptr_t first = made.address; first < end; first = (first | 3U) + 1) {
      const unsigned bytes =
          0xfU >> (4 - std::min<std::size_t>(end - first, 4)) << first % 4 & 0xfU;
      const access_record added{now_.order.now(), site, bytes, made.kind, thread};
      const scope readers = record(memory, memory.word_at(first), made, added, oldest);
      if (!is_in_kernel || !skips_repeats) continue;
      if (bytes == 0xfU && is_ordinary(made.kind) && !rewrite_) {
        repeats.allow(first, writes(made.kind) ? scope::writing_thread : readers);
      } else if (writes(made.kind)) {
        repeats.forget(first);
      }
    }
  }

  /// An update that acquires a word has seen the earlier atomic writes to it, so it can stand for
  /// them. That is why the last block to take a ticket may reset the counter.
  static void forget_atomic_writes(region& memory, std::uintptr_t address) {
    for (const auto& layer : memory.history) {
      if (layer && layer[memory.word_at(address)].kind() >= access_kind::atomic_write)
        layer[memory.word_at(address)].fields = 0;
    }
  }

  /// Reports the last race between two writes, unless the second one changed nothing.
  void settle_rewrite() {
    if (!rewrite_) return;
    const inside_checks guard;
    const access& made = rewrite_->made;
    if (std::memcmp(rewrite_->old_value.data(), std::bit_cast<const void*>(made.address),
                    made.bytes) != 0)
      report(*rewrite_);
    rewrite_.reset();
  }

 private:
  struct race {
    region memory;  ///< A copy of the region's extent and name, because the original may move.
    access made;
    access_record earlier;
    access_record later;
    std::array<char, 16> old_value;
  };

  /// Adds `added` to one word's history. If it is a read, returns who else may repeat it. It
  /// ignores the records from before `oldest`.
  [[gnu::always_inline]] scope record(region& memory, std::size_t word, const access& made,
                                      const access_record& added, moment oldest) {
    constexpr int unused = 9;
    std::optional<access_record> rival;
    access_record* replaced = nullptr;
    int best_score = -1;
    scope has_read = scope::thread;
    scope may_read = scope::grid;
    for (std::size_t layer = 0;
         layer < region::history_depth && (memory.history[layer] || best_score < unused); ++layer) {
      access_record& old = memory.history_at(layer, word);
      int score = unused;
      if (old.time() >= oldest) {
        const bool is_implied = (old.bytes() & ~added.bytes()) == 0 &&
                                (added.kind() == access_kind::write || added.kind() == old.kind());
        const bool is_rival = (old.bytes() & added.bytes()) != 0 &&
                              can_race(old, added, memory.kind == region_kind::shared);
        const bool is_before =
            (is_implied || is_rival) && (added.thread == host_thread || is_ordered(old, is_rival));
        if (is_rival && !is_before &&
            (!rival || reads(old.kind()) || added.kind() != access_kind::write))
          rival = old;
        if (is_implied && is_before) {
          old.fields = 0;  // Whatever races with the old access also races with the new one.
        } else {
          // It is best to replace an access of the same kind, and by a nearby thread.
          const std::uint32_t distance = old.thread.value ^ added.thread.value;
          score = (old.kind() == added.kind() ? 6
                   : writes(old.kind())       ? 0
                                              : 3) +
                  (distance < 32     ? 2
                   : distance < 1024 ? 1
                                     : 0);
          if (writes(old.kind())) {
            may_read = std::min(may_read, who_knows_of(old));
          } else if (old.bytes() == 0xfU && is_implied) {
            has_read = std::max(has_read, distance < 32     ? scope::warp
                                          : distance < 1024 ? scope::block
                                                            : scope::grid);
          }
        }
      }
      if (score > best_score) {
        best_score = score;
        replaced = &old;
      }
    }
    *replaced = added;
    if (rival) found_race(memory, made, *rival, added);
    return std::min(has_read, may_read);
  }

  /// Returns whether an earlier access is ordered before what the running operation does next. Only
  /// a thorough test considers fences, which takes a search.
  bool is_ordered(const access_record& old, bool is_thorough) {
    const operation& running = *now_.operations.running();
    if (old.time() < running.queued) return true;
    if (old.thread == host_thread) return false;
    if (old.time() < running.started)
      return now_.operations.is_running_alone() ||
             running.waits_for(now_.operations.at(old.time()));
    return !is_in_kernel || now_.known.covers(old.thread, old.time()) ||
           (is_thorough &&
            now_.order.has_acquired(now_.state->order, now_.thread, old.thread, old.time()));
  }

  /// Returns which of the threads around the running one also know of a write that it knows of.
  [[nodiscard]] scope who_knows_of(const access_record& write) const {
    if (!is_in_kernel || write.time() < now_.operations.running()->started) return scope::grid;
    if (write.thread.block() == now_.thread.block() && write.time() < now_.known.barrier)
      return scope::block;
    return write.thread.warp() == now_.thread.warp() && write.time() < now_.known.whole_warp
               ? scope::warp
               : scope::thread;
  }

  /// Two threads may write the same value, as they do to raise a flag. The value is not yet known,
  /// so `settle_rewrite` decides later.
  [[gnu::cold, gnu::noinline]] void found_race(const region& memory, const access& made,
                                               const access_record& earlier,
                                               const access_record& later) {
    race found{
        {memory.begin, memory.bytes, memory.kind, memory.margin, memory.symbol, memory.calls},
        made,
        earlier,
        later,
        {}};
    if (!is_in_kernel || reads(earlier.kind()) || reads(later.kind()) ||
        made.bytes > found.old_value.size())
      report(found);
    std::memcpy(found.old_value.data(), std::bit_cast<const void*>(made.address), made.bytes);
    rewrite_ = std::move(found);
  }

  [[noreturn]] void report(const race& found) const {
    const auto operation_of = [&](const access_record& one) {
      return one.thread == host_thread ? nullptr : &now_.operations.at(one.time());
    };
    const auto line_of = [&](const access_record& one) {
      const operation* during = operation_of(one);
      const bool is_copy = during != nullptr && during->kernel.empty();
      return line_to_blame(is_copy ? call_stack(during->calls)
                                   : call_stack(now_.sites[one.site()].calls));
    };
    std::string message =
        "a data race on " + describe(found.memory, found.made.address, found.made.bytes);
    for (const access_record& one : {found.earlier, found.later})
      message += "\n  " + describe(operation_of(one), one.thread) + ' ' + verb_for(one.kind()) +
                 " it\n" + quoted(line_of(one));
    report_error(message + "\n  " +
                 cure_for_race(found.earlier, found.later,
                               found.earlier.time() >= now_.operations.running()->started,
                               line_of(found.earlier) == line_of(found.later)));
  }

  situation& now_;
  std::optional<race> rewrite_;
};

}  // namespace dstl::detail::simulator::checks
