#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/search.hpp>

#include "support/compare_with_std.hpp"

namespace test {

AS_STD_ON_ALL_LAYOUTS(find, plain, r.a, r.a_end, 7)
ALSO_AS_STD(find_of_nothing, find, plain, r.a, r.a_end, -1)
AS_STD(find_if, sorted, r.a, r.a_end, is_large{})
AS_STD(find_if_not, plain, r.a, r.a_end, is_odd{})
AS_STD(all_of, plain, r.a, r.a_end, is_odd{})
AS_STD(any_of, plain, r.a, r.a_end, is_large{})
AS_STD(none_of, plain, r.a, r.a_end, is_large{})
AS_STD(adjacent_find, plain, r.a, r.a_end)
AS_STD(count, plain, r.a, r.a_end, 7)
AS_STD_ON_ALL_LAYOUTS(count_if, plain, r.a, r.a_end, is_odd{})
AS_STD(search, plain, r.a, r.a_end, r.b, r.b + r.n % 4, same_tens{})
AS_STD(find_end, plain, r.a, r.a_end, r.b, r.b + r.n % 4, same_tens{})
AS_STD(search_n, plain, r.a, r.a_end, r.n % 4, 15, same_tens{})
AS_STD(find_first_of, plain, r.a, r.a_end, r.b, r.b + r.n % 4)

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

}  // namespace test
