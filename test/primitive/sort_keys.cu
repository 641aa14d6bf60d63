// The sorts of strings, of pairs, and of input that is already in order.
#include <cmath>
#include <span>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/half.hpp>
#include <dstl/iterator.hpp>
#include <dstl/string_view.hpp>

#include "support/common.hpp"

namespace test {
namespace {

using strings = std::vector<std::string>;

/// The strings lie end to end, and the last ends with its allocation.
struct device_strings {
  dstl::vector<char> text;
  std::vector<dstl::string_view> views;

  explicit device_strings(const strings& all) {
    std::string whole;
    for (const std::string& each : all) whole += each;
    text = dstl::vector<char>(whole.begin(), whole.end());
    index at = 0;
    for (const std::string& each : all) {
      views.emplace_back(text.cbegin() + at, each.size());
      at += std::ssize(each);
    }
  }
};

/// Each string is one of `prefixes`, and then up to `longest` of a few awkward letters.
strings random_strings(index n, const strings& prefixes, unsigned longest) {
  std::minstd_rand random(static_cast<unsigned>(n));
  strings all(n);
  for (std::string& each : all) {
    each = prefixes[random() % prefixes.size()];
    for (auto i = random() % (longest + 1); i > 0; --i) each += "\0ab\xff"[random() % 4];
  }
  return all;
}

template <class Less>
std::vector<int> stable_order(const auto& keys, Less less) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, less, [&](int i) -> auto& { return keys[i]; });
  return order;
}

template <class Less>
void check_strings(const strings& all, Less less) {
  const device_strings given(all);
  dstl::vector<int> order(all.size());
  dstl::argsort(dstl::vector<dstl::string_view>(given.views), order, less);
  BOOST_TEST(holds(order, stable_order(all, less)));
}

BOOST_AUTO_TEST_CASE(strings_sort_as_on_the_host) {
  const strings sites{"",        "https://example.org/a/", "https://example.org/b",
                      "1234567", std::string(251, 'x'),    std::string(300, 'x')};
  for (const index n : {2, 100, 513, 9000}) {
    BOOST_TEST_CONTEXT(n << " strings") {
      check_strings(random_strings(n, {""}, 20), std::less<>{});
      check_strings(random_strings(n, sites, 9), std::less<>{});
      check_strings(random_strings(n, sites, 3), std::greater<>{});
    }
  }
  check_strings(random_strings(20, {std::string(5000, 'x')}, 2), std::greater<>{});
}

BOOST_AUTO_TEST_CASE(a_graph_sorts_any_number_of_strings) {
  constexpr index room = 5000;
  const strings all = random_strings(room, {"shared by every string"}, 12);
  const device_strings given(all);
  dstl::bounded_vector<dstl::string_view> kept(room);
  const dstl::graph sort([&](const dstl::stream& s) { dstl::sort(dstl::on(s), kept); });
  for (const index n : {0, 1, 7, 3000}) {
    dstl::copy(std::span(given.views).first(n), kept);
    sort.launch();
    std::vector<const char*> expected;
    for (const int i : stable_order(std::span(all).first(n), std::less<>{}))
      expected.push_back(given.views[i].data());
    BOOST_TEST(std::ranges::equal(dstl::to_host(kept), expected, {}, &dstl::string_view::data));
  }
}

BOOST_AUTO_TEST_CASE(pairs_sort_member_by_member) {
  for (const index n : {100, 70'001}) {
    const auto firsts = random_values(n, 41, 1);
    const auto seconds = random_values(n, 1 << 16, 2);
    std::vector<std::pair<float, int>> pairs;
    std::vector<dstl::tuple<signed char, unsigned short>> tuples;
    for (index i = 0; i < n; ++i) {
      const auto first = static_cast<float>(firsts[i] - 20);
      pairs.emplace_back(i % 2 == 0 ? first : -first, seconds[i] % 50 - 25);
      tuples.emplace_back(static_cast<signed char>(first), seconds[i]);
    }
    dstl::vector<std::pair<float, int>> sorted(pairs);
    dstl::stable_sort(sorted, std::greater<>{});
    std::ranges::stable_sort(pairs, std::greater<>{});
    BOOST_TEST(std::ranges::equal(dstl::to_host(sorted), pairs, [](auto a, auto b) {
      return a == b && std::signbit(a.first) == std::signbit(b.first);
    }));

    dstl::vector<dstl::tuple<signed char, unsigned short>> narrow(tuples);
    dstl::sort(narrow);
    std::sort(tuples.begin(), tuples.end());
    BOOST_TEST(holds(narrow, tuples));
  }
}

BOOST_AUTO_TEST_CASE(many_half_floats_are_sorted_by_counting) {
  const index n = is_small_run() ? 1000 : dstl::detail::current_card().multiprocessors * 33'000;
  std::vector<dstl::bfloat16> values;
  for (const int each : random_values(n, 20'001))
    values.push_back(dstl::detail::convert<dstl::bfloat16>(std::ldexp(each - 10'000, each % 100)));
  dstl::vector<dstl::bfloat16> sorted(values);
  dstl::sort(sorted, std::greater<>{});
  std::vector<float> expected(values.begin(), values.end());
  std::sort(expected.rbegin(), expected.rend());
  BOOST_TEST(std::ranges::equal(dstl::to_host(sorted), expected, dstl::equal_to<>{}));
}

BOOST_AUTO_TEST_CASE(ordered_input_is_recognised_only_if_it_is_wholly_so) {
  const index n = is_small_run() ? 1000 : dstl::detail::current_card().cache_bytes / 8 + 1001;
  const auto check = [&](auto key_at) {
    std::vector<long> keys(n);
    for (index i = 0; i < n; ++i) keys[i] = key_at(i);
    dstl::vector<int> order(n);
    dstl::argsort(dstl::vector<long>(keys), order);
    // Checking the order takes one pass, where an unoptimised sort would take many seconds.
    const std::vector<int> at = dstl::to_host(order);
    std::vector<long> sorted(n);
    bool is_stable = true;
    for (index i = 0; i < n; ++i) {
      sorted[i] = keys.at(at[i]);
      is_stable &=
          i == 0 || sorted[i - 1] < sorted[i] || (sorted[i - 1] == sorted[i] && at[i - 1] < at[i]);
    }
    BOOST_TEST(is_stable);
    dstl::vector<long> alone(keys);
    dstl::sort(alone);
    BOOST_TEST(holds(alone, sorted));
  };
  check([](index i) { return i / 3; });
  check([](index i) { return -i; });
  check([](index i) { return -i / 2; });
  check([&](index i) { return i == n - 1 ? 5 : i; });
}

}  // namespace
}  // namespace test
