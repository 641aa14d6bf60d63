// Runs the rows that the arguments name, whole or by their letter, or else all of them.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>
#include <vector>

#include <cub/version.cuh>

#include "harness.hpp"

namespace bench {
namespace {

std::vector<std::pair<std::string, void (*)()>>& rows() {
  static std::vector<std::pair<std::string, void (*)()>> all;
  return all;
}
const char* current_row = "";
int misses = 0;

__global__ void do_nothing() {}

template <class... Values>
std::string format(const char* pattern, Values... values) {
  char text[64];
  std::snprintf(text, sizeof text, pattern, values...);
  return text;
}

}  // namespace

row::row(const char* name, void (*run)()) noexcept { rows().emplace_back(name, run); }

double seconds_once(const call& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double seconds(const call& work, const call& reset) {
  std::vector<double> times;
  double spent = 0;
  for (int run = -2; run < 3 || (spent < 1 && run < 7) || (spent < 0.04 && run < 1001); ++run) {
    if (reset) reset();
    const double taken = seconds_once(work);
    if (run < 0) continue;
    times.push_back(taken);
    spent += taken;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

const ceilings& ceiling() {
  static const ceilings measured = [] {
    const auto from = random_vector<char>(gibibyte);
    dstl::vector<char> to(gibibyte);
    const double copy = seconds([&] {
      dstl::check(cudaMemcpy(to.data(), from.data(), gibibyte, cudaMemcpyDeviceToDevice));
      dstl::check(cudaStreamSynchronize(cudaStreamLegacy));
    });
    const double launch = seconds([] {
      do_nothing<<<1, 1>>>();
      dstl::check(cudaStreamSynchronize(cudaStreamLegacy));
    });
    return ceilings{2.0 * gibibyte / copy, launch};
  }();
  return measured;
}

void report(const std::string& work, double ours, const std::string& figure,
            const std::string& other, const std::string& target, bool met) {
  std::printf("%-3s %-44s %11.1f us %9s  %-22s %-9s %s\n", current_row, work.c_str(), ours * 1e6,
              figure.c_str(), other.c_str(), target.c_str(), met ? "" : "MISS");
  std::fflush(stdout);
  misses += met ? 0 : 1;
}

void report_bandwidth(const std::string& work, double bytes, double target_percent, double ours,
                      peer other) {
  const double at_ceiling = 100 * bytes / ceiling().copy;
  report(work, ours, format("%.1f%% C", at_ceiling / ours),
         other.name == nullptr ? "" : format("%s %.1f%% C", other.name, at_ceiling / other.seconds),
         target_percent == 0 ? "" : format("%.0f%% C", target_percent),
         at_ceiling / ours >= target_percent);
}

void report_latency(const std::string& work, double target_launches, double ours, peer other) {
  const double launch = ceiling().launch;
  report(work, ours, format("%.2f L", ours / launch),
         format("%s %.2f L", other.name, other.seconds / launch), format("%.2f L", target_launches),
         ours / launch <= target_launches);
}

void report_speedup(const std::string& work, double target, double ours, peer other) {
  report(work, ours, format("%.2fx", other.seconds / ours),
         format("%s %.1f us", other.name, other.seconds * 1e6), format("%.2fx", target),
         other.seconds / ours >= target);
}

void require(bool is_right, const std::string& work) {
  if (!is_right) throw std::logic_error("wrong result from " + work);
}

}  // namespace bench

int main(int argc, char** argv) try {
  using namespace bench;
  std::printf("%s: C = %.0f GB/s, L = %.2f us, CUB and Thrust %d.%d.%d\n",
              dstl::device().name().c_str(), ceiling().copy / 1e9, ceiling().launch * 1e6,
              CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  std::printf("%-3s %-44s %14s %9s  %-22s %s\n", "row", "work", "time", "dstl", "peer", "target");
  std::ranges::sort(rows(), {}, [](const auto& each) {
    return std::pair(each.first[0], std::stoi(each.first.substr(1)));
  });
  for (const auto& [name, run] : rows()) {
    const auto is_asked = [&name](const char* asked) {
      return name == asked || name.substr(0, 1) == asked;
    };
    current_row = name.c_str();
    if (argc == 1 || std::any_of(argv + 1, argv + argc, is_asked)) run();
  }
  std::printf("%d short of target\n", misses);
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark: %s\n", error.what());
  return 1;
}
