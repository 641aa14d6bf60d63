// Numbers the places from which a program accesses memory.
#pragma once

#include <bit>
#include <unordered_map>

#include <dstl/runtime/simulator/observer.hpp>
#include <dstl_simulator/checks/source.hpp>

namespace dstl::detail::simulator::checks {

/// What x86-64 and AArch64 keep at a function's frame pointer.
struct frame {
  const frame* caller;
  std::uintptr_t return_address;
};

/// One load or store instruction, reached through one chain of calls.
struct site {
  static constexpr std::size_t depth = 8;
  std::array<std::uintptr_t, depth> calls;
  /// An access of an odd size is cut into pieces, and each piece is a site.
  unsigned piece;

  /// Returns whether this site comes first in the program's text, as far as the machine code shows.
  [[nodiscard]] bool precedes(const site& other) const {
    auto own = std::ranges::find(calls, 0U);
    auto others = std::ranges::find(other.calls, 0U);
    while (own != calls.begin() && others != other.calls.begin()) {
      if (*--own != *--others) return *own < *others;
    }
    return other.piece > piece;
  }
};

class site_list {
 public:
  /// An access's record has this many bits for its site. Any further sites share number 0.
  static constexpr int bits = 17;

  /// Returns the number of the site that called the function whose frame is `innermost`. It follows
  /// frames only within `stack`.
  unsigned number_of(const frame* innermost, std::span<const char> stack, unsigned piece) {
    std::uint64_t key = piece;
    for_each_call(innermost, stack, [&](std::uintptr_t call) { key = std::rotl(key, 13) + call; });
    auto& [recent_key, number] = recent_[key * 0x9e3779b97f4a7c15U >> 52U];
    if (recent_key != key) number = look_up(recent_key = key, innermost, stack, piece);
    return number;
  }

  const site& operator[](unsigned number) const { return sites_[number]; }

 private:
  static void for_each_call(const frame* each, std::span<const char> stack,
                            std::invocable<std::uintptr_t> auto visit) {
    for (std::size_t i = 0; i < site::depth; ++i) {
      visit(each->return_address);
      each = each->caller;
      if (reinterpret_cast<std::uintptr_t>(each) - reinterpret_cast<std::uintptr_t>(stack.data()) >=
          stack.size())
        break;
    }
  }

  [[gnu::noinline]] unsigned look_up(std::uint64_t key, const frame* innermost,
                                     std::span<const char> stack, unsigned piece) {
    site found{{}, piece};
    for_each_call(innermost, stack,
                  [next = found.calls.begin()](std::uintptr_t call) mutable { *next++ = call; });
    const auto [known, is_new] =
        numbers_.try_emplace(key, sites_.size() >> bits == 0 ? sites_.size() : 0);
    if (is_new && known->second != 0) sites_.push_back(found);
    return known->second;
  }

  std::vector<site> sites_{1};
  std::unordered_map<std::uint64_t, unsigned> numbers_;
  std::array<std::pair<std::uint64_t, unsigned>, 4096> recent_{};
};

}  // namespace dstl::detail::simulator::checks
