// Rows R1 to R7: sorting, across types, sizes and distributions.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/sort.hpp>

#include "cub_peer.hpp"

namespace bench {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

enum class spread : unsigned char {
  uniform,
  normal,
  equal,
  sorted,
  reversed,
  zipf,
  narrow,
  small,
  repeated,
  any_bits
};
constexpr const char* spread_names[] = {"uniform",     "normal",       "all equal",  "sorted",
                                        "reversed",    "Zipf",         "99% narrow", "small",
                                        "100 of each", "any magnitude"};

template <class T>
struct key_at {
  spread kind;
  index n;

  DSTL_FN static double fraction(u64 bits) { return static_cast<double>(bits >> 11U) * 0x1p-53; }
  /// Over all of an integer's values, or over `[0, 1)`.
  DSTL_FN static T scaled(u64 bits) {
    return std::is_integral_v<T> ? static_cast<T>(bits >> (64 - 8 * sizeof(T)))
                                 : static_cast<T>(fraction(bits));
  }

  DSTL_FN T operator()(index i) const {
    const u64 bits = dstl::detail::random_bits(1, i);
    const u64 more = dstl::detail::random_bits(2, i);
    switch (kind) {
      case spread::normal:
        return static_cast<T>(sqrt(-2 * log(1 - fraction(bits))) *
                              cos(6.283185307179586 * fraction(more)));
      case spread::equal:
        return 42;
      case spread::sorted:
        return scaled(UINT64_MAX / n * i);
      case spread::reversed:
        return scaled(UINT64_MAX / n * (n - i));
      case spread::zipf:
        return static_cast<T>(floor(pow(static_cast<double>(n), fraction(bits))));
      case spread::narrow:
        return scaled(more % 100 == 0 ? bits : (u64{1} << 62U) + (bits >> 12U));
      case spread::small:
        return static_cast<T>(bits % (sizeof(T) == 4 ? 1000 : 1 << 24));
      case spread::repeated:
        return scaled(dstl::detail::random_bits(3, static_cast<index>(bits % (n / 100))));
      case spread::any_bits:
        return scaled(bits >> more % (8 * sizeof(T)));
      default:
        return scaled(bits);
    }
  }
};

template <class T>
dstl::vector<T> keys_of(spread kind, index n) {
  dstl::vector<T> keys(n, dstl::no_init);
  dstl::transform(dstl::views::iota(index{0}, n), keys, key_at<T>{kind, n});
  return keys;
}

template <class T>
std::string described(const char* name, spread kind, int exponent) {
  const char* letter = std::is_floating_point_v<T> ? " f" : std::is_signed_v<T> ? " i" : " u";
  return name + (", " + power_of_two(exponent)) + letter + std::to_string(8 * sizeof(T)) + ", " +
         spread_names[static_cast<int>(kind)];
}

/// CUB leaves its result in either of two arrays.
template <class T>
struct two_arrays {
  explicit two_arrays(const dstl::vector<T>& in) : input(in), first(in), second(in) { reset(); }
  void reset() {
    first = input;
    buffer = {first.data(), second.data()};
  }
  [[nodiscard]] const dstl::vector<T>& result() const {
    return buffer.selector == 0 ? first : second;
  }

  const dstl::vector<T>& input;
  dstl::vector<T> first;
  dstl::vector<T> second;
  cub::DoubleBuffer<T> buffer;
};

template <class T>
void sort_keys(spread kind, int exponent, double target) {
  const auto in = keys_of<T>(kind, index{1} << exponent);
  auto ours = in;
  two_arrays<T> theirs(in);
  const std::string work = described<T>("sort", kind, exponent);
  const double time = seconds([&] { dstl::sort(ours); }, [&] { ours = in; });
  const auto by_cub = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, theirs.buffer, 1U << exponent);
  };
  report_speedup(work, target, time, cub_takes(by_cub, [&] { theirs.reset(); }));
  require(dstl::equal(ours, theirs.result()), work);
}

