#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/partition.hpp>
#include <dstl/algorithm/remove.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(an_output_need_only_hold_what_is_kept) {
  const std::vector<int> host{1, 2, 3, 4, 5};
  const dstl::vector<int> device(host);
  dstl::vector<int> three(3);
  BOOST_CHECK(dstl::copy_if(device, three, is_odd{}) == three.end());
  BOOST_TEST(holds(three, {1, 3, 5}));
  std::vector<int> two(2);
  BOOST_CHECK_THROW(dstl::copy_if(device, two, is_odd{}), std::length_error);
  BOOST_CHECK_THROW(dstl::copy_if(host, two, is_odd{}), std::length_error);
  BOOST_TEST(holds(two, {0, 0}));
  dstl::remove_copy_if(host, two, is_odd{});
  BOOST_TEST(holds(two, {2, 4}));
}

BOOST_AUTO_TEST_CASE(each_part_need_only_hold_its_own) {
  const dstl::vector<int> v{1, 2, 3, 4, 5};
  dstl::vector<int> three(3);
  dstl::vector<int> two(2);
  BOOST_CHECK_THROW(dstl::partition_copy(v, two, three, is_odd{}), std::length_error);
  BOOST_TEST(holds(three, {0, 0, 0}));
  dstl::partition_copy(v, three, two, is_odd{});
  BOOST_TEST(holds(three, {1, 3, 5}));
  BOOST_TEST(holds(two, {2, 4}));
}

struct is_zero {
  DSTL_FN bool operator()(const twelve_bytes& x) const { return x.words[0] == 0; }
};

// With few removed, every tile writes over the end of the one before it.
BOOST_AUTO_TEST_CASE(tiles_do_not_overwrite_what_others_have_yet_to_read) {
  auto host = random_values<twelve_bytes>(many(), 5000);
  dstl::vector<twelve_bytes> v(host);
  v.erase(dstl::unique(v), v.end());
  host.erase(std::unique(host.begin(), host.end()), host.end());
  BOOST_TEST(holds(v, host));
  dstl::stable_partition(v, is_zero{});
  std::stable_partition(host.begin(), host.end(), is_zero{});
  BOOST_TEST(holds(v, host));
  BOOST_TEST(dstl::erase_if(v, is_zero{}) == std::erase_if(host, is_zero{}));
  BOOST_TEST(holds(v, host));
}

BOOST_AUTO_TEST_CASE(erasing_shrinks_the_vector) {
  dstl::vector<int> v{1, 2, 3, 2, 4, 5};
  BOOST_TEST(dstl::erase(v, 2) == 2U);
  BOOST_TEST(dstl::erase_if(v, is_odd{}) == 3U);
  BOOST_TEST(holds(v, {4}));
}

BOOST_AUTO_TEST_CASE(huge_elements) {
  auto host = random_values<huge_record>(3000, 3);
  dstl::vector<huge_record> v(host);
  v.erase(dstl::unique(v), v.end());
  host.erase(std::unique(host.begin(), host.end()), host.end());
  BOOST_TEST(holds(v, host));
  const auto is_one = [] DSTL_FN(const huge_record& x) { return x == huge_record(1); };
  const auto split = dstl::partition(v, is_one);
  const auto after = dstl::to_host(v);
  BOOST_TEST(std::is_partitioned(after.begin(), after.end(), is_one));
  BOOST_TEST((split - v.begin()) == std::count_if(host.begin(), host.end(), is_one));
}

}  // namespace test
