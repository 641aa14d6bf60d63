// A call acts as if it read all its inputs first.
#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>
#include <dstl/segmented/reduce.hpp>
#include <dstl/segmented/scan.hpp>
#include <dstl/segmented/segments.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(gather_and_scatter_may_write_over_their_source) {
  dstl::vector<int> v{0, 1, 2, 3};
  dstl::gather(dstl::vector{3, 2, 1}, std::as_const(v), v.begin() + 1);
  BOOST_TEST(holds(v, {0, 3, 2, 1}));
  dstl::gather(dstl::vector{3, 2, 1}, v.cbegin(), v.begin() + 1);
  BOOST_TEST(holds(v, {0, 1, 2, 3}));
  dstl::scatter(v, dstl::vector{1, 2, 3, 0}, v);
  BOOST_TEST(holds(v, {3, 0, 1, 2}));
  dstl::scatter(dstl::vector{10, 11, 12, 13}, v, v);
  BOOST_TEST(holds(v, {11, 12, 13, 10}));
  std::vector<int> host{0, 1, 2, 3};
  dstl::gather(std::vector{3, 2, 1}, host, host.begin() + 1);
  BOOST_TEST(holds(host, {0, 3, 2, 1}));
}

using matrices = boost::mpl::list<dstl::matrix<int>, pitched_matrix<int>, dstl::host_matrix<int>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_matrix_adds_its_own_transpose, Matrix, matrices) {
  Matrix m{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}};
  dstl::transform(m, m.transposed(), m, std::plus<>{});
  BOOST_TEST(holds(m, {0, 4, 8, 4, 8, 12, 8, 12, 16}));
  dstl::transform(m.get_row(0), m.get_column(2), std::negate<>{});
  BOOST_TEST(holds(m, {0, 4, 0, 4, 8, -4, 8, 12, -8}));
}

BOOST_AUTO_TEST_CASE(overlap_is_seen_through_adaptors) {
  dstl::vector<int> v{1, 2, 3, 4};
  dstl::transform(v | dstl::views::reverse, v, squared{});
  BOOST_TEST(holds(v, {16, 9, 4, 1}));
  dstl::copy(v | dstl::views::reverse | dstl::views::transform(std::negate<>{}), v);
  BOOST_TEST(holds(v, {-1, -4, -9, -16}));
  const dstl::vector<int> order{1, 0, 3, 2};
  dstl::copy_n(dstl::permutation_iterator(v.begin(), order.begin()), 4, v.begin());
  BOOST_TEST(holds(v, {-4, -1, -16, -9}));
  dstl::transform(dstl::select(v, order), v, std::negate<>{});
  BOOST_TEST(holds(v, {1, 4, 9, 16}));
}

BOOST_AUTO_TEST_CASE(segments_may_be_written_over) {
  dstl::matrix<int> m{{1, 2}, {3, 4}};
  dstl::segmented::reduce(m.rows(), m.get_row(1));
  BOOST_TEST(holds(m, {1, 2, 3, 7}));
  dstl::segmented::inclusive_scan(m.rows(), m.columns());
  BOOST_TEST(holds(m, {1, 3, 3, 10}));
  dstl::vector<int> v{1, 2, 3, 4, 0};
  dstl::segmented::inclusive_scan(dstl::segments(v.sub_block(0, 4), std::vector{0, 2, 4}),
                                  v.sub_block(1, 4));
  BOOST_TEST(holds(v, {1, 1, 3, 3, 7}));
}

BOOST_AUTO_TEST_CASE(the_least_may_be_copied_over_their_source) {
  std::vector<int> host{5, 1, 4, 2};
  dstl::vector<int> v(host);
  dstl::partial_sort_copy(host.begin(), host.end(), host.begin() + 1, host.begin() + 3);
  dstl::partial_sort_copy(v.begin(), v.end(), v.begin() + 1, v.begin() + 3);
  BOOST_TEST(holds(host, {5, 1, 2, 2}));
  BOOST_TEST(holds(v, host));
}

}  // namespace test
