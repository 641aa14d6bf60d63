#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/merge.hpp>
#include <dstl/algorithm/set.hpp>

#include "support/common.hpp"

namespace test {

template <class T, class Less = std::less<>>
std::vector<T> sorted_values(index n, int limit, unsigned seed, Less less = {}) {
  auto values = random_values<T>(n, limit, seed);
  std::stable_sort(values.begin(), values.end(), less);
  return values;
}

/// Merges and combines into outputs of exactly the right length.
template <class A, class B, class Less = std::less<>>
void check_both(index a_size, index b_size, int limit, Less less = {}) {
  using element = std::common_type_t<A, B>;
  const auto a = sorted_values<A>(a_size, limit, 1, less);
  const auto b = sorted_values<B>(b_size, limit, 2, less);
  const auto check = [&](const auto& ours) {
    std::vector<element> expected;
    ours(a, b, std::back_inserter(expected), less);  // Host ranges go to `std::`.
    dstl::vector<element> actual(expected.size(), dstl::no_init);
    BOOST_CHECK(ours(dstl::vector(a), dstl::vector(b), actual, less) == actual.end());
    BOOST_TEST(holds(actual, expected), a_size << " and " << b_size << " below " << limit);
  };
  check(dstl::merge);
  check(dstl::set_union);
}

BOOST_AUTO_TEST_CASE(runs_of_any_length_cross_the_edges_of_tiles) {
  // A tile holds 6,912 ints.
  for (const index total : {6911, 6912, 6913, 13'822, 13'823, 40'000}) {
    for (const int limit : {10, 30, 3000, 100'000}) {
      if (is_small_run() && total != 13'823) continue;
      check_both<int, int>(total / 2, total - total / 2, limit, by_tens{});
      check_both<int, int>(total - 9, 9, limit, by_tens{});
      check_both<int, int>(0, total, limit, by_tens{});
    }
  }
}

BOOST_AUTO_TEST_CASE(elements_of_any_size_and_of_two_types) {
  check_both<std::uint8_t, std::uint8_t>(9000, 7001, 256);
  check_both<twelve_bytes, twelve_bytes>(5000, 3001, 2000);
  check_both<huge_record, huge_record>(500, 301, 200);
  check_both<short, double>(5000, 3001, 2000);
}

BOOST_AUTO_TEST_CASE(a_short_output_is_refused_before_it_is_written) {
  const dstl::vector<int> a{1, 2, 3};
  const dstl::vector<int> b{3, 4};
  dstl::vector<int> three(3);
  BOOST_CHECK_THROW(dstl::set_union(a, b, three), std::length_error);
  BOOST_TEST(holds(three, {0, 0, 0}));
}

}  // namespace test
