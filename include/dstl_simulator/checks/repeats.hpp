// Recognises the accesses whose checks could find nothing new. Most of a kernel's are of that kind.
//
// Once two threads of a warp have read a word, any write that races with a third lane's read also
// races with one of the first two. So the third read needs no record, until the warp next
// synchronises. The same holds for a block and for a grid. A checked access therefore leaves a
// stamp on its word, which says who may repeat it, and until when.
#pragma once

#include <dstl_simulator/checks/memory.hpp>

namespace dstl::detail::simulator::checks {

/// Who may access a word without a check. Each scope but the first allows only reads.
enum class scope : unsigned char { writing_thread, thread, warp, block, grid };

class repeat_filter {
 public:
  /// Returns whether the running thread needs no check for an ordinary access to the whole word.
  [[nodiscard, gnu::always_inline]] bool allows(std::uintptr_t address, bool is_write) const {
    const std::uint64_t found = entries_[slot_of(address)] ^ tag_of(address);
    if (is_write) return found == stamp(scope::writing_thread);
    return found == stamp(scope::grid) || found == stamp(scope::block) ||
           found == stamp(scope::warp) || found == stamp(scope::thread) ||
           found == stamp(scope::writing_thread);
  }

  void allow(std::uintptr_t address, scope who) {
    entries_[slot_of(address)] = tag_of(address) ^ stamp(who);
  }
  void forget(std::uintptr_t address) {
    if (entries_[slot_of(address)] != 0)
      entries_[slot_of(address)] = 0;  // Unused pages take no RAM.
  }

  /// Makes the stamps for a thread, from the times at which its grid, block and warp last
  /// synchronised, and the present time. No other thread or block has the same times.
  void make_stamps(moment started, const local_knowledge& known, moment now) {
    const auto make = [](moment time, unsigned which) { return (time * 64 + which) << tag_bits; };
    stamps_ = {make(now, 32), make(now, 33),
               make(std::max(known.barrier, known.whole_warp), known.thread.rank() / 32),
               make(known.barrier, 34), make(started, 35)};
  }

 private:
  /// The table is direct-mapped. An entry holds a stamp, and the address bits that its slot lacks.
  static constexpr unsigned slot_bits = 19;
  static constexpr unsigned tag_bits = 48 - 2 - slot_bits;

  static std::size_t slot_of(std::uintptr_t address) {
    return address / 4 % (std::size_t{1} << slot_bits);
  }
  static std::uint64_t tag_of(std::uintptr_t address) { return address / 4 >> slot_bits; }
  [[nodiscard]] std::uint64_t stamp(scope who) const {
    return stamps_[static_cast<std::size_t>(who)];
  }

  lazy_array<std::uint64_t> entries_ = make_lazy_array<std::uint64_t>(std::size_t{1} << slot_bits);
  std::array<std::uint64_t, 5> stamps_{};
};

}  // namespace dstl::detail::simulator::checks
