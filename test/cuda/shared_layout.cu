// In relocatable or debug code, the largest shared array that two kernels name pushes other
// kernels' arrays up. Here a team's is large, and the library's largest are each in two kernels. A
// mistake stops this program from building.
#include <dstl/dstl.hpp>

#include "support/common.hpp"

namespace test {

constexpr int length = 5000;

template <int Offset>
__global__ void __launch_bounds__(1024)
    count_digits(dstl::view<const int> in, dstl::view<int> out) {
  dstl::histogram(dstl::block_of<1024>, in, out, Offset, Offset + 10);
}

BOOST_AUTO_TEST_CASE(two_kernels_share_a_teams_array) {
  const dstl::vector<int> in{1, 2, 2, 10};
  dstl::vector<int> counts(10);
  dstl::launch(count_digits<0>, 1, 1024, in, counts);
  BOOST_TEST(holds(counts, {0, 1, 2, 0, 0, 0, 0, 0, 0, 0}));
  dstl::launch(count_digits<1>, 1, 1024, in, counts);
  BOOST_TEST(holds(counts, {1, 2, 0, 0, 0, 0, 0, 0, 0, 1}));
}

using outputs = boost::mpl::list<int, long long>;

BOOST_AUTO_TEST_CASE_TEMPLATE(large_arrays_stay_apart, T, outputs) {
  const dstl::vector<int> numbers(dstl::views::iota(0, length));
  std::vector<T> expected(length);
  std::iota(expected.begin(), expected.end(), T{0});
  dstl::vector<T> out(length);

  dstl::set_union(numbers.first(3000), numbers.last(3000), out);
  BOOST_TEST(holds(out, expected));
  dstl::merge(numbers.last(2000), numbers.first(3000), out);
  BOOST_TEST(holds(out, expected));
  dstl::reduce_by_key(numbers, numbers, out, dstl::vector<int>(length));
  BOOST_TEST(holds(out, expected));

  dstl::vector<T> least(3);
  dstl::vector<T> places(3);
  dstl::top_k(numbers, least, places, std::less<>{});
  BOOST_TEST(holds(least, {0, 1, 2}));

  dstl::vector<T> counts(2 * length);
  dstl::histogram(numbers, counts);
  BOOST_TEST(dstl::count(counts, 1) == length);

  dstl::unordered_map<int, int> totals;
  totals.accumulate(out, dstl::constant_iterator(2));
  BOOST_TEST(totals.at(length - 1) == 2);

  dstl::csr_matrix<int> a(2, 2, {0, 1}, {1, 0}, {3, 4});
  dstl::transform_elementwise(a, a, a, dstl::plus<T>{});
  BOOST_TEST(holds(a.values(), {6, 8}));
}

}  // namespace test
