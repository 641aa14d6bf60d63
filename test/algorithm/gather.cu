#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/gather.hpp>

#include "support/compare_with_std.hpp"

namespace test {

inline void make_permutation(const host_ranges& r) {
  std::iota(r.b, r.b_end, 0);
  std::shuffle(r.b, r.b_end, std::minstd_rand(7));
}

struct every_call {
  static void expected(const host_ranges& r) {
    std::vector<int> x(r.a, r.a_end);
    for (index i = 0; i < r.n; ++i) {
      r.out[i] = x[r.b[i]];
      r.out[r.n + r.b[i]] = static_cast<int>(i);
      r.a[r.b[i]] = x[i];
    }
  }
  DSTL_EITHER_SIDE
  template <class I, class... Executor>
  DSTL_FN static void actual(const ranges<I>& r, Executor... executor) {
    dstl::gather(executor..., r.b, r.b_end, r.a, r.out);
    dstl::invert_permutation(executor..., r.b, r.b_end, r.out + r.n);
    dstl::scatter(executor..., r.out, r.out + r.n, r.b, r.a);
    dstl::unpermute(executor..., r.a, r.a_end, r.b, dstl::no_check);
    dstl::permute(executor..., r.a, r.a_end, r.b, dstl::no_check);
    dstl::permute(executor..., r.a, r.a_end, r.b);
  }
};
BOOST_AUTO_TEST_CASE(all_agree_with_plain_loops) {
  compare_with_std<every_call>({.prepare = make_permutation, .largest = 4097});
}

BOOST_AUTO_TEST_CASE(a_small_permutation) {
  dstl::vector<int> p{2, 0, 3, 1};
  dstl::vector<int> x{10, 20, 30, 40};
  auto y = x;
  dstl::permute(x, p);
  dstl::unpermute(y, p);
  dstl::invert_permutation(p, p);
  BOOST_TEST(holds(x, {20, 40, 10, 30}));
  BOOST_TEST(holds(y, {30, 10, 40, 20}));
  BOOST_TEST(holds(p, {1, 3, 0, 2}));
}

BOOST_AUTO_TEST_CASE(bad_indices_change_nothing) {
  dstl::vector<int> x{10, 20, 30};
  BOOST_CHECK_EXCEPTION(dstl::permute(x, dstl::vector{2, 0, 2}), std::invalid_argument,
                        mentions("2 occurs twice"));
  BOOST_CHECK_THROW(dstl::unpermute(x, dstl::vector{0, 3, 1}), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::permute(x, dstl::vector{0, 1}), std::invalid_argument);
  BOOST_CHECK_EXCEPTION(dstl::scatter(dstl::vector{1, 2}, dstl::vector{0, 3}, x), std::out_of_range,
                        mentions("index 3"));
  BOOST_CHECK_THROW(dstl::gather(dstl::vector{0, -1}, dstl::vector{1, 2}, x), std::out_of_range);
  BOOST_TEST(holds(x, {10, 20, 30}));
}

}  // namespace test
