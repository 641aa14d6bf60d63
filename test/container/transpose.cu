#include <dstl/cube.hpp>
#include <dstl/runtime.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"

namespace test {

using transposed_types = boost::mpl::list<std::uint8_t, float, twelve_bytes, huge_record>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_shape, T, transposed_types) {
  for (const auto& [rows, columns] :
       {std::pair{0, 3}, {1, 70}, {64, 64}, {65, 131}, {3000, 3}, {2, 2100}, {17, 300}}) {
    const auto values = random_values<T>(rows * columns);
    std::vector<T> expected = values;
    for (int i = 0; i < rows * columns; ++i) expected[i] = values[i % rows * columns + i / rows];
    dstl::matrix<T> m(rows, columns, dstl::no_init);
    pitched_matrix<T> out(columns, rows, dstl::no_init);
    dstl::copy(values, m);
    dstl::transpose(m, out);
    dstl::transpose(m);
    BOOST_TEST(holds(out, expected));
    BOOST_TEST(holds(m, expected));
    BOOST_CHECK(m.extents() == out.extents());
  }
}

BOOST_AUTO_TEST_CASE(host_matrices_square_slices_and_streams) {
  dstl::host_matrix<int> host{{1, 2, 3}, {4, 5, 6}};
  dstl::transpose(host.sub_block({0, 1}, {2, 2}));
  dstl::transpose(host);
  BOOST_TEST(holds(host, {1, 4, 2, 3, 5, 6}));

  const dstl::stream stream;
  pitched_matrix<int> device(host);
  dstl::transpose(dstl::on(stream), device);
  BOOST_TEST(holds(device, {1, 2, 5, 4, 3, 6}));
  BOOST_CHECK_EXCEPTION(dstl::transpose(device, device), std::invalid_argument,
                        mentions("3x2 and 2x3"));
}

BOOST_AUTO_TEST_CASE(a_copy_between_layouts_converts) {
  dstl::host_cube<int> host(70, 3, 45);
  dstl::copy(random_values(std::ssize(host)), host);
  const dstl::cube<int> device(host);
  dstl::cube<double> flipped(45, 3, 70);
  dstl::copy(device, flipped.transposed());
  BOOST_CHECK(flipped == host.transposed());
}

}  // namespace test
