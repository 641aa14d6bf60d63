#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/iterator.hpp>

#include "support/common.hpp"

namespace test {

template <class I, bool OnDevice, bool Contiguous>
constexpr bool has_traits = std::random_access_iterator<I> &&
                            std::is_same_v<typename dstl::iterator_traits<I>::is_device_iterator,
                                           std::bool_constant<OnDevice>> &&
                            dstl::is_contiguous_v<I> == Contiguous;

using pointer = dstl::device_ptr<int>;
static_assert(has_traits<int*, false, true>);
static_assert(has_traits<std::vector<int>::iterator, false, true>);
static_assert(has_traits<pointer, true, true>);
static_assert(has_traits<dstl::view<int>::iterator, true, true>);
static_assert(has_traits<pitched_matrix<int>::const_iterator, true, false>);
static_assert(has_traits<dstl::matrix<int>::column_type::iterator, true, false>);
static_assert(has_traits<dstl::reverse_iterator<pointer>, true, false>);
static_assert(has_traits<dstl::reverse_iterator<int*>, false, false>);
static_assert(has_traits<dstl::transform_iterator<pointer, squared>, true, false>);
static_assert(has_traits<dstl::zip_iterator<pointer, dstl::counting_iterator<int>>, true, false>);
static_assert(has_traits<dstl::permutation_iterator<pointer, pointer>, true, false>);
static_assert(has_traits<dstl::strided_iterator<pointer>, true, false>);
static_assert(std::random_access_iterator<dstl::constant_iterator<int>>);
static_assert(std::sortable<pointer> && std::output_iterator<dstl::discard_iterator, int>);

template <class... Iterators>
constexpr bool are_classed_as_std_does =
    ((dstl::detail::array_iterator<Iterators> == std::contiguous_iterator<Iterators>) && ...);
static_assert(
    are_classed_as_std_does<int*, const int*, int* const, int**, void*, int (*)(), int,
                            std::vector<int>::iterator, std::vector<bool>::iterator,
                            std::reverse_iterator<int*>, std::move_iterator<int*>, pointer,
                            dstl::view<int>::iterator, dstl::reverse_iterator<int*>>);

BOOST_AUTO_TEST_CASE(reverse_iterators) {
  const dstl::vector<int> v{1, 2, 3, 4, 5};
  BOOST_TEST((v.rend() - v.rbegin()) == 5);
  BOOST_TEST(holds(dstl::subrange(v.rbegin() + 1, v.rend()), {4, 3, 2, 1}));
  BOOST_TEST(dstl::reduce(std::reverse_iterator(v.end()), std::reverse_iterator(v.begin() + 3)) ==
             9);
}

BOOST_AUTO_TEST_CASE(generated_iterators_follow_the_other_arguments) {
  std::vector<int> host(3);
  dstl::vector<int> device(3);
  dstl::copy_n(dstl::make_counting_iterator(4), 3, host);
  dstl::transform(device, dstl::make_constant_iterator(2), device, std::plus<>{});
  BOOST_TEST(holds(host, {4, 5, 6}));
  BOOST_TEST(holds(device, {2, 2, 2}));
  BOOST_TEST((dstl::copy(device, dstl::make_discard_iterator()) - dstl::discard_iterator()) == 3);
}

BOOST_AUTO_TEST_CASE(permutation_and_strided_iterators_read_and_write) {
  dstl::vector<int> v{10, 20, 30, 40, 50};
  const dstl::vector<short> order{3, 0};
  const dstl::permutation_iterator picked(v.begin(), order.begin());
  BOOST_TEST(dstl::reduce(picked, picked + 2) == 50);
  dstl::fill_n(picked, 2, 0);
  dstl::fill_n(dstl::strided_iterator(v.begin() + 2, 2), 2, 1);
  BOOST_TEST(holds(v, {0, 20, 1, 0, 1}));
}

BOOST_AUTO_TEST_CASE(pipes_compose) {
  namespace views = dstl::views;
  const dstl::vector<int> v = views::iota(0, 10);
  BOOST_TEST(
      holds(v | views::drop(1) | views::stride(3) | views::transform(squared{}) | views::reverse,
            {49, 16, 1}));
  BOOST_TEST(holds(views::take(v, 99) | views::drop(8), {8, 9}));
  BOOST_TEST(holds(views::iota(5) | views::take(2), {5, 6}));
  BOOST_CHECK_THROW(v | views::stride(0), std::invalid_argument);
  const std::vector<int> host{1, 2, 3};
  BOOST_TEST(dstl::reduce(host | views::transform(squared{})) == 14);
}

BOOST_AUTO_TEST_CASE(zips_read_and_write_at_any_alignment) {
  const auto numbers = random_values(3000);
  const dstl::vector<int> in(numbers);
  for (const int skipped : {0, 1}) {
    dstl::vector<short> low(3000 - skipped);
    dstl::vector<double> high(3000 - skipped);
    const auto numbered = dstl::views::zip(dstl::views::iota(0), in | dstl::views::drop(skipped));
    dstl::transform(numbered, dstl::views::zip(low, high), [] DSTL_FN(dstl::tuple<int, int> both) {
      const auto [position, value] = both;
      return dstl::make_tuple(value, position + 0.5);
    });
    BOOST_TEST(holds(low, std::vector<short>(numbers.begin() + skipped, numbers.end())));
    BOOST_TEST(high[2000] == 2000.5);
    dstl::for_each(dstl::views::zip(low, high), [] DSTL_FN(dstl::tuple<short&, double&> both) {
      dstl::get<1>(both) = dstl::get<0>(both);
    });
    BOOST_CHECK(dstl::equal(low, high));
  }
}

BOOST_AUTO_TEST_CASE(pairs_and_tuples_convert_to_and_from_std) {
  const std::pair<int, double> pair = dstl::pair<int, float>(std::pair(1, 2.5F));
  const std::tuple<int, double> tuple = dstl::tuple<int, float>(std::tuple(1, 2.5F));
  BOOST_CHECK(pair == std::pair(1, 2.5));
  BOOST_CHECK(tuple == std::tuple(1, 2.5));
  BOOST_CHECK(dstl::make_tuple(1, 2) < dstl::make_tuple(1, 3));
}

/// A user's own iterator, which opts in below.
struct every_other {
  using value_type = int;
  using reference = int&;
  using pointer = int*;
  using difference_type = index;
  using iterator_category = std::random_access_iterator_tag;
  int* address;

  DSTL_FN int& operator*() const { return *address; }
  DSTL_FN int& operator[](index i) const { return address[2 * i]; }
  DSTL_FN every_other operator+(index i) const { return {address + 2 * i}; }
  DSTL_FN index operator-(every_other other) const { return (address - other.address) / 2; }
};

}  // namespace test

template <>
struct dstl::iterator_traits<test::every_other> : std::iterator_traits<test::every_other> {
  using is_device_iterator = std::true_type;
  using is_contiguous = std::false_type;
};

namespace test {

BOOST_AUTO_TEST_CASE(a_users_iterator_opts_in) {
  dstl::vector<int> v(4);
  const every_other first{v.data()};
  dstl::iota(first, first + 2, 5);
  BOOST_TEST(holds(v, {5, 0, 6, 0}));
  BOOST_TEST(dstl::reduce(first, first + 2) == 11);
}

}  // namespace test
