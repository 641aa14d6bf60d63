// The snippets of the manual and the reference for bitsets, sorted maps, columns and strings.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test::doc_more_containers {

BOOST_AUTO_TEST_CASE(bitset_snippets) {
  //! [bitset]
  const dstl::vector<int> stock{3, 0, 5, 1};
  dstl::dynamic_bitset wanted(4);
  wanted.set(1).set(2);
  wanted &= dstl::dynamic_bitset(stock);  // Only bit 2 is still set.
  dstl::vector<int> chosen(wanted.count());
  dstl::copy_where(stock, wanted, chosen);  // 5
  //! [bitset]
  BOOST_TEST(holds(chosen, {5}));

  //! [bitset_view]
  dstl::dynamic_bitset seen(10);
  const dstl::bitset_view digits = seen;
  dstl::for_each_index(100, [=] DSTL_FN(int i) { digits.set(i * i % 10); });
  //! [bitset_view]
  BOOST_TEST(seen.to_string() == "1001110011");

  //! [bit]
  static_assert(dstl::popcount(0b1011U) == 3 && dstl::bit_ceil(5U) == 8);
  //! [bit]
}

BOOST_AUTO_TEST_CASE(flat_snippets) {
  //! [flat_map]
  dstl::flat_map<int, int> prices{{30, 7}, {10, 5}, {20, 6}};
  prices[15] = 9;
  const auto skipped = prices.lower_bound(12) - prices.keys().begin();  // 1
  const int total = dstl::reduce(prices.values().subspan(skipped));     // 9 + 6 + 7
  //! [flat_map]
  BOOST_TEST(total == 22);

  //! [flat_map_view]
  const auto map = prices.view();
  dstl::for_each_index(16, [=] DSTL_FN(int key) {
    if (int* price = map.find(key)) *price = 0;
  });
  //! [flat_map_view]
  BOOST_TEST(holds(prices.values(), {0, 0, 6, 7}));

  //! [flat_set]
  const dstl::flat_set<int> sizes{8, 2, 8, 4};  // 2, 4, 8
  const int sum = dstl::reduce(sizes);          // 14
  //! [flat_set]
  BOOST_TEST(sum == 14);
}

BOOST_AUTO_TEST_CASE(soa_snippets) {
  //! [soa_vector]
  dstl::soa_vector<int, float> items{{7, 0.5F}, {2, 1.5F}};
  items.push_back({4, -1.0F});
  dstl::erase_if(items, [] DSTL_FN(dstl::tuple<int, float> row) { return dstl::get<1>(row) < 0; });
  const int ids = dstl::reduce(items.column<0>());  // 9
  //! [soa_vector]
  BOOST_TEST(ids == 9);

  //! [soa_view]
  const auto rows = items.view();
  dstl::for_each_index(rows.size(), [=] DSTL_FN(int i) {
    const auto [id, weight] = rows[i];
    weight *= static_cast<float>(id);
  });
  //! [soa_view]
  BOOST_TEST(holds(items.column<1>(), {3.5F, 3.0F}));
}

BOOST_AUTO_TEST_CASE(string_snippets) {
  //! [string]
  dstl::unordered_map<dstl::string, int> counts;
  dstl::string text;
  for (const std::string_view page : {"to be or", "not to be"}) {
    text = page;  // The map has its own copy of the earlier words.
    counts.accumulate(dstl::split(text, ' '), dstl::constant_iterator(1));
  }
  //! [string]

  //! [entries]
  dstl::erase_if(counts, [] DSTL_FN(dstl::string_view, int count) { return count < 2; });
  dstl::for_each(counts, [] DSTL_FN(dstl::string_view, int& count) { count *= 10; });
  const std::unordered_map<std::string, int> copy = dstl::to_host(counts);  // to: 20, be: 20
  //! [entries]
  BOOST_TEST((copy == std::unordered_map<std::string, int>{{"to", 20}, {"be", 20}}));

  //! [lines]
  const dstl::string file = "std::vector\r\n\r\ndstl::string\r\n";
  const auto all = dstl::lines(file);                             // Three lines.
  const auto names = dstl::split(all[0], dstl::separator("::"));  // "std", "vector"
  //! [lines]
  BOOST_TEST((all.size() == 3 && names.size() == 2 && names[1].get() == "vector"));
}

}  // namespace test::doc_more_containers
