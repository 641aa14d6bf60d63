// The snippets of the manual and the reference for host loops, appending, maps and text.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(container_snippets)

BOOST_AUTO_TEST_CASE(host_loops) {
  /// [back_inserter]
  const std::vector<int> numbers{1, 2, 3};
  dstl::vector<int> v;
  std::copy(numbers.begin(), numbers.end(), dstl::back_inserter(v));
  /// [back_inserter]
  /// [host_access]
  for (int& x : dstl::host_access(v)) x *= 10;  // The elements travel in bulk.
  /// [host_access]
  BOOST_TEST(holds(v, {10, 20, 30}));
}

BOOST_AUTO_TEST_CASE(many_threads) {
  /// [atomic]
  dstl::vector<int> counts(2);
  const auto count = counts.view();
  dstl::for_each_index(9, [=] DSTL_FN(int i) { dstl::atomic_add(count[i % 2], 1); });  // 5, 4
  /// [atomic]
  BOOST_TEST(holds(counts, {5, 4}));

  /// [append]
  dstl::vector<int> divisors;
  dstl::append(divisors, 100, [](dstl::append_view<int> out) {
    dstl::for_each_index(100, [=] DSTL_FN(int i) {
      if (100 % (i + 1) == 0) out.push_back(i + 1);
    });
  });
  /// [append]
  BOOST_TEST(divisors.size() == 9U);
}

BOOST_AUTO_TEST_CASE(maps) {
  /// [word_count]
  const dstl::vector<char> text(std::string_view("to be or not to be"));
  dstl::unordered_map<dstl::string_view, int> counts;
  counts.accumulate(dstl::split(text, " \r\n"), dstl::constant_iterator(1));
  const int be = counts.at("be");  // 2
  /// [word_count]
  BOOST_TEST(be == 2);
  BOOST_TEST((counts.erase("or") == 1 && !counts.contains("or")));

  /// [map_view]
  dstl::unordered_map<int, int> last_digits;
  last_digits.reserve(10);
  const auto map = last_digits.view();
  dstl::for_each_index(100, [=] DSTL_FN(int i) { dstl::atomic_add(map[i * i % 10], 1); });
  /// [map_view]
  BOOST_TEST(last_digits.at(6) == 20);
}

BOOST_AUTO_TEST_CASE(sets) {
  /// [inline_array]
  using cell = dstl::inline_array<int, 3>;
  const dstl::vector<cell> visits{{0, 1, 2}, {-1, 0, 0}, {0, 1, 2}};
  /// [inline_array]
  /// [unordered_set]
  dstl::unordered_set<cell> visited(visits);  // Two keys.
  /// [unordered_set]
  const auto set = visited.view();
  dstl::for_each_index(3, [=] DSTL_FN(int i) {
    if (set.find({-1, 0, 0}) != nullptr) set.insert({0, 1, i});
  });
  BOOST_TEST(!visited.insert({0, 1, 0}).second);
  BOOST_TEST(visited.keys().size() == 4U);
}

BOOST_AUTO_TEST_CASE(ragged_rows) {
  /// [ragged]
  dstl::ragged_vector<char> names{"oak", "birch"};
  names.push_back("ash");
  const dstl::vector<dstl::string_view> views = dstl::strings(names);
  const dstl::string_view first = *dstl::min_element(views);  // "ash"
  /// [ragged]
  BOOST_CHECK(first == "ash");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
