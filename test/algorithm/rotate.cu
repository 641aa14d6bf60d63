#include <map>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/shuffle.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(a_middle_outside_the_range_throws) {
  dstl::vector<int> v{1, 2, 3, 4};
  BOOST_CHECK_THROW(dstl::rotate(v.begin(), v.begin() + 3, v.begin() + 2), std::out_of_range);
  dstl::rotate(v, v.begin() + 1);
  BOOST_TEST(holds(v, {2, 3, 4, 1}));
}

BOOST_AUTO_TEST_CASE(a_seed_gives_one_order_on_every_executor) {
  const auto input = random_values(1000, 1'000'000);
  dstl::vector<int> by_device(input);
  dstl::vector<int> by_thread(input);
  dstl::vector<int> by_other_seed(input);
  dstl::shuffle(by_device, dstl::random_engine(1));
  const auto v = by_thread.view();
  dstl::for_each_index(1, [=] DSTL_FN(index) { dstl::shuffle(v, dstl::random_engine(1)); });
  dstl::shuffle(by_other_seed, std::mt19937(2));
  BOOST_CHECK(by_device == by_thread);
  BOOST_CHECK(by_device != by_other_seed);
  BOOST_CHECK(dstl::to_host(by_device) != input);
}

// Five elements leave the last row of the shuffle's grid short.
BOOST_AUTO_TEST_CASE(all_orders_are_about_as_likely) {
  constexpr int trials = 4800;
  dstl::matrix<int> shuffled(trials, 5);
  const auto m = shuffled.view();
  dstl::for_each_index(trials, [=] DSTL_FN(index r) {
    for (int c = 0; c < 5; ++c) m(r, c) = c;
    dstl::shuffle(m[r], dstl::random_engine(r));
  });
  std::map<std::vector<int>, int> seen;
  const dstl::host_matrix<int> orders(shuffled);
  for (const auto row : orders.rows()) ++seen[dstl::to_host(row)];
  BOOST_TEST(seen.size() == 120U);
  double chi_squared = 0;
  for (const auto& [order, count] : seen) chi_squared += (count - 40.0) * (count - 40.0) / 40;
  BOOST_TEST(chi_squared < 172.4);  // The 0.1% point for 119 degrees of freedom.
}

}  // namespace test
