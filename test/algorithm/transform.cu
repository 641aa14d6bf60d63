#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/transform.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(transform_changes_type_at_any_alignment) {
  const auto bytes = random_values<std::uint8_t>(5000, 256);
  const dstl::vector<std::uint8_t> in(bytes);
  for (index offset = 0; offset < 17; ++offset) {
    dstl::vector<double> out(5000, -1.0);
    std::vector<double> expected(5000, -1.0);
    const auto half = [] DSTL_FN(std::uint8_t x) { return x / 2.0; };
    dstl::transform(in.begin() + offset, in.end() - 3, out.begin() + 1, half);
    std::transform(bytes.begin() + offset, bytes.end() - 3, expected.begin() + 1, half);
    BOOST_TEST(holds(out, expected));
  }
}

BOOST_AUTO_TEST_CASE(for_each_index_visits_each_position_once) {
  dstl::vector<int> v(3);
  const auto line = v.view();
  dstl::for_each_index(v.size(), [=] DSTL_FN(index i) { line[i] += static_cast<int>(i); });
  BOOST_TEST(holds(v, {0, 1, 2}));

  pitched_matrix<index> m(2, 3);
  const auto grid = m.view();
  dstl::for_each_index({m.number_rows(), 3},
                       [=] DSTL_FN(index r, index c) { grid(r, c) += 10 * r + c; });
  BOOST_TEST(holds(m, {0, 1, 2, 10, 11, 12}));

  int calls = 0;
  dstl::for_each_index(dstl::host, {2, 3, 4}, [&](index, index, index) { ++calls; });
  dstl::for_each_index(dstl::host, {-2, -3}, [&](index, index) { ++calls; });
  BOOST_TEST(calls == 24);
}

BOOST_AUTO_TEST_CASE(rows_of_any_width_are_written_and_their_neighbours_are_not) {
  for (const index width : {1, 3, 4, 7, 24, 383, 384, 385, 1030}) {
    for (const index left : {0, 1}) {
      const auto input = random_values(90 * width);
      pitched_matrix<int> device(90, width + 2, -1);
      dstl::host_matrix<int> host(90, width + 2, -1);
      dstl::transform(dstl::vector(input), device.sub_block({0, left}, {90, width}), squared{});
      dstl::transform(input, host.sub_block({0, left}, {90, width}), squared{});
      BOOST_TEST(dstl::reduce(device) == dstl::reduce(host));
      BOOST_TEST(holds(device, dstl::to_host(host)), width << " columns from " << left);
    }
  }
}

}  // namespace test
