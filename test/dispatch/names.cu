// No name of the user's matters, whether it comes before the include or beside an element type.
#define DECLARE(name)          \
  template <class... Anything> \
  void name(const Anything&...) = delete;

DECLARE(row)
DECLARE(column)
DECLARE(first)
DECLARE(second)
DECLARE(position)
DECLARE(segment)
DECLARE(step)

#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace user {

DECLARE(operand)
DECLARE(unwrap)
DECLARE(length)
DECLARE(negation)
DECLARE(commit)
DECLARE(finished)
DECLARE(advanced)
DECLARE(counted)
DECLARE(transformed)
DECLARE(backwards)
DECLARE(shuffle)
DECLARE(read_only)
DECLARE(get)
DECLARE(assign)
DECLARE(map)
DECLARE(reduce)
DECLARE(scan)
DECLARE(smaller)
DECLARE(larger)
DECLARE(fail)
DECLARE(wait)
DECLARE(product)
DECLARE(transfer)
DECLARE(scratch)

struct number {
  int value;
  DSTL_FN friend bool operator==(number a, number b) { return a.value == b.value; }
  DSTL_FN friend bool operator<(number a, number b) { return b.value > a.value; }
  DSTL_FN friend number operator+(number a, number b) { return {a.value + b.value}; }
};
struct is_small {
  DSTL_FN bool operator()(number x) const { return 3 > x.value; }
};

}  // namespace user

BOOST_AUTO_TEST_CASE(algorithms_find_their_own_helpers) {
  dstl::vector<user::number> v{{3}, {1}, {2}, {1}};
  std::vector<user::number> host(4);
  dstl::sort(v);
  dstl::reverse(v);
  v.erase(dstl::unique(v), v.end());
  dstl::stable_partition(v, user::is_small{});
  dstl::inclusive_scan(v, v);
  dstl::remove_copy_if(v, host, user::is_small{});
  BOOST_TEST(host[1].value == 6);
  BOOST_TEST(dstl::reduce(v, user::number{0}).value == 11);
  BOOST_TEST((dstl::max_element(v) - v.begin()) == 2);
  BOOST_TEST(dstl::count_if(v, user::is_small{}) == 1);
}
