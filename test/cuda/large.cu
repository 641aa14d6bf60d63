#include <dstl/algorithm.hpp>
#include <dstl/iterator.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"

namespace test {

constexpr index n = (index{1} << 32) + 4096;
constexpr index far = n - 5;
using bytes = dstl::vector<std::uint8_t>;

boost::test_tools::assertion_result has_room(boost::unit_test::test_unit_id /*test*/) {
  std::size_t free = 0;
  std::size_t total = 0;
  dstl::check(cudaMemGetInfo(&free, &total));
  return free > 4 * n && !is_small_run();
}

BOOST_AUTO_TEST_CASE(more_than_four_billion_elements, *boost::unit_test::precondition(has_room)) {
  bytes a(n, dstl::no_init);
  bytes b(n, dstl::no_init);
  dstl::fill(a, 1);
  a[far] = 3;
  dstl::copy(a, b);
  BOOST_TEST(dstl::reduce(b, index{0}) == n + 2);
  BOOST_TEST(dstl::count(b, 1) == n - 1);
  BOOST_TEST((dstl::max_element(b) - b.begin()) == far);
  dstl::transform(a, b, squared{});
  BOOST_TEST((dstl::find(b, 9) - b.begin()) == far);

  dstl::inclusive_scan(a, b);
  BOOST_TEST(b[far - 1] == far % 256);
  BOOST_TEST(b.back() == (n + 2) % 256);
  a[7] = 2;
  BOOST_TEST((dstl::copy_if(a, b, is_odd{}) - b.begin()) == n - 1);
  BOOST_TEST(b[far - 1] == 3);

  const dstl::slice<std::uint8_t, 2> m(a.begin(), n / 4096, 4096);
  dstl::vector<int> sums(m.number_rows());
  dstl::segmented::reduce(m.rows(), sums);
  BOOST_TEST(sums.back() == 4098);
  dstl::assign(dstl::select(m, dstl::all, dstl::seq(-1, 0, -1)),
               dstl::slice<std::uint8_t, 2>(b.begin(), n / 4096, 4096));
  BOOST_TEST(a[n - 4096 + 5] == 3);

  dstl::iota(a, 0);
  dstl::sort(a);
  BOOST_TEST(dstl::is_sorted(a));
  BOOST_TEST((dstl::lower_bound(a, 255) - a.begin()) == n - n / 256);

  const auto middle = a.begin() + n / 2;
  BOOST_CHECK(dstl::merge(middle, a.end(), a.begin(), middle, b.begin()) == b.end());
  BOOST_CHECK(a == b);
  BOOST_TEST((dstl::set_intersection(a, a, b) - b.begin()) == n);
  dstl::vector<index> counts(256);
  dstl::reduce_by_key(a, dstl::constant_iterator<index>(1), b, counts);
  BOOST_TEST(dstl::count(counts, n / 256) == 256);
  BOOST_TEST((dstl::unique(a) - a.begin()) == 256);
}

}  // namespace test
