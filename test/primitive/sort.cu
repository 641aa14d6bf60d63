// The GPU's sort, on inputs that reach each way of splitting and of finishing.
#include <bit>
#include <cmath>
#include <functional>

#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

using dstl::detail::random_bits;
using word = std::uint64_t;

/// Gives the bits of key `i` of `n`, of which a narrow type takes the highest.
struct distribution {
  const char* name;
  word (*at)(word i, word n);
};
word noise(word i) { return random_bits(7, static_cast<index>(i)); }

/// Whether the first round's sample of 1,024 takes position `i`.
bool is_sampled(word i, word n) {
  const auto stretch = static_cast<index>(n / 1024);
  const auto position = static_cast<index>(i);
  return position % stretch ==
         dstl::detail::random_below(stretch, random_bits(n, position / stretch));
}

constexpr distribution distributions[] = {
    {"uniform", [](word i, word) { return noise(i); }},
    {"all equal", [](word, word) { return word{0x4040404040404040}; }},
    {"the highest bit", [](word i, word) { return noise(i) << 63U; }},
    {"the lowest bits", [](word i, word) { return noise(i) & 0x100000001; }},
    {"few and rare others",
     [](word i, word) { return i % 50'001 == 9 ? noise(i) : noise(i) % 9 << 32U; }},
    {"falling", [](word i, word n) { return (n - i) << 36U; }},
    {"every magnitude", [](word i, word) { return noise(i) >> noise(~i) % 64; }},
    {"mostly narrow", [](word i, word) { return noise(i) >> (i % 100 == 0 ? 0 : 20U); }},
    {"repeated", [](word i, word n) { return noise(noise(i) % (n / 300 + 1)); }},
    {"repeated, some in close pairs",
     [](word i, word n) {
       const word which = noise(i) % (n / 80 + 1);
       return which % 50 == 1 ? noise(which - 1) ^ word { 1 } << 32U : noise(which);
     }},
    {"against the sample",
     [](word i, word n) { return noise(i) >> (is_sampled(i, n) ? 0 : 12U); }}};

template <class T>
std::vector<T> keys_from(const distribution& kind, index n) {
  std::vector<T> keys(n);
  for (index i = 0; i < n; ++i) {
    const word bits = kind.at(i, n) >> (64 - 8 * sizeof(T));
    std::memcpy(&keys[i], &bits, sizeof(T));
  }
  return keys;
}

/// One block's, one and two steps of merging, and enough for rounds of splitting. The simulator
/// takes one in `every`, by its seed.
template <class T, class Check>
void for_each_input(const Check& check, int every = 1) {
  const index most = dstl::is_simulator || is_small_run() ? 132'001 : 500'001;
  int turn = number_in("DSTL_SIMULATOR_SEED", 0);
  for (const distribution& kind : distributions) {
    ++turn;
    for (const index n : {index{5000}, index{9001}, index{70'001}, most}) {
      if ((dstl::is_simulator || is_small_run()) && ++turn % every != 0) continue;
      BOOST_TEST_CONTEXT(n << " keys, " << kind.name) { check(keys_from<T>(kind, n)); }
    }
  }
}

template <class T>
bool have_same_bytes(const dstl::vector<T>& actual, const std::vector<T>& expected) {
  return std::memcmp(dstl::to_host(actual).data(), expected.data(), expected.size() * sizeof(T)) ==
         0;
}

template <class T>
void check_sort(std::vector<T> host) {
  dstl::vector<T> v(host);
  dstl::sort(v);
  std::sort(host.begin(), host.end());
  BOOST_TEST(holds(v, host));
}

using integers = boost::mpl::list<std::int8_t, std::uint32_t, std::int64_t>;

BOOST_AUTO_TEST_CASE_TEMPLATE(integers_sort, T, integers) {
  for_each_input<T>(check_sort<T>, sizeof(T) == 4 ? 2 : 6);
}

/// Floating point of any bits, and of values that even bins suit.
template <class T, class Check>
void for_each_real_input(const Check& check) {
  for_each_input<T>(check, 8);
  std::mt19937 engine(1);
  std::vector<T> normal(dstl::is_simulator || is_small_run() ? 132'001 : 500'001);
  for (T& x : normal) x = std::round(std::normal_distribution<T>(0, 200)(engine)) / 8;
  normal[5] = INFINITY;
  normal[6] = -NAN;
  check(normal);
}

BOOST_AUTO_TEST_CASE(floats_sort_stably_and_descending) {
  for_each_real_input<float>([](std::vector<float> host) {
    dstl::vector<float> v(host);
    dstl::stable_sort(v, std::greater<>{});
    dstl::stable_sort(host, std::greater<>{});
    BOOST_TEST(have_same_bytes(v, host));
  });
}

BOOST_AUTO_TEST_CASE(doubles_sort) {
  for_each_real_input<double>([](std::vector<double> host) {
    dstl::vector<double> v(host);
    dstl::sort(v);
    std::sort(host.begin(), host.end(),
              [](double a, double b) { return std::strong_order(a, b) < 0; });
    BOOST_TEST(have_same_bytes(v, host));
  });
}

template <class Value, class Less>
void check_pairs(std::vector<unsigned> host, Less less) {
  std::vector<int> order(host.size());
  std::iota(order.begin(), order.end(), 0);
  dstl::vector<unsigned> keys(host);
  dstl::vector<Value> values(std::vector<Value>(order.begin(), order.end()));
  dstl::sort_by_key(keys, values, less);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return less(host[a], host[b]); });
  std::stable_sort(host.begin(), host.end(), less);
  BOOST_TEST(holds(keys, host));
  BOOST_TEST(holds(values, std::vector<Value>(order.begin(), order.end())));
}

struct by_high_bits {
  DSTL_FN bool operator()(unsigned a, unsigned b) const { return a >> 4U < b >> 4U; }
};

BOOST_AUTO_TEST_CASE(values_keep_their_order) {
  for_each_input<unsigned>([](const auto& keys) { check_pairs<int>(keys, std::less<>{}); }, 4);
}

constexpr distribution with_outliers[] = {
    {"narrow",
     [](word i, word) { return i % 50 == 0 ? noise(i) : word{1} << 62U | noise(i) >> 12U; }},
    {"near and far",
     [](word i, word) {
       return noise(i) >> (i % 100 == 0 ? 2U : i % 100 == 1 ? 10U : 20U);
     }},
    {"few values and a sentinel",
     [](word i, word) { return i % 100 == 0 ? ~word{0} : noise(i) % 200 << 32U; }}};

// Only a segment that takes two rounds leaves its outliers to the end bins. Wide values make that
// a short one.
BOOST_AUTO_TEST_CASE(outliers_join_the_end_bins) {
  int turn = number_in("DSTL_SIMULATOR_SEED", 0);
  for (const distribution& kind : with_outliers) {
    if (dstl::is_simulator && ++turn % 3 != 0) continue;
    BOOST_TEST_CONTEXT(kind.name) {
      check_pairs<record<15>>(keys_from<unsigned>(kind, 270'001), std::less<>{});
      if (dstl::is_simulator || is_small_run()) continue;
      check_sort(keys_from<std::int64_t>(kind, 5'000'001));
      const auto numbers = keys_from<unsigned>(kind, 5'000'001);
      check_sort(numbers);
      check_sort(std::vector<double>(numbers.begin(), numbers.end()));
    }
  }
}

BOOST_AUTO_TEST_CASE(wide_values_follow_a_comparison) {
  for_each_input<unsigned>([](const auto& keys) { check_pairs<record<10>>(keys, by_high_bits{}); },
                           8);
}

BOOST_AUTO_TEST_CASE(lone_keys_follow_a_comparison_stably) {
  for_each_input<unsigned>(
      [](std::vector<unsigned> host) {
        dstl::vector<unsigned> v(host);
        dstl::stable_sort(v, by_high_bits{});
        std::stable_sort(host.begin(), host.end(), by_high_bits{});
        BOOST_TEST(holds(v, host));
      },
      4);
}

struct always {
  DSTL_FN bool operator()(unsigned /*a*/, unsigned /*b*/) const { return true; }
};

BOOST_AUTO_TEST_CASE(a_comparison_that_is_no_order_still_ends) {
  for (const index n : {70'001, 132'001, 500'001}) {
    if (n > many()) continue;
    dstl::vector<unsigned> v(n, 7);
    dstl::sort(v, always{});
    BOOST_TEST(holds(v, std::vector<unsigned>(n, 7)));
  }
}

BOOST_AUTO_TEST_CASE(selection_on_a_stream) {
  const dstl::stream stream;
  for_each_input<unsigned>(
      [&](std::vector<unsigned> host) {
        dstl::vector<unsigned> v(host);
        dstl::vector<unsigned> least(7);
        const index nth = std::ssize(host) / 3;
        dstl::partial_sort_copy(dstl::on(stream), v, least);
        dstl::nth_element(dstl::on(stream), v, v.begin() + nth);
        auto result = dstl::to_host(v);
        std::sort(result.begin(), result.begin() + nth);
        std::sort(result.begin() + nth + 1, result.end());
        std::sort(host.begin(), host.end());
        BOOST_TEST(same(result, host));
        BOOST_TEST(holds(least, {host.begin(), host.begin() + 7}));
      },
      8);
}

}  // namespace test
