#include <dstl/algorithm/for_each.hpp>
#include <dstl/launch.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(appending)

template <class T>
struct push_odd {
  dstl::view<const int> values;
  dstl::append_view<T> out;

  DSTL_FN void operator()(index i) const {
    if (values[i] % 2 != 0) out.push_back(T(values[i]));
  }
};

template <class T>
std::size_t append_odd(dstl::vector<T>& v, std::size_t most, const dstl::vector<int>& values) {
  return dstl::append(v, most, [&](dstl::append_view<T> out) {
    dstl::for_each_index(values.size(), push_odd<T>{values.view(), out});
  });
}

using elements = boost::mpl::list<char, twelve_bytes>;

BOOST_AUTO_TEST_CASE_TEMPLATE(old_elements_first_then_each_new_one, T, elements) {
  dstl::vector<T> v;
  std::vector<T> expected;
  for (const index n : sizes) {
    const std::vector<int> values = random_values(n);
    const index old = std::ssize(expected);
    for (const int x : values) {
      if (x % 2 != 0) expected.push_back(T(x));
    }
    const std::size_t added = expected.size() - v.size();
    BOOST_TEST(append_odd(v, added, values) == added);

    std::vector<T> got = dstl::to_host(v);
    std::sort(got.begin() + old, got.end());
    std::sort(expected.begin() + old, expected.end());
    BOOST_TEST_REQUIRE(same(got, expected));
    expected = dstl::to_host(v);
  }
}

BOOST_AUTO_TEST_CASE(a_failure_leaves_the_vector) {
  for (const int capacity : {2, 1000}) {
    dstl::vector<char> v{4, 6};
    v.reserve(capacity);
    const dstl::vector<int> ones(70, 1);
    BOOST_CHECK_EXCEPTION(append_odd(v, 69, ones), std::length_error, mentions("needs 70"));
    const auto push_and_throw = [&](dstl::append_view<char> out) {
      dstl::for_each_index(ones.size(), push_odd<char>{ones.view(), out});
      throw std::domain_error("stop");
    };
    BOOST_CHECK_THROW(dstl::append(v, 70, push_and_throw), std::domain_error);
    BOOST_CHECK_THROW(append_odd(v, static_cast<std::size_t>(-1), ones), std::bad_alloc);
    BOOST_TEST(holds(v, {4, 6}));
    BOOST_CHECK_THROW(dstl::append(v, 1, [&](auto /*out*/) { v.clear(); }), std::logic_error);
  }
}

BOOST_AUTO_TEST_CASE(it_may_read_the_vector_that_grows) {
  dstl::vector<int> v{1, 2};
  append_odd(v, 100, v);
  BOOST_TEST(holds(v, {1, 2, 1}));
}

#ifdef DSTL_HAS_KERNELS
__global__ void push_numbers(dstl::view<const int> starts, dstl::append_view<int> out) {
  for (int x = starts[blockIdx.x] + static_cast<int>(threadIdx.x); x < starts[blockIdx.x + 1];
       x += static_cast<int>(blockDim.x))
    out.push_back(x);
}

BOOST_AUTO_TEST_CASE(many_blocks_leave_no_gaps_in_a_large_room) {
  constexpr int blocks = 2100;
  constexpr int large = (1 << 20) + 3;
  // One block pushes most of them.
  for (const auto& [greedy, n] : {std::pair(0, 9000), {2050, 300'000}, {blocks - 1, large}}) {
    std::vector<int> starts = random_values(blocks + 1, 5);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    for (int b = greedy + 1, more = n - starts.back(); b <= blocks; ++b) starts[b] += more;
    const dstl::vector<int> on_device = starts;
    const auto push = [&](auto out) { dstl::launch(push_numbers, blocks, 8, on_device, out); };

    dstl::vector<int> v{-1};
    if (n == large) {
      BOOST_CHECK_EXCEPTION(dstl::append(v, large - 2, push), std::length_error,
                            mentions("needs 1048579"));
    }
    BOOST_TEST_REQUIRE(dstl::append(v, large, push) == static_cast<std::size_t>(n));
    std::vector<bool> is_there(n);
    for (const int x : dstl::to_host(v.last(n))) is_there.at(x) = true;
    BOOST_TEST((v[0] == -1 && std::ranges::count(is_there, true) == n));
  }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
