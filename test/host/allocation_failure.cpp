#include <dstl/algorithm.hpp>
#include <dstl/iterator.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>
#include <dstl/sparse.hpp>

#include "support/common.hpp"

namespace test {

struct state {
  dstl::vector<int> v = random_values(50, 50);
  dstl::vector<int> p = dstl::views::iota(0, 50) | dstl::views::reverse;
  pitched_matrix<int> m{{1, 2, 3}, {4, 5, 6}};
  dstl::csr_matrix<int> a{2, 3, {1, 0, 1}, {2, 1, 2}, {5, 6, 7}};
  std::vector<int> host = random_values(50);

  [[nodiscard]] auto contents() const {
    return std::vector{dstl::to_host(v),
                       dstl::to_host(m),
                       dstl::to_host(a.row_offsets()),
                       dstl::to_host(a.values()),
                       host,
                       {static_cast<int>(m.number_rows())}};
  }
};

/// Fails each of the operation's allocations in turn. AddressSanitizer watches for leaks.
void fail_each_allocation(const char* name, void (*operation)(state&)) {
  for (index succeeding = 0;; ++succeeding) {
    state s;
    const auto before = s.contents();
    allocations_left = succeeding;
    try {
      operation(s);
      allocations_left = -1;
      BOOST_TEST(succeeding > 0, name << " allocates");
      return;
    } catch (const std::bad_alloc&) {
      BOOST_TEST(same(s.contents(), before),
                 name << " keeps everything at allocation " << succeeding);
    }
  }
}

#define FAIL_EACH(...) fail_each_allocation(#__VA_ARGS__, [](state& s) { __VA_ARGS__; })

BOOST_AUTO_TEST_CASE(container_operations) {
  FAIL_EACH(s.v.push_back(1));
  FAIL_EACH(s.v.resize(200));
  FAIL_EACH(s.v.reserve(200));
  FAIL_EACH(s.v.assign(60, 1));
  FAIL_EACH(s.v.insert(s.v.begin(), s.v.rbegin(), s.v.rend()));
  FAIL_EACH(s.v.erase(s.v.begin()));
  FAIL_EACH(s.v = dstl::vector<int>(70));
  FAIL_EACH(s.m.resize(4, 4));
  FAIL_EACH(const pitched_matrix<int> larger(9, 9); s.m = larger);
  FAIL_EACH(dstl::transpose(s.m));
  FAIL_EACH(dstl::assign(dstl::select(s.v, s.p), s.v));
  FAIL_EACH(dstl::add(s.a, dstl::csr_matrix<int>(s.m), s.a));
  FAIL_EACH(dstl::add(s.a, s.m, s.a));
  FAIL_EACH(const dstl::csr_matrix<int> other(s.m); dstl::add(other, other, s.a));
  FAIL_EACH(dstl::transpose(s.a));
}

BOOST_AUTO_TEST_CASE(algorithms_that_take_scratch) {
  FAIL_EACH(dstl::copy(s.v.begin() + 1, s.v.end(), s.v.begin()));
  FAIL_EACH(dstl::transform(s.v, s.host, s.host, std::plus<>{}));
  FAIL_EACH(dstl::shift_right(s.v, 3));
  FAIL_EACH(dstl::stable_partition(s.v, is_odd{}));
  FAIL_EACH(dstl::inplace_merge(s.v.begin(), s.v.begin() + 1, s.v.begin() + 2));
  FAIL_EACH(dstl::partial_sort_copy(s.v, s.host));
  FAIL_EACH(dstl::sort_by_key(s.v, s.host));
  FAIL_EACH(dstl::is_permutation(s.v, s.p));
  FAIL_EACH(dstl::shuffle(s.v, dstl::random_engine(1)));
  FAIL_EACH(dstl::permute(s.v, s.p));
  FAIL_EACH(dstl::segmented::reduce(dstl::segments(s.v, std::vector{0, 9}), s.host));
}

}  // namespace test
