// Rows X1 to X3 share this: other elements, sizes and alignments. Each line is a call's worst size
// against Thrust.
#pragma once

#include <thrust/execution_policy.h>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/copy.hpp>

#include "harness.hpp"

namespace bench {

template <int Words>
struct words {
  int word[Words];

  words() = default;
  DSTL_FN words(int value) {
    for (int& each : word) each = value;
  }
  DSTL_FN words operator+(words other) const {
    for (int i = 0; i < Words; ++i) other.word[i] += word[i];
    return other;
  }
  DSTL_FN bool operator<(const words& other) const { return word[0] < other.word[0]; }
  DSTL_FN bool operator==(const words& other) const { return word[0] == other.word[0]; }
};

// A debug build, which only shows that the sweep compiles, takes one type.
#ifndef DSTL_SWEEP_TYPES
#define DSTL_SWEEP_TYPES short, int, double, words<3>, words<4>
#endif

template <class... Types>
void for_each_type(const auto& run) {
  (run(std::type_identity<Types>{}), ...);
}

using sized_call = std::function<void(index)>;

/// The same work in both libraries, on `n` elements.
struct rivals {
  sized_call ours;
  sized_call theirs;
  sized_call prepare = {};  ///< Runs once for a size.
  sized_call reset = {};    ///< Runs untimed before each call.
  sized_call verify = {};   ///< Runs once for a size, after the timing.
};

/// Tries odd sizes from 2^10 elements up to `most`.
inline void worst_size(const std::string& work, index most, const rivals& calls) {
  double worst = 1e9;
  index worst_n = 0;
  double worst_time = 0;
  for (index power = 1 << 10; power / 16 < most; power *= 16) {
    const index n = std::min(power + 1, most);
    const auto timed = [&](const sized_call& each) {
      return seconds([&] { each(n); }, calls.reset ? call([&] { calls.reset(n); }) : call());
    };
    if (calls.prepare) calls.prepare(n);
    const double time = timed(calls.ours);
    const double ratio = timed([&](index size) {
                           calls.theirs(size);
                           dstl::synchronize();
                         }) /
                         time;
    if (calls.verify) calls.verify(n);
    if (ratio < worst) std::tie(worst, worst_n, worst_time) = std::tuple(ratio, n, time);
  }
  report_speedup(work + ", n = " + std::to_string(worst_n), 1 / 1.05, worst_time,
                 {"Thrust", worst * worst_time});
}

/// Never decreases, by random steps that leave some repeats, or many in a narrow type.
template <class T>
struct rising {
  index n;
  std::uint64_t seed;

  DSTL_FN T operator()(index i) const {
    const index step = 2 * i + static_cast<index>(dstl::detail::random_bits(seed, i) % 3);
    return T(static_cast<int>(sizeof(T) < 4 ? step * 15'000 / n : step / 2));
  }
};

/// Two inputs that start one element in, and an output, of 1 GiB each.
template <class T>
class sweep {
 public:
  static constexpr index most = gibibyte / dstl::detail::size_of<T> - 1;

  sweep()
      : a_(random_vector<short>(most + 1, 1)), b_(random_vector<short>(most + 1, 2)), out_(a_) {}

  /// Each call is `call(a, b, out, n)`, and must leave the same output as its rival.
  void compare(const std::string& work, const auto& ours, const auto& theirs) {
    rivals calls{[&](index n) { ours(a_.begin() + 1, b_.begin() + 1, out_.begin(), n); },
                 [&](index n) { theirs(a_.data() + 1, b_.data() + 1, out_.data(), n); }};
    run(work, calls);
  }

  /// Each call is `call(b, data, n)`, where `data` starts as a copy of `a`. It gives the end of
  /// what is to be compared.
  void compare_in_place(const std::string& work, const auto& ours, const auto& theirs) {
    rivals calls{[&](index n) { kept_ = ours(b_.begin() + 1, out_.begin(), n) - out_.begin(); },
                 [&](index n) { kept_ = theirs(b_.data() + 1, out_.data(), n) - out_.data(); }};
    calls.reset = [this](index n) { restore(n); };
    run(work, calls);
  }

  /// From here on, the first `n` of each input are in order.
  void sort_inputs() { is_sorted_ = true; }

 private:
  void restore(index n) { dstl::copy_n(a_.begin() + 1, n, out_); }

  void run(const std::string& work, rivals& calls) {
    calls.prepare = [this](index n) {
      if (!is_sorted_) return;
      dstl::transform(dstl::views::iota(0, n + 1), a_, rising<T>{n, 1});
      dstl::transform(dstl::views::iota(0, n + 1), b_, rising<T>{n, 2});
    };
    calls.verify = [&](index n) {
      const auto result_of = [&](const sized_call& each) {
        restore(n);
        kept_ = n;
        each(n);
        return dstl::vector<T>(out_.begin(), out_.begin() + kept_);
      };
      require(dstl::equal(result_of(calls.ours), result_of(calls.theirs)), work);
    };
    worst_size(work + ", " + std::to_string(sizeof(T)) + " B", most, calls);
  }

  dstl::vector<T> a_;
  dstl::vector<T> b_;
  dstl::vector<T> out_;
  index kept_ = 0;
  bool is_sorted_ = false;
};

}  // namespace bench

// One call, spelled once for both libraries.
#define BOTH(name, ...)                                                                           \
  #name,                                                                                          \
      [&]([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto out, index n) { \
        dstl::name(__VA_ARGS__);                                                                  \
      },                                                                                          \
      [&]([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto out, index n) { \
        thrust::name(thrust::device, __VA_ARGS__);                                                \
      }
#define BOTH_IN_PLACE(name, ...)                                                               \
  #name, [&]([[maybe_unused]] auto b, auto data, index n) { return dstl::name(__VA_ARGS__); }, \
      [&]([[maybe_unused]] auto b, auto data, index n) {                                       \
        return thrust::name(thrust::device, __VA_ARGS__);                                      \
      }
