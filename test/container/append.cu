#include <dstl/algorithm/for_each.hpp>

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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
