#include <sstream>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/ragged_vector.hpp>
#include <dstl/segmented/reduce.hpp>
#include <dstl/segmented/segments.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(ragged_vectors)

using nested = std::vector<std::vector<int>>;
using ragged = dstl::ragged_vector<int>;

BOOST_AUTO_TEST_CASE(random_operations) {
  std::minstd_rand engine(5);
  ragged rows;
  nested expected;
  for (unsigned step = 0; step < 400; ++step) {
    const std::vector<int> row = random_values(static_cast<index>(engine() % 4), 2, step);
    const ragged before = rows;
    const nested expected_before = expected;
    const auto choice = engine() % 16;
    if (choice < 6) {
      choice < 3 ? rows.push_back(row) : rows.push_back(dstl::vector<int>(row));
      expected.push_back(row);
    } else if (choice == 6 || expected.empty()) {
      expected = {row, {}, row};
      rows = ragged(expected);
    } else if (const std::size_t i = engine() % expected.size(); choice < 9) {
      rows.push_back(rows[i]);
      expected.push_back(expected[i]);
    } else if (choice < 12) {
      rows.pop_back();
      expected.pop_back();
    } else if (choice < 15 && !expected[i].empty()) {
      rows[i][0] = expected[i][0] ^= 1;
    } else {
      rows.clear();
      expected.clear();
    }
    BOOST_TEST_REQUIRE(same(dstl::to_host(rows), expected));
    BOOST_TEST((rows == before) == (expected == expected_before));
    BOOST_TEST((rows < before) == (expected < expected_before));
    BOOST_TEST((rows > before) == (expected > expected_before));
  }
}

BOOST_AUTO_TEST_CASE(sources) {
  const ragged expected{{}, {1, 2}, {3}};
  const dstl::vector<int> values{1, 2, 3};
  const dstl::vector<int> offsets{0, 0, 2, 3};
  BOOST_CHECK(ragged(values, offsets) == expected);
  BOOST_CHECK(ragged(dstl::segments(values, offsets)) == expected);
  BOOST_CHECK(ragged(std::vector<dstl::vector<int>>{{}, {1, 2}, {3}}) == expected);
  BOOST_CHECK_THROW(ragged(values, dstl::vector<int>{0, 2}), std::invalid_argument);
  BOOST_CHECK_THROW(ragged(values, dstl::vector<int>{0, 2, 1, 3}), std::invalid_argument);
  BOOST_CHECK_THROW(expected[3], std::out_of_range);

  std::ostringstream out;
  out << expected;
  BOOST_TEST(out.str() == "[[], [1, 2], [3]]");
}

BOOST_AUTO_TEST_CASE(a_moved_from_one_works) {
  ragged rows{{1}};
  const ragged taken = std::move(rows);
  rows.clear();  // NOLINT(bugprone-use-after-move)
  BOOST_CHECK(rows.empty() && rows < taken);
  BOOST_CHECK_THROW(rows.pop_back(), std::out_of_range);
  rows.push_back({1});
  BOOST_CHECK(rows == taken);
}

BOOST_AUTO_TEST_CASE(on_the_device) {
  ragged rows{{}, {1, 2}, {3}};
  const auto view = rows.view();
  dstl::for_each_index(rows.size(), [=] DSTL_FN(index i) {
    for (int& x : view[i]) x += 10 * static_cast<int>(view[i].size());
  });
  dstl::vector<int> sums(3);
  dstl::segmented::reduce(rows, sums);
  BOOST_TEST(holds(sums, {0, 43, 13}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
