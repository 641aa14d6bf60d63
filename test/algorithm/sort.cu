#include <cmath>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(sort_by_key_takes_a_comparison_and_host_values) {
  dstl::vector<int> keys{25, 3, 17};
  std::vector<int> values{1, 2, 3};
  dstl::sort_by_key(keys, values, by_tens{});
  BOOST_TEST(holds(keys, {3, 17, 25}));
  BOOST_TEST(holds(values, {2, 3, 1}));
}

BOOST_AUTO_TEST_CASE(sort_by_key_takes_any_keys_and_layouts) {
  const auto host = random_values<twelve_bytes>(5000);
  std::vector<int> order(host.size());
  std::iota(order.begin(), order.end(), 0);
  dstl::vector<twelve_bytes> keys(host);
  dstl::matrix<int> values(host.size(), 2);
  dstl::copy(order, values.get_column(1));
  dstl::stable_sort_by_key(keys, values.get_column(1));
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return host[a] < host[b]; });
  BOOST_TEST(holds(values.get_column(1), order));
  BOOST_TEST(dstl::is_sorted(keys));
}

BOOST_AUTO_TEST_CASE(nans_are_kept_and_the_rest_are_sorted) {
  auto host = random_values<float>(5000);
  for (std::size_t i = 0; i < host.size(); i += 7) host[i] = i % 2 == 0 ? NAN : -NAN;
  dstl::vector<float> device(host);
  dstl::sort(device);
  dstl::sort(host);
  for (auto result : {host, dstl::to_host(device)}) {
    BOOST_TEST(std::erase_if(result, [](float x) { return std::isnan(x); }) == 715U);
    BOOST_TEST(std::is_sorted(result.begin(), result.end()));
  }
}

BOOST_AUTO_TEST_CASE(a_stable_sort_keeps_the_order_of_zeros) {
  dstl::vector<float> v{0.0F, -0.0F, 0.0F, -0.0F};
  dstl::stable_sort(v);
  for (int i = 0; i < 4; ++i) BOOST_TEST(std::signbit(v[i].get()) == (i % 2 == 1));
}

BOOST_AUTO_TEST_CASE(a_zip_sorts_and_reverses) {
  dstl::vector<int> numbers{2, 1, 2, 0};
  dstl::vector<double> weights{0.5, 9, 0.25, 7};
  dstl::sort(dstl::views::zip(numbers, weights));
  dstl::reverse(dstl::views::zip(numbers, weights));
  BOOST_TEST(holds(numbers, {2, 2, 1, 0}));
  BOOST_TEST(holds(weights, {0.5, 0.25, 9, 7}));
}

BOOST_AUTO_TEST_CASE(pairs_and_huge_elements) {
  dstl::vector<std::pair<int, float>> pairs{{2, 1.0F}, {1, 5.0F}, {1, 4.0F}};
  dstl::sort(pairs);
  BOOST_TEST(holds(pairs, {{1, 4.0F}, {1, 5.0F}, {2, 1.0F}}));

  auto host = random_values<huge_record>(5000, 1000);
  dstl::vector<huge_record> v(host);
  dstl::sort(v);
  dstl::reverse(v);
  std::sort(host.rbegin(), host.rend());
  BOOST_TEST(holds(v, host));
}

}  // namespace test
