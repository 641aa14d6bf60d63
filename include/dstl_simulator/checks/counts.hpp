// Counts the memory requests that a GPU would make.
//
// The simulator runs a warp's lanes one after another, so each lane's accesses are first listed.
// The lists are then replayed side by side, in the order of the program's text. The accesses that
// lanes make at the same instruction, in the same round of a loop, are one request.
#pragma once

#include <map>
#include <optional>

#include <dstl_simulator/checks/memory.hpp>

namespace dstl::detail::simulator::checks {

inline constexpr unsigned sector_bytes = 32;
inline constexpr unsigned bank_count = 32;

/// One instruction's accesses by the active lanes of a warp.
struct request {
  bool is_shared;
  access_kind kind;
  unsigned bytes;  ///< For each lane.
  unsigned lanes = 0;
  std::array<std::uintptr_t, 32> addresses{};

  [[nodiscard]] bool has(unsigned lane) const { return (lanes >> lane & 1U) != 0; }

  /// Returns the different pieces of `size` bytes that some of the lanes access, in ascending
  /// order.
  [[nodiscard]] std::vector<std::uintptr_t> pieces(unsigned size, unsigned first_lane = 0,
                                                   unsigned count = 32) const {
    std::vector<std::uintptr_t> found;
    for (unsigned lane = first_lane; lane < first_lane + count; ++lane) {
      for (auto piece = addresses[lane] / size; has(lane) && piece * size < addresses[lane] + bytes;
           ++piece)
        found.push_back(piece);
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }

  /// Returns how many lanes shared memory serves at a time. That is 128 bytes' worth, or twice as
  /// many lanes if they load in pairs from the same address.
  [[nodiscard]] unsigned lanes_served_together() const {
    const auto pair_up = [&](unsigned distance) {
      for (unsigned lane = 0; lane < 32; ++lane) {
        if (has(lane) && has(lane ^ distance) && addresses[lane] != addresses[lane ^ distance])
          return false;
      }
      return true;
    };
    return std::min(32U, 128 / bytes * (!writes(kind) && (pair_up(1) || pair_up(2)) ? 2 : 1));
  }

  /// Returns the sectors of global memory, or the wavefronts of shared memory, that the request
  /// takes.
  [[nodiscard]] unsigned cost() const {
    if (!is_shared) return static_cast<unsigned>(pieces(sector_bytes).size());
    const unsigned together = lanes_served_together();
    unsigned wavefronts = 0;
    for (unsigned first = 0; first < 32; first += together) {
      std::array<unsigned, bank_count> words_in{};
      for (const std::uintptr_t word : pieces(4, first, together)) ++words_in[word % bank_count];
      wavefronts += std::ranges::max(words_in);
    }
    return wavefronts;
  }

  /// Returns the cost if the same data were laid out as well as it could be.
  [[nodiscard]] unsigned least_cost() const {
    if (!is_shared)
      return static_cast<unsigned>(divide_up(std::ssize(pieces(bytes)) * bytes, sector_bytes));
    const unsigned together = lanes_served_together();
    unsigned groups = 0;
    for (unsigned first = 0; first < 32; first += together)
      groups += (lanes >> first & ~0U >> (32 - together)) != 0 ? 1 : 0;
    return groups;
  }
};

struct request_totals {
  std::uint64_t requests = 0;
  std::uint64_t active_lanes = 0;
  std::uint64_t cost = 0;
  std::uint64_t least_cost = 0;
  /// The request that wasted most, and how much that was.
  request worst{};
  unsigned worst_waste = 0;

  void add(const request_totals& other) {
    if (requests == 0 || other.worst_waste > worst_waste) {
      worst = other.worst;
      worst_waste = other.worst_waste;
    }
    requests += other.requests;
    active_lanes += other.active_lanes;
    cost += other.cost;
    least_cost += other.least_cost;
  }
};

struct kernel_counts {
  std::string name;
  std::uint64_t launches = 0;
  /// By site, and by whether the memory is shared.
  std::map<std::pair<unsigned, bool>, request_totals> sites;
};

class request_counter {
 public:
  struct access {
    std::uintptr_t address;
    unsigned site;
    unsigned char bytes;
    access_kind kind;
    bool is_shared;
  };

