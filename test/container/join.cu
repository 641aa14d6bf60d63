#include <cmath>
#include <span>

#include <dstl/algorithm/copy.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/iterator.hpp>
#include <dstl/join.hpp>

#include "support/common.hpp"

namespace test::joining {

using pairs = std::vector<std::pair<int, int>>;

pairs sorted_pairs(const auto& lefts, const auto& rights) {
  pairs all;
  std::ranges::transform(dstl::to_host(lefts), dstl::to_host(rights), std::back_inserter(all),
                         [](int a, int b) { return std::pair(a, b); });
  std::ranges::sort(all);
  return all;
}

pairs joined(const auto& left, const auto& right, auto... tag) {
  dstl::vector<int> lefts(3);
  dstl::vector<int> rights;
  dstl::join(left, right, lefts, rights, tag...);
  BOOST_REQUIRE(lefts.size() == rights.size());
  return sorted_pairs(lefts, rights);
}

pairs joined_on_host(const std::vector<int>& left, const std::vector<int>& right, bool keeps) {
  pairs by_key(right.size());
  for (int i = 0; i < std::ssize(right); ++i) by_key[i] = {right[i], i};
  std::ranges::sort(by_key);
  pairs all;
  for (int i = 0; i < std::ssize(left); ++i) {
    const auto run = std::ranges::equal_range(by_key, left[i], {}, &std::pair<int, int>::first);
    for (const auto& match : run) all.emplace_back(i, match.second);
    if (keeps && run.empty()) all.emplace_back(i, -1);
  }
  return all;
}

BOOST_AUTO_TEST_CASE(a_join_finds_every_pair) {
  struct shape {
    index left, right;
    int keys;
  };
  for (const auto [n, m, keys] : {shape{0, 5, 3},
                                  {5, 0, 3},
                                  {1, 1, 1},
                                  {300, 200, 1},
                                  {100, 5000, 900},
                                  {5000, 100, 900},
                                  {many() / 4, many() / 4, 1 << 20}}) {
    BOOST_TEST_CONTEXT(n << " with " << m) {
      const auto left = random_values(n, keys, 1);
      const auto right = random_values(m, keys, 2);
      const dstl::vector<int> a(left);
      const dstl::vector<int> b(right);
      BOOST_TEST(same(joined(a, b), joined_on_host(left, right, false)));
      BOOST_TEST(same(joined(a, b, dstl::keep_unmatched), joined_on_host(left, right, true)));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_join_compares_keys_by_value) {
  using dstl::vector;
  BOOST_TEST(same(joined(vector{-1, 5}, vector{5L + (1L << 32), 0xffffffffL, 5L}), {{1, 2}}));
  BOOST_TEST(same(joined(vector{-1L, 5L, -2L}, vector{~0UL, 5UL}), {{1, 1}}));
  BOOST_TEST(same(joined(vector{-1L, -2L}, vector{-2.0, -1.5}), {{1, 0}}));
  BOOST_TEST(same(joined(vector{NAN, 0.0F, 1.0F}, vector{-0.0F, -NAN}), {{0, 1}, {1, 0}}));

  BOOST_TEST(same(joined(dstl::views::iota(0, 3), dstl::views::iota(2, 5)), {{2, 0}}));

  const vector<char> text(std::string_view("to be or not to be, and then some"));
  const auto word = [&](int at, int size) { return dstl::string_view(text).substr(at, size); };
  const vector words{word(0, 2), word(3, 2), word(9, 3), word(0, 18)};
  const vector fewer{word(13, 2), word(0, 18), word(0, 0)};
  BOOST_TEST(same(joined(words, fewer), {{0, 0}, {3, 1}}));
  BOOST_TEST(same(joined(fewer, words, dstl::keep_unmatched), {{0, 0}, {1, 3}, {2, -1}}));
}

BOOST_AUTO_TEST_CASE(a_join_works_on_the_host) {
  using key = std::pair<int, float>;
  std::vector<int> lefts;
  dstl::vector<int> rights;
  dstl::join(std::vector<key>{{1, 2}, {3, 4}}, std::vector<key>{{3, 4}, {1, 4}, {3, 4}}, lefts,
             rights);
  BOOST_TEST(same(sorted_pairs(lefts, rights), {{1, 0}, {1, 2}}));
}

BOOST_AUTO_TEST_CASE(a_join_refuses_outputs_that_cannot_hold_it) {
  dstl::vector<int> keys(200, 1);
  dstl::vector<signed char> narrow{7};
  dstl::vector<int> wide{7};
  BOOST_CHECK_THROW(dstl::join(keys, keys, wide, narrow), std::length_error);
  BOOST_CHECK_THROW(dstl::join(keys, keys, wide, wide), std::invalid_argument);
  dstl::vector<unsigned char> bytes;
  BOOST_CHECK_THROW(dstl::join(keys, dstl::vector<int>(256), wide, bytes, dstl::keep_unmatched),
                    std::length_error);
  BOOST_TEST(holds(wide, {7}));
  dstl::join(keys, dstl::vector{0, 1}, wide, keys);
  BOOST_TEST(holds(keys, std::vector(200, 1)));
}

BOOST_AUTO_TEST_CASE(a_graph_joins_bounded_vectors) {
  dstl::bounded_vector<int> left(500);
  dstl::bounded_vector<int> right(400);
  dstl::bounded_vector<int> lefts(3000);
  dstl::bounded_vector<int> rights(3000);
  const dstl::graph step(
      [&](const dstl::stream& s) { dstl::join(dstl::on(s), left, right, lefts, rights); });
  for (const auto& [n, keys] : pairs{{400, 100}, {0, 1}, {100, 1}, {7, 3}}) {
    const auto a = random_values(n, keys, 1);
    const auto b = random_values(n, keys, 2);
    dstl::copy(a, left);
    dstl::copy(b, right);
    if (n == 100) {
      BOOST_CHECK_EXCEPTION(step.launch(), std::length_error, mentions("needs 10000"));
      continue;
    }
    step.launch();
    BOOST_TEST(same(sorted_pairs(lefts, rights), joined_on_host(a, b, false)));
  }
}

BOOST_AUTO_TEST_CASE(unique_inverse_numbers_the_distinct_values) {
  for (const index n : {0, 1, 33, 70'001}) {
    const auto in = random_values(n, 1000);
    auto expected = in;
    std::ranges::sort(expected);
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    dstl::vector<int> values(in);
    dstl::vector<short> ids(n);
    dstl::unique_inverse(values, values, ids);
    BOOST_TEST(holds(values, expected));
    BOOST_TEST(
        std::ranges::equal(dstl::to_host(ids), in, {}, [&](int id) { return expected.at(id); }));
  }
}

BOOST_AUTO_TEST_CASE(unique_inverse_has_one_nan_and_one_zero) {
  std::vector<float> uniques;
  std::vector<int> ids(5);
  dstl::unique_inverse(std::vector{-NAN, 0.0F, NAN, -0.0F, -1.0F}, uniques, ids);
  BOOST_TEST(same(ids, {2, 1, 2, 1, 0}));
  BOOST_CHECK_THROW(dstl::unique_inverse(std::vector{1, 2}, ids, std::span(ids).subspan(1)),
                    std::invalid_argument);
  BOOST_TEST((uniques.size() == 3 && std::isnan(uniques.back())));

  using entry = std::pair<int, float>;
  std::vector<entry> entries;
  dstl::unique_inverse(std::vector<entry>{{7, NAN}, {7, -NAN}, {7, 1}}, entries, ids);
  BOOST_TEST(same(ids, {1, 1, 0, 1, 0}));
}

BOOST_AUTO_TEST_CASE(unique_inverse_works_in_a_graph) {
  dstl::bounded_vector<int> in(10, {7, 3, 7});
  dstl::bounded_vector<int> uniques(2);
  dstl::bounded_vector<int> ids(10);
  const dstl::graph step(
      [&](const dstl::stream& s) { dstl::unique_inverse(dstl::on(s), in, uniques, ids); });
  step.launch();
  BOOST_TEST(holds(uniques, {3, 7}));
  BOOST_TEST(holds(ids, {1, 0, 1}));
  dstl::copy(std::vector{1, 2, 3}, in);
  BOOST_CHECK_THROW(step.launch(), std::length_error);
}

}  // namespace test::joining
