// Times blocking calls, and prints each beside its peer, its ceiling and its target.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>
#include <dstl/matrix.hpp>
#include <dstl/runtime.hpp>
#include <dstl/utility/hash.hpp>
#include <dstl/vector.hpp>

namespace bench {

using index = std::ptrdiff_t;
using call = std::function<void()>;

inline constexpr index gibibyte = index{1} << 30;

/// The median wall-clock seconds of `work`, warmed up. `reset` runs untimed before each run.
double seconds(const call& work, const call& reset = {});

/// The wall-clock seconds of one run of `work`.
double seconds_once(const call& work);

struct ceilings {
  double copy;    ///< C: bytes read plus written each second by a device-to-device cudaMemcpy.
  double launch;  ///< L: seconds for an empty launch and a wait.
};
const ceilings& ceiling();

/// A peer's name and seconds. No name means no peer.
struct peer {
  const char* name = nullptr;
  double seconds = 0;
};
inline peer thrust_takes(const call& work, const call& reset = {}) {
  return {"Thrust", seconds(work, reset)};
}

/// Each prints one line. A target of 0 means none.
void report_bandwidth(const std::string& work, double bytes, double target_percent, double ours,
                      peer other = {});
void report_latency(const std::string& work, double target_launches, double ours, peer other);
void report_speedup(const std::string& work, double target, double ours, peer other);
void report(const std::string& work, double ours, const std::string& figure,
            const std::string& other, const std::string& target, bool met);

/// Stops the run unless a result is right.
void require(bool is_right, const std::string& work);

/// Adds a row to the program. Define one as a global.
struct row {
  row(const char* name, void (*run)()) noexcept;
};

/// Uniform in `[0, 1)` for floating point, and in `[0, 250)` for integers.
template <class T>
struct random_at {
  std::uint64_t seed;

  DSTL_FN T operator()(index i) const {
    const std::uint64_t bits = dstl::detail::random_bits(seed, i);
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(bits >> 40U) / static_cast<T>(1 << 24);
    } else {
      return static_cast<T>(bits % 250);
    }
  }
};

template <class Range>
void randomise(Range&& range, std::uint64_t seed = 1) {
  using element = std::ranges::range_value_t<Range>;
  dstl::transform(dstl::views::iota(0, std::ssize(range)), range, random_at<element>{seed});
}

template <class T>
dstl::vector<T> random_vector(index n, std::uint64_t seed = 1) {
  dstl::vector<T> values(n, dstl::no_init);
  randomise(values, seed);
  return values;
}

}  // namespace bench
