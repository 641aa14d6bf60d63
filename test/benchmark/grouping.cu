// Rows N1 to N10: scattering, grouping and joining.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scatter.h>

#include <dstl/algorithm.hpp>
#include <dstl/join.hpp>
#include <dstl/numeric.hpp>
#include <dstl/unordered_map.hpp>

#include "cub_peer.hpp"
#include "plain_table.hpp"

namespace bench {
namespace {

using namespace containers;
using u32 = unsigned;
using words = dstl::vector<u32>;

enum class spread : unsigned char { shuffled, uniform, sorted, nearly_sorted, few, zipf };
constexpr const char* spread_names[] = {"shuffled",      "uniform", "sorted",
                                        "nearly sorted", "few",     "Zipf"};

/// Returns one of `2^bits` indices for each of `2^count_bits` positions.
struct index_at {
  spread kind;
  int bits;
  int count_bits;

  DSTL_FN u32 operator()(index i) const {
    const u32 mask = (1U << bits) - 1;
    const auto random = static_cast<u32>(dstl::detail::random_bits(3, i));
    auto at = static_cast<u32>(i >> (count_bits - bits));
    switch (kind) {
      case spread::shuffled:
        for (u32 round = 0; round < 3; ++round) {
          at = (at * 0x9e3779b1U + round) & mask;
          at ^= at >> bits / 2;
        }
        return at;
      case spread::sorted:
        return at;
      case spread::nearly_sorted:
        return (at & ~63U) | (at * 37 & 63);
      case spread::few:
        return random % 1000 * 0x9e3779b1U & mask;
      case spread::zipf:
        return (static_cast<u32>(exp2f(static_cast<float>(bits) * random_at<float>{1}(i))) - 1) &
               mask;
      default:
        return random & mask;
    }
  }
};

words indices_of(spread kind, int bits, int count_bits) {
  return words(dstl::views::iota(0, 1 << count_bits) |
               dstl::views::transform(index_at{kind, bits, count_bits}));
}
std::string named(const std::string& work, spread kind) {
  return work + ", " + spread_names[static_cast<int>(kind)];
}

peer thrust_scatters(auto values, const words& indices, words& out) {
  return thrust_takes([&] {
    thrust::scatter(thrust::device, values, values + std::ssize(indices), indices.data(),
                    out.data());
  });
}

void compare_scatter(spread kind, double target) {
  const words indices = indices_of(kind, 28, 28);
  words ours(1 << 28);
  words theirs(1 << 28);
  const words values = indices_of(kind, 28, 28);
  // Thrust has no check, so only the scattered case pays for ours.
  const auto scatter = [&] {
    kind == spread::shuffled ? dstl::scatter(values, indices, ours)
                             : dstl::scatter(values, indices, ours, dstl::no_check);
  };
  report_speedup(named("scatter of 2^28", kind), target, seconds(scatter),
                 thrust_scatters(values.data(), indices, theirs));
  require(ours == theirs, "scatter");
}

const row n1("N1", [] { compare_scatter(spread::shuffled, 3.5); });

const row n2("N2", [] {
  const words p = indices_of(spread::shuffled, 28, 28);
  words ours(1 << 28);
  words theirs(1 << 28);
  report_speedup("invert_permutation of 2^28", 3.5,
                 seconds([&] { dstl::invert_permutation(p, ours); }),
                 thrust_scatters(thrust::counting_iterator<u32>(0), p, theirs));
  require(ours == theirs, "invert_permutation");
  report_speedup("permute of 2^28", 3.5,
                 seconds([&] { dstl::permute(ours, p); }, [&] { ours = p; }),
                 thrust_scatters(p.data(), p, theirs));
  require(ours == theirs, "permute");
});

__global__ void add_plainly(const u32* values, const u32* indices, u32* out) {
  atomicAdd(&out[indices[thread_number()]], values[thread_number()]);
}

void compare_scatter_reduce(spread kind, int bits, double target, auto... tag) {
  const words indices = indices_of(kind, bits, 27);
  const auto values = random_vector<u32>(1 << 27);
  words ours(1 << bits);
  words theirs(1 << bits);
  report_speedup(named("scatter_reduce of 2^27 into " + power_of_two(bits), kind), target,
                 seconds([&] { dstl::scatter_reduce(values, indices, ours, tag...); },
                         [&] { dstl::fill(ours, 0); }),
                 {"atomicAdd", seconds(launching(add_plainly, 1 << 27, values.data(),
                                                 indices.data(), theirs.data()),
                                       [&] { dstl::fill(theirs, 0); })});
  require(ours == theirs, "scatter_reduce");
}

const row n3("N3", [] {
  compare_scatter_reduce(spread::uniform, 27, 3);
  compare_scatter_reduce(spread::uniform, 10, 3);
});

const row n4("N4", [] {
  for (const spread kind : {spread::sorted, spread::nearly_sorted, spread::few}) {
    compare_scatter(kind, 0.95);
    compare_scatter_reduce(kind, 27, 0.95, dstl::no_check);
  }
  const words indices = indices_of(spread::shuffled, 28, 28);
  words ours(1 << 28);
  words theirs(1 << 28);
  report_speedup("gather of 2^28, shuffled", 0.95,
                 seconds([&] { dstl::gather(indices, indices, ours); }), thrust_takes([&] {
                   thrust::gather(thrust::device, indices.data(), indices.data() + indices.size(),
                                  indices.data(), theirs.data());
                 }));
  require(ours == theirs, "gather");
});

const row n5("N5", [] {
  for (const auto& [bits, target] : {std::pair{14, 80}, {16, 40}, {20, 25}}) {
    for (const spread kind : {spread::uniform, spread::zipf, spread::sorted}) {
      const words values = indices_of(kind, bits, 28);
      words counts(1 << bits);
      report_bandwidth(named("histogram of 2^28 in " + power_of_two(bits) + " bins", kind),
                       gibibyte, target, seconds([&] { dstl::histogram(values, counts); }));
      require(dstl::reduce(counts) == 1U << 28U && counts[77] == dstl::count(values, 77U),
              "histogram");
    }
  }
});

const row n6("N6", [] {
  constexpr index n = 1 << 26;
  const words keys = different_keys<u32>(n);
  dstl::unordered_map<u32, u32> map(n);
  report_speedup("insert_range of 2^26 into an empty map", 3,
                 seconds([&] { map.insert_range(keys, keys); }, [&] { map.clear(); }),
                 {"plain table", plain_table_takes(n).insert});
  words found(n);
  map.find_each(keys, found, 0);
  require(found == keys, "insert_range");
});

template <int Words>
struct totals {
  u32 each[Words];
  DSTL_FN friend bool operator==(const totals& a, const totals& b) {
    return a.each[0] == b.each[0] && a.each[Words - 1] == b.each[Words - 1];
  }
};
template <int Words>
struct totals_of {
  DSTL_FN totals<Words> operator()(u32 x) const {
    totals<Words> made;
    for (u32& word : made.each) word = x++;
    return made;
  }
};
struct own_sum {
  DSTL_FN u32 operator()(u32 a, u32 b) const { return a + b; }
  template <int Words>
  DSTL_FN totals<Words> operator()(totals<Words> a, const totals<Words>& b) const {
    for (int i = 0; i < Words; ++i) a.each[i] += b.each[i];
    return a;
  }
};
struct scrambled {
  DSTL_FN u32 operator()(u32 x) const { return x * 0x2c1b3c6dU; }
};

template <class Value, class Op>
void compare_accumulate(const std::string& what, const dstl::vector<Value>& values, spread kind,
                        int bits, double target, Op op) {
  const auto n = static_cast<int>(values.size());
  words keys = indices_of(kind, bits, 26);
  dstl::transform(keys, keys, scrambled{});
  words sorted_keys(n);
  words groups(n);
  dstl::vector<Value> sorted(n);
  dstl::vector<Value> expected(n);
  dstl::vector<int> count(1);
  const peer cub = cub_takes([&](void* scratch, std::size_t& bytes) {
    std::size_t to_sort = bytes;
    std::size_t to_reduce = bytes;
    dstl::check(cub::DeviceRadixSort::SortPairs(scratch, to_sort, keys.data(), sorted_keys.data(),
                                                values.data(), sorted.data(), n));
    const cudaError_t status =
        cub::DeviceReduce::ReduceByKey(scratch, to_reduce, sorted_keys.data(), groups.data(),
                                       sorted.data(), expected.data(), count.data(), op, n);
    bytes = std::max(to_sort, to_reduce);
    return status;
  });
  dstl::unordered_map<u32, Value> map;
  report_speedup(named(what + ", " + power_of_two(bits) + " keys", kind), target,
                 seconds([&] { map.accumulate(keys, values, op); }, [&] { map = {}; }), cub);
  const int found = count[0];
  map.find_each(groups | dstl::views::take(found), sorted, Value{});
  require(
      std::ssize(map) == found && dstl::equal(expected | dstl::views::take(found), sorted.begin()),
      what);
}

const row n7("N7", [] {
  const auto values = random_vector<u32>(1 << 26);
  for (const auto& [bits, target] : {std::pair{4, 6.0}, {12, 5.0}, {20, 1.8}, {25, 1.3}})
    compare_accumulate("sum of 2^26", values, spread::uniform, bits, target, dstl::plus<>{});
});

const row n8("N8", [] {
  const auto values = random_vector<u32>(1 << 26);
  const auto compare = [](const std::string& what, const auto& terms) {
    for (const int bits : {0, 3, 7, 12, 16, 20, 25})
      compare_accumulate(what, terms, spread::uniform, bits, bits < 12 ? 2 : 1, own_sum{});
    compare_accumulate(what, terms, spread::zipf, 20, 1, own_sum{});
  };
  compare("own sum, 4 bytes", values);
  compare("own sum, 8 bytes",
          dstl::vector<totals<2>>(values | dstl::views::transform(totals_of<2>{})));
  compare("own sum, 24 bytes",
          dstl::vector<totals<6>>(values | dstl::views::transform(totals_of<6>{})));
});

/// Returns the seconds and the bytes of a join that makes `pairs` pairs.
std::pair<double, double> join_takes(const words& left, const words& right, index pairs) {
  words lefts;
  words rights;
  const double time = seconds([&] { dstl::join(left, right, lefts, rights); });
  require(std::ssize(lefts) == pairs &&
              std::ranges::equal(dstl::to_host(lefts | dstl::views::take(9)),
                                 dstl::to_host(rights | dstl::views::take(9)),
                                 [&](u32 i, u32 j) { return left[i] == right[j]; }),
          "join");
  return {time, 4.0 * static_cast<double>(left.size() + right.size() + 2 * pairs)};
}

const row n9("N9", [] {
  constexpr index n = 1 << 26;
  const words left = different_keys<u32>(n);
  words right(n);
  dstl::gather(indices_of(spread::shuffled, 26, 26), left, right);
  const table_figures plain = plain_table_takes(n);
  report_speedup("join of 2^26 with 2^26", 2.3, join_takes(left, right, n).first,
                 {"plain table", plain.insert + plain.find});
});

const row n10("N10", [] {
  const auto report_join = [](const std::string& work, const words& left, const words& right,
                              index pairs) {
    const auto [time, bytes] = join_takes(left, right, pairs);
    report_bandwidth(work, bytes, 40, time);
  };
  const words repeated = indices_of(spread::sorted, 8, 18);
  report_join("join, 1,024 matches for each key", repeated, repeated, 1 << 28);
  report_join("join of 2^20 with 2^26 Zipf keys", indices_of(spread::shuffled, 20, 20),
              indices_of(spread::zipf, 20, 26), 1 << 26);
  report_join("join of 2^16 with 2^28", indices_of(spread::shuffled, 16, 16),
              indices_of(spread::uniform, 16, 28), 1 << 28);
});

}  // namespace
}  // namespace bench
