#include <list>
#include <optional>
#include <thread>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(back_inserters)

static_assert(std::output_iterator<dstl::back_insert_iterator<dstl::vector<int>>, int>);

BOOST_AUTO_TEST_CASE(for_the_standards_algorithms) {
  dstl::vector<int> v;
  std::vector<int> expected;
  for (const index n : {index{0}, index{1}, index{257}, index{300'000}}) {
    const std::vector<int> values = random_values(n);
    std::copy_if(values.begin(), values.end(), dstl::back_inserter(v), is_odd{});
    std::ranges::copy_if(values, dstl::back_inserter(expected), is_odd{});
    BOOST_TEST(holds(v, expected));
  }
}

BOOST_AUTO_TEST_CASE(copies_share_their_order) {
  dstl::vector<int> v;
  {
    auto a = dstl::back_inserter(v);
    auto b = a;
    *a++ = 1;
    *b++ = 2;
    dstl::copy(dstl::vector<int>{3, 4}, a);
    BOOST_TEST(v.size() == 4U);
    *b++ = 5;
  }
  BOOST_TEST(holds(v, {1, 2, 3, 4, 5}));
}

struct three_unsent {
  dstl::vector<int> v;
  dstl::back_insert_iterator<dstl::vector<int>> out = dstl::back_inserter(v);

  three_unsent() {
    for (const int x : {1, 2, 3}) *out++ = x;
  }
};

struct double_each {
  dstl::view<int> all;
  DSTL_FN void operator()(index i) const { all[i] *= 2; }
};

BOOST_AUTO_TEST_CASE(the_vector_has_its_elements_whenever_it_is_used) {
  BOOST_TEST(three_unsent().v.size() == 3U);
  BOOST_TEST(three_unsent().v[2] == 3);
  BOOST_TEST(dstl::reduce(three_unsent().v) == 6);
  BOOST_TEST(
      holds(dstl::vector<int>(static_cast<const dstl::vector<int>&>(three_unsent().v)), {1, 2, 3}));
  const dstl::vector<int> moved = three_unsent().v;
  BOOST_TEST(holds(moved, {1, 2, 3}));

  three_unsent s;
  dstl::for_each_index(3, double_each{s.v});
  *s.out++ = 7;
  s.v.push_back(8);
  *s.out++ = 9;
  s.v.pop_back();
  *s.out++ = 10;
  s.v.erase(s.v.begin());
  *s.out++ = 11;
  std::thread([&] { BOOST_TEST(holds(s.v, {4, 6, 7, 8, 10, 11})); }).join();

  dstl::vector<int> other{0};
  *s.out++ = 12;
  swap(s.v, other);
  *s.out++ = 13;
  BOOST_TEST(other.back() == 12);
  s.v.clear();
  *dstl::back_inserter(s.v) = 14;
  *s.out++ = 15;
  BOOST_TEST(holds(s.v, {14, 15}));
}

BOOST_AUTO_TEST_CASE(the_vector_may_end_first) {
  std::optional<dstl::vector<int>> v(std::in_place);
  auto out = dstl::back_inserter(*v);
  *out++ = 1;
  v.reset();
  BOOST_CHECK_NO_THROW(static_cast<void>(dstl::vector<int>(4)));
}

#ifdef DSTL_BACKEND_SIMULATOR
// On a GPU, such a fault would end the context.
BOOST_AUTO_TEST_CASE(a_failed_transfer_reaches_the_caller) {
  dstl::vector<int> v;
  {
    auto out = dstl::back_inserter(v);
    *out++ = 1;
    dstl::for_each_index(dstl::on(nullptr), 1, [](index) { dstl::view<int>().at(0) = 0; });
  }
  BOOST_CHECK_THROW(dstl::to_host(v), dstl::cuda_error);
  BOOST_TEST(holds(v, {1}));
}
#endif

template <class Inserter>
void append_in_bulk(Inserter inserter) {
  const dstl::stream stream;
  for (const index n : {0, 1, 4097}) {
    const std::vector<int> values = random_values(n);
    const dstl::vector<int> on_device(values);
    dstl::vector<int> v{7};
    std::vector<int> expected{7};
    const auto both = [&](auto... arguments) {
      return
          [=, &v](auto algorithm, auto... rest) { algorithm(arguments..., inserter(v), rest...); };
    };
    both(on_device.begin(), on_device.end())(dstl::copy_if, is_odd{});
    both(values.begin(), values.end())(dstl::copy_if, is_odd{});
    both(dstl::on(stream), on_device.begin(), on_device.end())(dstl::copy_if, is_odd{});
    for (int i = 0; i < 3; ++i)
      std::ranges::copy_if(values, std::back_inserter(expected), is_odd{});
    dstl::transform(on_device, inserter(v), squared{});
    std::ranges::transform(values, std::back_inserter(expected), squared{});
    dstl::copy(std::list<short>{8, 9}, inserter(v));
    dstl::fill_n(inserter(v), 2, 5);
    expected.insert(expected.end(), {8, 9, 5, 5});
    BOOST_TEST(holds(v, expected));

    dstl::copy(v, inserter(v));
    const std::vector<int> once = expected;
    expected.insert(expected.end(), once.begin(), once.end());
    BOOST_TEST(holds(v, expected));
  }
}

BOOST_AUTO_TEST_CASE(dstls_algorithms_append_in_bulk) {
  append_in_bulk([](dstl::vector<int>& v) { return std::back_inserter(v); });
  append_in_bulk(dstl::back_inserter);
}

BOOST_AUTO_TEST_CASE(elements_are_converted) {
  dstl::vector<twelve_bytes> records;
  dstl::copy(dstl::vector<int>{1, 2}, std::back_inserter(records));
  BOOST_TEST(holds(records, {1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
