#define DSTL_CHECKED

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <ranges>

#include <dstl/algorithm/fill.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(a_long_loop_gets_one_notice) {
  const char* const path = "single_transfers.log";
  BOOST_TEST_REQUIRE(std::freopen(path, "w", stderr) != nullptr);
  dstl::vector<int> v(5000);
  for (int i = 0; i < 5000; ++i) v[0] = i;
  for (int i = 0; i < 5000; ++i) dstl::fill(v, v[i].get());
  for (int& x : dstl::host_access(v)) ++x;
  BOOST_TEST_REQUIRE(std::fflush(stderr) == 0);
  BOOST_TEST(std::filesystem::is_empty(path));

  BOOST_TEST(std::ranges::count(v | std::views::transform(squared{}), 0) == 0);
  BOOST_TEST_REQUIRE(std::fflush(stderr) == 0);
  std::ifstream log(path);
  std::string line;
  BOOST_CHECK(std::getline(log, line) && line.find("dstl::host_access") != std::string::npos);
  BOOST_CHECK(!std::getline(log, line));
}

}  // namespace test
