// The calls that split their input by destination, at the sizes where they do so.
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/histogram.hpp>
#include <dstl/algorithm/scatter_reduce.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/iterator.hpp>
#include <dstl/unordered_map.hpp>
#include <dstl/unordered_set.hpp>

#include "support/common.hpp"

namespace test {
namespace {

/// Enough 8-byte elements to fill the cache twice over.
index past_the_cache() { return dstl::detail::current_card().cache_bytes / 4 + 1001; }

std::vector<int> shuffled(index n) {
  std::vector<int> all(n);
  std::iota(all.begin(), all.end(), 0);
  std::shuffle(all.begin(), all.end(), std::minstd_rand());
  return all;
}

BOOST_AUTO_TEST_CASE(a_sample_tells_scattered_indices_from_local_ones) {
  constexpr index n = 1 << 19;
  const auto is_split = [&](auto index_at) {
    std::vector<unsigned> indices(n);
    for (unsigned i = 0; i < n; ++i) indices[i] = index_at(i);
    const dstl::vector<unsigned> given(indices);
    dstl::detail::regrouped<unsigned, dstl::detail::no_values> items({}, n);
    items.consider(given.data(), given.data(), dstl::detail::stretch_of{{}, 23},
                   dstl::detail::transformed(given.data(), dstl::detail::stretch_of{{}, 6}),
                   {512, false, 0});
    return items.may_have_moved();
  };
  BOOST_TEST(is_split([](unsigned i) { return dstl::detail::quick_bits(i); }));
  BOOST_TEST(!is_split([](unsigned i) { return i; }));
  BOOST_TEST(!is_split([](unsigned i) { return dstl::detail::quick_bits(i % 1000); }));
}

BOOST_AUTO_TEST_CASE(a_large_scatter_changes_only_its_targets,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const index n = past_the_cache();
  auto indices = shuffled(n);
  const auto values = random_values<long>(n, 1 << 30);
  dstl::vector<long> out(n, -1);
  std::vector<long> expected(n, -1);
  indices.resize(n * 2 / 3);
  const dstl::vector<long> some(values.begin(), values.begin() + std::ssize(indices));
  for (index i = 0; i < std::ssize(indices); ++i) expected[indices[i]] = values[i];
  dstl::scatter(some, dstl::vector<int>(indices), out);
  BOOST_TEST(holds(out, expected));

  indices.back() = static_cast<int>(n);
  BOOST_CHECK_THROW(dstl::scatter(some, dstl::vector<int>(indices), out), std::out_of_range);
  BOOST_TEST(holds(out, expected));
}

BOOST_AUTO_TEST_CASE(a_large_permutation_is_applied_in_place,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const index n = past_the_cache();
  const auto order = shuffled(n);
  std::vector<long> inverse(n);
  for (index i = 0; i < n; ++i) inverse[order[i]] = i;
  const dstl::vector<int> p(order);
  dstl::vector<long> x(n);
  dstl::invert_permutation(p, x);
  BOOST_TEST(holds(x, inverse));
  dstl::copy(p, x);
  dstl::permute(x, p);
  std::iota(inverse.begin(), inverse.end(), 0);
  BOOST_TEST(holds(x, inverse));
}

BOOST_AUTO_TEST_CASE(each_replay_of_a_scatter_chooses_its_own_way,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const index n = past_the_cache();
  dstl::bounded_vector<int> indices(n);
  dstl::vector<long> totals(n);
  const dstl::graph add(
      [&](const dstl::stream& s) { dstl::scatter_reduce(dstl::on(s), indices, indices, totals); });
  std::vector<long> expected(n);
  for (const auto& each : {random_values(n / 2 + 7, static_cast<int>(n)), random_values(n / 2, 5),
                           std::vector{3, 3}}) {
    dstl::copy(each, indices);
    add.launch();
    for (const int i : each) expected[i] += i;
    BOOST_TEST(holds(totals, expected));
  }
}

BOOST_AUTO_TEST_CASE(a_large_insert_keeps_old_values_and_reuses_erased_slots,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const index n = past_the_cache() * 2 / 3;
  const dstl::vector<int> keys(shuffled(n));
  dstl::unordered_map<int, int> map(n);
  map.insert_range(dstl::vector{-1, 5, 6, 7}, dstl::vector{10, 20, 30, 40});
  map.erase(6);
  map.insert_range(keys, keys);
  BOOST_TEST(map.size() == n + 1);
  dstl::vector<int> found(n);
  map.find_each(keys, found, -2);
  auto expected = dstl::to_host(keys);
  for (int& value : expected) value = value == 5 ? 20 : (value == 7 ? 40 : value);
  BOOST_TEST(holds(found, expected));
  const dstl::unordered_set<long> set(keys);
  set.contains_each(keys, found);
  BOOST_TEST(set.size() == n);
  BOOST_TEST(holds(found, std::vector(n, 1)));
}

BOOST_AUTO_TEST_CASE(mostly_distinct_keys_are_totalled_with_a_frequent_one,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const index n = past_the_cache();
  auto keys = random_values(n, static_cast<int>(n));
  // The sample sees scattered keys in one stretch, which is enough to split them all.
  for (index i = dstl::is_simulator ? 0 : n / 2; i < n; i += dstl::is_simulator ? 60 : 2)
    keys[i] = -1;
  std::vector<long> expected(n + 1);
  for (const int key : keys) expected[key + 1] += key;
  const dstl::vector<int> given(keys);
  dstl::unordered_map<int, long> map(n);
  map.accumulate(given, given);
  dstl::vector<long> totals(n + 1);
  map.find_each(dstl::views::iota(-1, static_cast<int>(n)), totals, 0);
  BOOST_TEST(holds(totals, expected));
}

struct halved {
  DSTL_FN std::size_t operator()(int key) const { return key / 2; }
};

BOOST_AUTO_TEST_CASE(a_maps_memory_follows_its_keys_with_any_hash) {
  dstl::unordered_set<int, halved> set;
  set.insert_range(random_values(140'000, 3000));
  BOOST_TEST(set.size() == 3000U);
  BOOST_TEST(set.capacity() < 10'000U);
}

struct add_records {
  template <int Words>
  DSTL_FN record<Words> operator()(record<Words> a, const record<Words>& b) const {
    for (int i = 0; i < Words; ++i) a.words[i] += b.words[i];
    return a;
  }
};

/// A third of the items have one key, and the others are spread over `groups`.
template <class Value, class Op>
void check_totals(index n, int groups, Op op) {
  auto keys = random_values(n, groups);
  for (index i = 0; i < n && groups % 2 != 0; i += 3) keys[i] = groups / 2;
  const auto values = random_values<Value>(n, 3);
  std::vector<Value> expected(groups, Value(0));
  for (index i = 0; i < n; ++i) expected[keys[i]] = op(expected[keys[i]], values[i]);
  const dstl::vector<int> given(keys);
  const dstl::vector<Value> terms(values);

  dstl::vector<Value> totals(groups, Value(0));
  dstl::scatter_reduce(terms, given, totals, op);
  BOOST_TEST(holds(totals, expected));

  const auto all = dstl::views::iota(0, groups);
  dstl::unordered_map<int, Value> map(all, dstl::vector<Value>(groups, Value(0)));
  map.accumulate(given, terms, op);
  map.find_each(all, totals, Value(-1));
  BOOST_TEST(holds(totals, expected));
}

BOOST_AUTO_TEST_CASE(totals_are_right_for_any_number_of_groups) {
  const index n = is_small_run() ? 5000 : std::max<index>(past_the_cache() / 2, 140'000);
  for (const int groups : {1, 128, 4097, 100'000}) {
    BOOST_TEST_CONTEXT(groups << " groups") {
      const index fewer = groups < 100'000 ? n / 8 : n;
      check_totals<int>(fewer, groups, dstl::plus<>{});
      check_totals<double>(n / 8, groups, dstl::plus<>{});
      check_totals<record<2>>(n / 8, groups, add_records{});
      check_totals<record<5>>(fewer, groups, add_records{});
    }
  }
}

BOOST_AUTO_TEST_CASE(a_histogram_can_have_more_bins_than_shared_memory,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const index n = past_the_cache();
  for (const int bins : {20'000, 65'536, 1'000'003}) {
    for (const int spread : {bins + 100, 1000}) {
      auto values = random_values(n, spread);
      for (int& value : values) value = bins + 50 - value;
      std::vector<unsigned> expected(bins);
      for (const int value : values) {
        if (value >= 0 && value < bins) ++expected[value];
      }
      dstl::vector<unsigned> counts(bins, 7);
      dstl::histogram(dstl::vector<int>(values), counts);
      BOOST_TEST(holds(counts, expected));
    }
  }
}

}  // namespace
}  // namespace test