template <class T>
void sort_pairs(spread kind, int exponent, double target) {
  const auto in = keys_of<T>(kind, index{1} << exponent);
  dstl::vector<u32> order(in.size(), dstl::no_init);
  dstl::iota(order, 0U);
  auto keys = in;
  auto values = order;
  two_arrays<T> their_keys(in);
  two_arrays<u32> their_values(order);
  const std::string work = described<T>("by_key", kind, exponent);
  const double time =
      seconds([&] { dstl::stable_sort_by_key(keys, values); }, [&] { keys = in, values = order; });
  const auto by_cub = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, their_keys.buffer, their_values.buffer,
                                           1U << exponent);
  };
  report_speedup(work, target, time,
                 cub_takes(by_cub, [&] { their_keys.reset(), their_values.reset(); }));
  require(dstl::equal(keys, their_keys.result()) && dstl::equal(values, their_values.result()),
          work);
}

struct body {
  float mass;
  int id[3];

  body() = default;
  DSTL_FN body(float given) : mass(given), id{} {}
  DSTL_FN operator float() const { return mass; }
};
struct is_lighter {
  DSTL_FN bool operator()(float a, float b) const { return a < b; }
};

template <class T>
void sort_compared(int exponent, double target) {
  const dstl::vector<T> in(keys_of<float>(spread::uniform, index{1} << exponent));
  auto ours = in;
  auto theirs = in;
  const std::string work =
      "comparator, " + power_of_two(exponent) + " of " + std::to_string(sizeof(T)) + " B";
  const double time = seconds([&] { dstl::stable_sort(ours, is_lighter{}); }, [&] { ours = in; });
  const auto by_cub = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, theirs.data(), 1U << exponent,
                                                is_lighter{});
  };
  report_speedup(work, target, time, cub_takes(by_cub, [&] { theirs = in; }));
  require(dstl::equal(ours, theirs, std::equal_to<float>{}), work);
}

const row r1("R1", [] {
  sort_keys<u32>(spread::uniform, 28, 1.4);
  sort_keys<int>(spread::uniform, 28, 1.4);
  for (const spread kind : {spread::uniform, spread::normal}) sort_keys<float>(kind, 28, 1.4);
});

const row r2("R2", [] {
  sort_keys<u64>(spread::uniform, 28, 2);
  for (const spread kind : {spread::uniform, spread::normal}) sort_keys<double>(kind, 28, 2);
});

const row r3("R3", [] {
  using enum spread;
  for (const spread kind : {equal, sorted, reversed, zipf, narrow, repeated, any_bits}) {
    sort_keys<u32>(kind, 28, 1);
    sort_keys<float>(kind, 28, 1);
    sort_keys<u64>(kind, 28, 1);
    sort_pairs<u32>(kind, 27, 1);
  }
});

const row r4("R4", [] {
  sort_keys<u32>(spread::small, 28, 2.5);
  sort_keys<u64>(spread::small, 28, 2.5);
});

const row r5("R5", [] {
  sort_pairs<u32>(spread::uniform, 27, 1.15);
  sort_pairs<u64>(spread::uniform, 27, 1.6);
});

const row r6("R6", [] {
  for (const int exponent : {10, 14, 17, 20, 24}) {
    sort_keys<u32>(spread::uniform, exponent, 1.1);
    sort_keys<float>(spread::normal, exponent, 1.1);
    sort_keys<u64>(spread::uniform, exponent, 1.1);
    sort_pairs<u32>(spread::uniform, exponent, 1.1);
    sort_pairs<u64>(spread::uniform, exponent, 1.1);
  }
});

const row r7("R7", [] {
  for (const int exponent : {10, 14, 18, 20, 22, 26}) {
    const double target = exponent == 20 || exponent == 26 ? 1.3 : 1;
    sort_compared<float>(exponent, target);
    sort_compared<body>(exponent, target);
  }
});

}  // namespace
}  // namespace bench
