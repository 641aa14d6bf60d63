// With --expt-relaxed-constexpr, constexpr functions are device code too.
#include <compare>
#include <tuple>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/sort.hpp>

#include "support/common.hpp"

namespace test {

struct version {
  int number;
  auto operator<=>(const version&) const = default;
};

BOOST_AUTO_TEST_CASE(a_defaulted_comparison_sorts) {
  dstl::vector<version> v{{5}, {2}, {3}};
  dstl::sort(v);
  BOOST_TEST(holds(v, {{2}, {3}, {5}}));
}

BOOST_AUTO_TEST_CASE(standard_tuples_sort) {
  dstl::vector<std::tuple<int, int>> v{{5, 1}, {2, 9}, {2, 3}};
  dstl::sort(v);
  BOOST_TEST(holds(v, {{2, 3}, {2, 9}, {5, 1}}));
}

}  // namespace test
