// Comparisons that are no order, at the sizes that reach each of the GPU's ways to sort and merge.
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/set.hpp>
#include <dstl/segmented.hpp>

#include "property/elements.hpp"

namespace test {

template <class T>
constexpr int kinds = wrong_order<T>::kinds;

/// Each element has its position in its first word.
template <class T>
dstl::vector<T> numbered(index n) {
  std::vector<int> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 1000);
  return std::vector<T>(numbers.begin(), numbers.end());
}

template <class T>
bool has_each_once(const dstl::vector<T>& elements) {
  std::vector<T> all = dstl::to_host(elements);
  std::sort(all.begin(), all.end());
  return all == dstl::to_host(numbered<T>(std::ssize(all)));
}

bool are_different_positions(const dstl::vector<int>& positions, index n) {
  std::vector<int> all = dstl::to_host(positions);
  std::sort(all.begin(), all.end());
  return all.front() >= 0 && all.back() < n &&
         std::adjacent_find(all.begin(), all.end()) == all.end();
}

/// The simulator takes the kinds of comparison in turn.
template <class Check>
void for_each_case(std::initializer_list<index> lengths, Check check) {
  int turn = number_in("DSTL_SIMULATOR_SEED", 1);
  for (const index n : lengths) {
    for (int kind = 0; kind < kinds<int>; ++kind) {
      if ((dstl::is_simulator || is_small_run()) && kind != 1 && ++turn % 5 != 0) continue;
      BOOST_TEST_CONTEXT("n = " << n << ", kind " << kind) { check(n, kind); }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_sort_keeps_small_elements) {
  const index past_the_cache = dstl::is_simulator ? 110'000 : 3 * many() / 2;
  for_each_case({100, 9000, 65'000, many() / 3, past_the_cache}, [](index n, int kind) {
    auto v = numbered<int>(n);
    dstl::sort(v, wrong_order<int>{{}, kind});
    BOOST_TEST(has_each_once(v));
  });
}

BOOST_AUTO_TEST_CASE(a_sort_keeps_keys_with_their_values) {
  for_each_case({9000, 65'000, many() / 4}, [](index n, int kind) {
    auto keys = numbered<int>(n);
    auto values = keys;
    dstl::sort_by_key(keys, values, wrong_order<int>{{}, kind});
    BOOST_TEST(has_each_once(keys));
    BOOST_TEST(holds(values, dstl::to_host(keys)));
  });
}

BOOST_AUTO_TEST_CASE(wide_elements_are_sorted_and_merged_whole) {
  using wide = record<40>;
  for_each_case({100, many() / 30}, [](index n, int kind) {
    const wrong_order<const wide&> order{{}, kind};
    auto v = numbered<wide>(n);
    dstl::stable_sort(v, order);
    BOOST_TEST(has_each_once(v));
    auto out = v;
    dstl::merge(v.first(n / 3), v.last(n - n / 3), out, order);
    BOOST_TEST(has_each_once(out));
    const auto end = dstl::set_intersection(v.first(n / 3), v, out.begin(), order);
    BOOST_TEST((end - out.begin()) <= n / 3);
  });
}

BOOST_AUTO_TEST_CASE(a_merge_of_unsorted_ranges_keeps_them) {
  using element = record<28>;  // Its tiles are so short that a second launch checks their splits.
  constexpr index n = 70'000;
  std::vector<element> shuffled = dstl::to_host(numbered<element>(n));
  std::shuffle(shuffled.begin(), shuffled.end(), std::minstd_rand(1));
  const dstl::vector<element> v = shuffled;
  auto out = v;
  dstl::merge(v.first(n / 3), v.last(n - n / 3), out);
  BOOST_TEST(has_each_once(out));
}

BOOST_AUTO_TEST_CASE(top_k_gives_different_positions) {
  for_each_case({200, 2000, many() / 10}, [](index n, int kind) {
    const auto v = numbered<int>(n);
    for (const index k : {1, 100, 300}) {
      dstl::vector<int> values(std::min(k, n));
      dstl::vector<int> positions(values.size(), -1);
      dstl::top_k(v, values, positions, wrong_order<int>{{}, kind});
      BOOST_TEST(are_different_positions(positions, n));
    }
  });
}

BOOST_AUTO_TEST_CASE(top_k_of_a_segment_gives_different_positions) {
  for_each_case({20, 300, 3000, 20'000}, [](index n, int kind) {
    const auto v = numbered<int>(n);
    for (const index k : {5, 20}) {
      dstl::matrix<int> values(1, k);
      dstl::matrix<int> positions(1, k, -1);
      dstl::segmented::top_k(dstl::segments(v, std::vector<index>{0, n}), values, positions,
                             wrong_order<int>{{}, kind});
      BOOST_TEST(are_different_positions(dstl::vector<int>(positions[0]), n));
    }
  });
}

BOOST_AUTO_TEST_CASE(each_segment_keeps_its_elements) {
  for_each_case({5, 100, 900, 5000, 20'000}, [](index length, int kind) {
    auto v = numbered<int>(3 * length);
    const dstl::vector<index> offsets{0, length, 2 * length, 3 * length};
    dstl::segmented::sort(dstl::segments(v, offsets), wrong_order<int>{{}, kind});
    std::vector<int> all = dstl::to_host(v);
    for (auto first = all.begin(); first != all.end(); first += length)
      std::sort(first, first + length);
    BOOST_TEST(same(all, dstl::to_host(numbered<int>(3 * length))));
  });
}

}  // namespace test
