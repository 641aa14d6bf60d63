#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/rotate.hpp>

#include "mixed.hpp"
#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(containers_pass_between_compilers) {
  padded theirs = grown_by_gcc({2.5, 1.5});
  const padded ours = grown({2.5, 1.5});
  BOOST_CHECK(theirs == ours);
  dstl::reverse(theirs);
  BOOST_TEST(holds(theirs, {9, 9, 1, 2, 7, 7}));
  BOOST_TEST(reduce_by_gcc(ours) == 35);
  BOOST_TEST(dstl::reduce(dstl::vector<int>(100'000, 2)) == 200'000);
}

}  // namespace test
