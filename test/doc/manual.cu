// The manual's snippets that no example holds.
#include <sstream>

#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(containers) {
  dstl::vector<float> v{1, 2, 3};
  dstl::matrix<float> m(480, 640, 1.0F);
  dstl::cube<float, dstl::pitch_allocator<float>> c(8, 8, 100, dstl::no_init);
  dstl::copy(v, m.get_column(5));
  dstl::fill(c.get_xy(0), 2.0F);
  const float corner = m(2, 5);  // One trip across the bus.
  BOOST_TEST(corner == 3);
  BOOST_TEST(c(7, 7, 0) == 2);

  float* memory = m.data();
  dstl::slice<float, 2> wrapped(dstl::device_ptr<float>(memory), 480, 640);
  BOOST_CHECK(wrapped == m);
}

BOOST_AUTO_TEST_CASE(elements_from_the_host) {
  dstl::vector<int> v{1, 2};
  const int first = v[0];  // Name the type to keep a value.
  v[0] = v[1];
  v[1] = first;
  BOOST_TEST(holds(v, {2, 1}));
}

BOOST_AUTO_TEST_CASE(call_forms) {
  dstl::vector<int> v{2, 3, 1};
  const dstl::stream stream;
  dstl::sort(v.begin(), v.end());
  dstl::sort(v, std::greater<>{});
  dstl::sort(dstl::on(stream), v);
  BOOST_TEST(holds(v, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(ragged_segments) {
  const dstl::vector<int> values{1, 2, 3, 4, 5};
  const dstl::vector<int> offsets{0, 2, 2, 5};
  dstl::vector<int> sums(3);
  dstl::segmented::reduce(dstl::segments(values, offsets), sums);  // 3, 0, 12
  BOOST_TEST(holds(sums, {3, 0, 12}));
}

BOOST_AUTO_TEST_CASE(sparse_matrices) {
  // Rows, columns, then each entry's row, column and value.
  const dstl::csr_matrix<float> a(2, 3, {0, 0, 1}, {0, 2, 1}, {1, 2, 3});
  const dstl::coo_matrix<float> b(2, 3, {0, 1}, {2, 2}, {-2, 5});
  dstl::csr_matrix<float> c;
  dstl::add(a, b, c);  // Three entries: the one at (0, 2) came out as zero.
  const dstl::host_matrix<float> dense = c;
  BOOST_TEST(c.number_entries() == 3U);
  BOOST_TEST(holds(dense, {1, 0, 0, 0, 3, 5}));
}

}  // namespace test
