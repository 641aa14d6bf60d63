// Several teams at once, on lengths around the edges of their registers and shared memory.
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/histogram.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/cube.hpp>
#include <dstl/launch.hpp>
#include <dstl/numeric.hpp>
#include <dstl/team.hpp>

#include "support/common.hpp"

namespace test {
namespace {

/// Each step leaves its result in a plane of its own. They share one kernel, and its shared memory.
enum plane : unsigned char { input, sorted, stable, merged, scanned, counted, selected, planes };

template <class Team>
__global__ void __launch_bounds__(1024) chain(Team t, dstl::view<int, 3> all, int group) {
  const auto row = [&](plane p) { return all[p][dstl::team::rank(dstl::block) / group]; };
  const auto n = static_cast<index>(row(input).size());
  dstl::sort(t, row(sorted));
  dstl::stable_sort(t, row(stable), by_tens{});
  const auto first = row(stable).begin();
  dstl::merge(t, row(sorted).begin(), row(sorted).begin() + n / 3, first, first + (n - n / 3),
              row(merged).begin(), by_tens{});
  dstl::inclusive_scan(t, row(input), row(scanned), last_multiple_of_97{});
  dstl::histogram(t, row(input), row(counted));
  dstl::nth_element(t, row(selected), row(selected).begin() + n / 2);
}

template <class Team>
void check(Team t, dim3 block, int group, std::initializer_list<index> lengths) {
  const index teams = (block.x * block.y + group - 1) / group;
  for (const index n : lengths) {
    const auto values = random_values(teams * n, 1000);
    std::vector<int> right;
    for (int p = 0; p < planes; ++p) right.insert(right.end(), values.begin(), values.end());
    dstl::cube<int> all(planes, teams, n, dstl::no_init);
    dstl::copy(right, all);
    dstl::launch(chain<Team>, 1, block, t, all, group);

    auto actual = dstl::to_host(all);
    for (index r = 0; r < teams; ++r) {
      const auto row = [&](std::vector<int>& from, plane p) {
        return std::span(from).subspan((p * teams + r) * n, n);
      };
      std::ranges::sort(row(right, sorted));
      std::ranges::stable_sort(row(right, stable), by_tens{});
      std::ranges::merge(row(right, sorted).first(n / 3), row(right, stable).first(n - n / 3),
                         row(right, merged).begin(), by_tens{});
      const auto in = row(right, input);
      std::inclusive_scan(in.begin(), in.end(), row(right, scanned).begin(), last_multiple_of_97{});
      std::ranges::fill(row(right, counted), 0);
      for (const int x : in) {
        if (x < n) ++row(right, counted)[x];
      }
      std::ranges::sort(row(right, selected));
      std::ranges::sort(row(actual, selected).first(n / 2));
      std::ranges::sort(row(actual, selected).subspan(std::min(n, n / 2 + 1)));
    }
    BOOST_TEST_CONTEXT(n << " elements for teams of " << group) { BOOST_TEST(same(actual, right)); }
  }
}

BOOST_AUTO_TEST_CASE(teams_of_any_size_chain_calls) {
  check(dstl::block, 1, 1, {0, 9, 10, 300});
  check(dstl::block, dim3(11, 3), 33, {1, 256, 297, 298, 1500});
  check(dstl::block, 1024, 1024, {2049});
  check(dstl::warp, dim3(10, 7), 32, {2, 127, 257, 289, 700});
}

BOOST_AUTO_TEST_CASE(teams_of_known_size_chain_calls) {
  check(dstl::block_of<33>, 33, 33, {0, 297, 298, 528, 529, 1200});
  check(dstl::block_of<96>, dim3(16, 6), 96, {1, 256, 257, 864, 865, 1536, 1537, 3000});
  check(dstl::block_of<1024>, 1024, 1024, {100, 9217});
  check(dstl::warp_of<8>, 40, 8, {3, 64, 65, 73, 200});
}

template <class Team>
__global__ void count_samples(Team t, dstl::view<const int> samples, dstl::view<int> counts) {
  dstl::histogram(t, samples, counts);
}

BOOST_AUTO_TEST_CASE(whole_warps_count_few_bins_without_shared_memory) {
  auto samples = random_values(1001, 300);
  samples[3] = -1;
  const dstl::vector<int> on_device(samples);
  for (const int bins : {1, 100, 256, 257}) {
    std::vector<int> right(bins);
    for (const int x : samples) {
      if (x >= 0 && x < bins) ++right[x];
    }
    dstl::vector<int> counts(bins, 9);
    dstl::launch(count_samples<dstl::block_t>, 1, dim3(16, 6), dstl::block, on_device, counts);
    BOOST_TEST(holds(counts, right));
    dstl::launch(count_samples<dstl::warp_t>, 1, 32, dstl::warp, on_device, counts);
    BOOST_TEST(holds(counts, right));
  }
}

/// Sorts each row in one thread, and counts the comparisons.
__global__ void sort_rows(dstl::view<int, 2> m, dstl::view<long long> comparisons) {
  long long count = 0;
  dstl::sort(m[threadIdx.x], [&count](int a, int b) { return ++count, a < b; });
  comparisons[threadIdx.x] = count;
}

/// An adversary, which settles each value only when a comparison needs it, and as badly as it
/// can, makes up this input.
std::vector<int> worst_input(int n) {
  std::vector<int> value(n, n);
  std::vector<int> positions(n);
  std::iota(positions.begin(), positions.end(), 0);
  int settled = 0;
  int candidate = 0;
  const auto less = [&](int a, int b) {
    if (value[a] == n && value[b] == n) value[a == candidate ? a : b] = settled++;
    if (value[a] == n || value[b] == n) candidate = value[a] == n ? a : b;
    return value[a] < value[b];
  };
  dstl::detail::sort_elements(dstl::detail::thread_executor{}, n, positions.data(),
                              dstl::detail::unchecked<decltype(less)>{less});
  return value;
}

BOOST_AUTO_TEST_CASE(one_thread_sorts_any_pattern_in_n_log_n) {
  constexpr int n = 4096;
  std::vector<int> rows = worst_input(n);
  const auto random = random_values(n, 1 << 30);
  for (int pattern = 0; pattern < 7; ++pattern) {
    for (int i = 0; i < n; ++i) {
      const int of_pattern[] = {i, -i, 5, std::min(i, n - i), i % 37, random[i] % 3, random[i]};
      rows.push_back(of_pattern[pattern]);
    }
  }
  dstl::matrix<int> m(8, n, dstl::no_init);
  dstl::vector<long long> comparisons(8);
  dstl::copy(rows, m);
  dstl::launch(sort_rows, 1, 8, m, comparisons);
  for (auto row = rows.begin(); row != rows.end(); row += n) std::sort(row, row + n);
  BOOST_TEST(holds(m, rows));
  BOOST_TEST(std::ranges::max(dstl::to_host(comparisons)) < 5 * 12 * n);
}

/// Thread `n` sorts the first `n` elements of its row.
__global__ void sort_prefixes(dstl::view<int, 2> m) {
  int* row = &m(threadIdx.x, 0);
  dstl::sort(row, row + threadIdx.x);
}

BOOST_AUTO_TEST_CASE(one_thread_sorts_every_short_length) {
  constexpr index n = 260;
  auto rows = random_values(n * n, 500);
  dstl::matrix<int> m(n, n, dstl::no_init);
  dstl::copy(rows, m);
  dstl::launch(sort_prefixes, 1, n, m);
  for (index i = 0; i < n; ++i) std::sort(rows.begin() + i * n, rows.begin() + i * n + i);
  BOOST_TEST(holds(m, rows));
}

template <int N>
__global__ void order_local_arrays(dstl::view<const int, 2> in, dstl::view<int, 3> out) {
  int held[4][N];
  for (auto& copy : held) dstl::copy(in[threadIdx.x], copy);
  dstl::sort(held[0]);
  dstl::sort(&held[1][0], &held[1][0] + N);
  dstl::stable_sort(held[2], by_tens{});
  dstl::nth_element(held[3], held[3] + N / 2);
  dstl::fill(held[3], int{held[3][N / 2]});
  for (int call = 0; call < 4; ++call) dstl::copy(held[call], out[threadIdx.x][call]);
}

template <int N>
void check_local_arrays() {
  constexpr index threads = 256;
  auto values = random_values(threads * N, 60);
  for (int& x : values) x -= 30;
  dstl::matrix<int> in(threads, N, dstl::no_init);
  dstl::cube<int> out(threads, 4, N);
  dstl::copy(values, in);
  dstl::launch(order_local_arrays<N>, 1, threads, in, out);
  std::vector<int> right;
  for (auto first = values.begin(); first != values.end(); first += N) {
    std::vector<int> stably(first, first + N);
    std::ranges::stable_sort(stably, by_tens{});
    std::sort(first, first + N);
    for (int copies = 0; copies < 2; ++copies) right.insert(right.end(), first, first + N);
    right.insert(right.end(), stably.begin(), stably.end());
    right.insert(right.end(), N, first[N / 2]);
  }
  BOOST_TEST(holds(out, right));
}

BOOST_AUTO_TEST_CASE(one_thread_orders_local_arrays) {
  check_local_arrays<1>();
  check_local_arrays<9>();
  check_local_arrays<25>();
}

/// A network that sorts every sequence of zeros and ones sorts anything.
template <int N, bool Stable>
bool sorts_all_bits() {
  for (unsigned start = 0; start < 1U << N; ++start) {
    unsigned bits = start;
    dstl::detail::network<N, Stable>::run([&](int low, int high) {
      if ((bits >> low & 1U) < (bits >> high & 1U)) bits ^= 1U << low | 1U << high;
    });
    if ((bits & (bits + 1)) != 0) return false;
  }
  return true;
}

BOOST_AUTO_TEST_CASE(networks_sort) {
  BOOST_TEST((sorts_all_bits<3, false>() && sorts_all_bits<10, false>()));
  BOOST_TEST((sorts_all_bits<16, false>() && sorts_all_bits<9, true>()));
}

}  // namespace
}  // namespace test
