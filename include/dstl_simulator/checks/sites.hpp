// Numbers the places from which a program accesses memory.
#pragma once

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
  std::array<std::uintptr_t, 8> calls;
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
    site found{{}, piece};
    std::uint64_t key = piece;
    const frame* each = innermost;
    for (std::uintptr_t& call : found.calls) {
      call = each->return_address;
      key = (key ^ call) * 0x9e3779b97f4a7c15U;
      each = each->caller;
      if (reinterpret_cast<std::uintptr_t>(each) - reinterpret_cast<std::uintptr_t>(stack.data()) >=
          stack.size())
        break;
    }
    auto& [recent_key, number] = recent_[key >> 54U];
    if (recent_key != key) {
      const auto [known, is_new] =
          numbers_.try_emplace(key, sites_.size() >> bits == 0 ? sites_.size() : 0);
      if (is_new && known->second != 0) sites_.push_back(found);
      recent_key = key;
      number = known->second;
    }
    return number;
  }

  const site& operator[](unsigned number) const { return sites_[number]; }

 private:
  std::vector<site> sites_{1};
  std::unordered_map<std::uint64_t, unsigned> numbers_;
  std::array<std::pair<std::uint64_t, unsigned>, 1024> recent_{};
};

}  // namespace dstl::detail::simulator::checks