  explicit request_counter(const site_list& sites) : sites_(sites) {}

  /// The kernels, in the order of their first launches.
  [[nodiscard]] const std::deque<kernel_counts>& kernels() const { return kernels_; }

  void start_kernel(std::uintptr_t function, const std::string& name) {
    kernel_counts*& known = by_function_[function];
    if (known == nullptr) known = &kernels_.emplace_back(kernel_counts{name, 0, {}});
    kernel_ = known;
    ++kernel_->launches;
  }

  void add(unsigned lane, const access& made) { lists_[lane].push_back(made); }

  /// Turns the accesses that one warp's lanes have listed into requests.
  void replay() {
    find_loops();
    std::array<std::size_t, 32> done{};
    for (std::optional<unsigned> site = next_site(done, std::nullopt); site;
         site = next_site(done, site)) {
      std::optional<request> made;
      for (unsigned lane = 0; lane < 32; ++lane) {
        if (done[lane] == lists_[lane].size()) continue;
        const access& next = lists_[lane][done[lane]];
        if (next.site != site || (made && made->is_shared != next.is_shared)) continue;
        if (!made) made = request{next.is_shared, next.kind, next.bytes};
        made->lanes |= 1U << lane;
        made->addresses[lane] = next.address;
        ++done[lane];
      }
      const request& whole = made.value();  // NOLINT(*-optional-access): some lane is at the site.
      const unsigned cost = whole.cost();
      const unsigned least = whole.least_cost();
      kernel_->sites[{*site, whole.is_shared}].add(
          {1, static_cast<unsigned>(std::popcount(whole.lanes)), cost, least, whole, cost - least});
    }
    for (auto& list : lists_) list.clear();
  }

 private:
  [[nodiscard]] bool precedes(unsigned a, unsigned b) const {
    return a != b && sites_[a].precedes(sites_[b]);
  }

  /// A lane that goes back in the text has shown where a loop starts and ends.
  void find_loops() {
    loop_ends_.clear();
    for (const auto& list : lists_) {
      for (std::size_t i = 1; i < list.size(); ++i) {
        if (precedes(list[i - 1].site, list[i].site)) continue;
        unsigned& end = loop_ends_.try_emplace(list[i].site, list[i].site).first->second;
        if (precedes(end, list[i - 1].site)) end = list[i - 1].site;
      }
    }
  }
  [[nodiscard]] unsigned end_of_loop(unsigned start) const {
    const auto found = loop_ends_.find(start);
    return found == loop_ends_.end() ? start : found->second;
  }

  /// Returns the site that the warp executes after `last`. Lanes that start a loop's next round
  /// wait for the others to finish this one, and lanes that leave a loop wait for it to end.
  [[nodiscard]] std::optional<unsigned> next_site(const std::array<std::size_t, 32>& done,
                                                  std::optional<unsigned> last) const {
    std::optional<unsigned> onward;
    std::optional<unsigned> back;
    for (unsigned lane = 0; lane < 32; ++lane) {
      if (done[lane] == lists_[lane].size()) continue;
      const unsigned site = lists_[lane][done[lane]].site;
      if (!last || precedes(*last, site)) {
        if (!onward || precedes(site, *onward)) onward = site;
      } else if (!back || (end_of_loop(site) == end_of_loop(*back)
                               ? precedes(site, *back)
                               : precedes(end_of_loop(site), end_of_loop(*back)))) {
        back = site;  // The innermost loop goes first.
      }
    }
    return back && (!onward || precedes(end_of_loop(*back), *onward)) ? back : onward;
  }

  const site_list& sites_;
  std::array<std::vector<access>, 32> lists_;
  std::map<unsigned, unsigned> loop_ends_;
  std::deque<kernel_counts> kernels_;
  std::map<std::uintptr_t, kernel_counts*> by_function_;
  kernel_counts* kernel_ = nullptr;
};

}  // namespace dstl::detail::simulator::checks
