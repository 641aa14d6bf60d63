#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/search.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(contains_and_contains_only) {
  const dstl::vector<int> none;
  BOOST_TEST(!dstl::contains(none, 1));
  BOOST_TEST(dstl::contains_only(none, 1));
  dstl::vector<int> v(5000, 1);
  BOOST_TEST(dstl::contains_only(v, 1));
  v[4999] = 2;
  BOOST_TEST(dstl::contains(v, 2));
  BOOST_TEST(!dstl::contains_only(v, 1));
  BOOST_TEST(dstl::contains(std::vector{1, 2}, 2));
  BOOST_TEST(!dstl::contains_only(std::vector{1, 2}, 2));
}

BOOST_AUTO_TEST_CASE(the_first_of_many_matches_wins) {
  dstl::vector<std::uint8_t> v(9'000'001);
  for (const index first : {8'999'999, 4'500'003, 17}) {
    dstl::fill(v.begin() + first, v.end(), 1);
    BOOST_TEST((dstl::find(v, 1) - v.begin()) == first);
    BOOST_TEST(dstl::count(v, 0) == first);
  }
}

BOOST_AUTO_TEST_CASE(padding_is_never_data) {
  pitched_matrix<twelve_bytes> whole(6, 50, 7);
  const auto inner = whole.sub_block({1, 2}, {4, 41});
  inner.fill(1);
  BOOST_TEST(!dstl::contains(inner, twelve_bytes(7)));
  inner(2, 40) = 7;
  BOOST_TEST((dstl::find(inner.begin() + 3, inner.end() - 2, twelve_bytes(7)) - inner.begin()) ==
             2 * 41 + 40);
}

BOOST_AUTO_TEST_CASE(search_n_finds_long_runs_at_any_place) {
  for (const index length : {511, 512, 513, 1500}) {
    for (unsigned seed = 0; seed < 6; ++seed) {
      std::vector<int> host;
      for (const int shortfall : random_values(8, 12, seed)) {
        host.insert(host.end(), length + 1 - shortfall * shortfall, 7);
        host.push_back(0);
      }
      if (seed % 2 == 0) host.insert(host.end(), length - seed / 4, 7);
      const dstl::vector<int> v(host);
      BOOST_TEST((dstl::search_n(v, length, 7) - v.begin()) ==
                 (std::search_n(host.begin(), host.end(), length, 7) - host.begin()));
    }
  }
}

}  // namespace test
