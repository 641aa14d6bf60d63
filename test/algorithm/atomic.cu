#include <cmath>
#include <limits>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/atomic.hpp>
#include <dstl/half.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(atomics)

/// Each operation has a cell, and the last is the neighbour that none may touch.
template <class T>
struct update_all {
  dstl::view<const T> operands;
  dstl::view<T> cells;
  dstl::view<T> replaced;

  DSTL_FN void operator()(index i) const {
    dstl::atomic_add(cells[0], operands[i]);
    dstl::atomic_min(cells[1], operands[i]);
    dstl::atomic_max(cells[2], operands[i]);
    replaced[i] = dstl::atomic_exchange(cells[3], operands[i]);
    if constexpr (std::is_integral_v<T>) {
      dstl::atomic_and(cells[4], static_cast<T>(operands[i] | 64));
      dstl::atomic_or(cells[5], static_cast<T>(operands[i] & 7));
      dstl::atomic_xor(cells[6], operands[i]);
    }
  }
};

using numbers =
    boost::mpl::list<std::int8_t, std::uint16_t, int, std::int64_t, std::uint64_t, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_update_counts, T, numbers) {
  std::vector<T> operands;
  for (const int x : random_values(1500, 250)) operands.push_back(static_cast<T>(x - 125));
  std::vector<T> expected{0, 0, 0, 0, 127, 0, 0, 77};
  dstl::vector<T> cells(expected);
  const dstl::vector<T> on_device(operands);
  dstl::vector<T> replaced(operands.size());
  dstl::for_each_index(operands.size(),
                       update_all<T>{on_device.view(), cells.view(), replaced.view()});

  for (const T x : operands) {
    expected[0] = static_cast<T>(expected[0] + x);
    expected[1] = std::min(expected[1], x);
    expected[2] = std::max(expected[2], x);
    if constexpr (std::is_integral_v<T>) {
      expected[4] &= static_cast<T>(x | 64);
      expected[5] |= static_cast<T>(x & 7);
      expected[6] ^= x;
    }
  }
  expected[3] = cells[3];
  BOOST_TEST(holds(cells, expected));

  // Each value that the exchange's cell ever held was replaced once, or is there still.
  std::vector<T> held = dstl::to_host(replaced);
  held.push_back(expected[3]);
  operands.push_back(0);
  std::ranges::sort(held);
  std::ranges::sort(operands);
  BOOST_TEST(same(held, operands));
}

BOOST_AUTO_TEST_CASE(signs_and_nans) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  dstl::vector<float> floats{-1, std::numeric_limits<float>::lowest(), nan, nan, 5};
  dstl::vector<dstl::half> halves(3, dstl::half(0.0F));
  const auto f = floats.view();
  const auto h = halves.view();
  dstl::for_each_index(512, [=] DSTL_FN(index i) {
    dstl::atomic_max(f[0], static_cast<float>(i));
    dstl::atomic_max(f[1], -0.0F);
    dstl::atomic_min(f[2], 1);
    dstl::atomic_add(f[3], 1);
    dstl::atomic_min(f[4], nan);
    dstl::atomic_add(h[1], dstl::half(1.0F));
  });
  const std::vector<float> got = dstl::to_host(floats);
  BOOST_TEST(got[0] == 511);
  BOOST_TEST((got[1] == 0 && std::signbit(got[1])));
  BOOST_TEST((std::isnan(got[2]) && std::isnan(got[3])));
  BOOST_TEST(got[4] == 5);
  BOOST_TEST(static_cast<float>(halves[1].get()) == 512);
  BOOST_TEST(static_cast<float>(halves[2].get()) == 0);
}

BOOST_AUTO_TEST_CASE(one_thread_wins_the_last_byte,
                     *boost::unit_test::precondition(allows_unset_reads)) {
  dstl::vector<std::uint8_t> bytes{0, 2, 3, 4, 9};
  const auto b = bytes.view();
  dstl::for_each_index(1000, [=] DSTL_FN(index /*i*/) {
    if (dstl::atomic_compare_exchange(b[4], 9, 200) == 9) dstl::atomic_add(b[0], 1);
  });
  BOOST_TEST(holds(bytes, {1, 2, 3, 4, 200}));
}

BOOST_AUTO_TEST_CASE(on_host_memory) {
  int cell = std::numeric_limits<int>::max();
  BOOST_TEST(dstl::atomic_add(cell, 1) == std::numeric_limits<int>::max());
  BOOST_TEST(dstl::atomic_compare_exchange(cell, 0, 1) == std::numeric_limits<int>::min());
  BOOST_TEST(cell == std::numeric_limits<int>::min());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
