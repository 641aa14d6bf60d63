#include <list>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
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
