// Adds up the counts for each source line, and prints them as a table.
#pragma once

#include <cstdio>

#include <dstl_simulator/checks/counts.hpp>

namespace dstl::detail::simulator::checks {

/// The requests of one kind that one source line makes.
struct line_counts {
  std::string access;  ///< For example, "global load".
  request_totals totals;

  [[nodiscard]] const char* unit() const {
    return totals.worst.is_shared ? "wavefronts" : "sectors";
  }
  [[nodiscard]] bool is_wasteful() const { return totals.cost > totals.least_cost; }
  [[nodiscard]] int percent_active() const {
    return static_cast<int>((100 * totals.active_lanes + 16 * totals.requests) /
                            (32 * totals.requests));
  }
};

struct kernel_report {
  std::string title;
  std::map<source_line, std::vector<line_counts>> lines;
};

/// Returns a report for each kernel that has accesses in the user's own code.
inline std::vector<kernel_report> reports_of(const request_counter& counter,
                                             const site_list& sites) {
  std::vector<kernel_report> reports;
  for (const kernel_counts& kernel : counter.kernels()) {
    kernel_report report{
        kernel.name + ", launched " +
            (kernel.launches == 1 ? "once" : std::to_string(kernel.launches) + " times"),
        {}};
    for (const auto& [key, totals] : kernel.sites) {
      const source_line line = line_to_blame(sites[key.first].calls);
      if (!line.is_users()) continue;
      const access_kind kind = totals.worst.kind;
      const std::string access = std::string(key.second ? "shared " : "global ") +
                                 (kind >= access_kind::atomic_write ? "atomic"
                                  : writes(kind)                    ? "store"
                                                                    : "load");
      std::vector<line_counts>& kinds = report.lines[line];
      auto found = std::ranges::find(kinds, access, &line_counts::access);
      if (found == kinds.end())
        found = kinds.insert(writes(kind) ? found : kinds.begin(), {access, {}});
      found->totals.add(totals);
    }
    if (!report.lines.empty()) reports.push_back(std::move(report));
  }
  return reports;
}

inline void print_table(const kernel_report& report) {
  int width = 4;
  for (const auto& [line, kinds] : report.lines)
    width = std::max(width, static_cast<int>(line.name().size()));
  std::printf("\nKernel %s\n%-*s  %-13s %10s %7s %10s %10s %10s\n", report.title.c_str(), width,
              "line", "access", "requests", "active", "sectors", "wavefronts", "at best");
  for (const auto& [line, kinds] : report.lines) {
    for (const line_counts& each : kinds) {
      const std::string cost = std::to_string(each.totals.cost);
      const bool is_shared = each.totals.worst.is_shared;
      std::printf("%-*s  %-13s %10s %6d%% %10s %10s %10s%s\n", width, line.name().c_str(),
                  each.access.c_str(), std::to_string(each.totals.requests).c_str(),
                  each.percent_active(), is_shared ? "" : cost.c_str(),
                  is_shared ? cost.c_str() : "", std::to_string(each.totals.least_cost).c_str(),
                  !each.is_wasteful() ? ""
                  : is_shared         ? "  bank conflicts"
                                      : "  not coalesced");
    }
  }
}

}  // namespace dstl::detail::simulator::checks
