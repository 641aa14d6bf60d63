#include <ranges>
#include <set>
#include <sstream>

#include <dstl/inline_array.hpp>
#include <dstl/ranges.hpp>
#include <dstl/segmented.hpp>

#include "support/common.hpp"

namespace test::piping {

namespace views = dstl::views;

struct point {
  int x;
  float y;
};

template <class Range>
std::string printed(const Range& range) {
  std::ostringstream out;
  out << range;
  return out.str();
}

struct adds_position {
  template <class Tuple>
  DSTL_FN void operator()(Tuple both) const {
    auto [position, element] = both;
    element += static_cast<int>(position);
  }
};
struct second_minus_first {
  DSTL_FN int operator()(int first, int second) const { return second - first; }
};

BOOST_AUTO_TEST_CASE(bounds_and_counts_keep_their_values) {
  namespace views = dstl::views;
  const auto all_sizes = views::iota(std::size_t{0}, SIZE_MAX);
  BOOST_TEST(holds(all_sizes | views::drop(2) | views::take(3), {2, 3, 4}));
  BOOST_CHECK_THROW(all_sizes | views::reverse, std::length_error);
  BOOST_CHECK_THROW(all_sizes | views::stride(SIZE_MAX / 4), std::length_error);
  BOOST_CHECK_THROW(all_sizes | views::drop(SIZE_MAX - 1), std::length_error);
  BOOST_TEST(holds(views::iota(INT64_MIN, INT64_MAX) | views::take(1), {INT64_MIN}));
  constexpr std::uint64_t middle = std::uint64_t{1} << 63U;
  BOOST_TEST(holds(views::iota(middle - 1, middle + 1), {middle - 1, middle}));
  BOOST_TEST(holds(views::iota(std::int8_t{-1}, std::uint8_t{1}), {-1, 0}));
  BOOST_TEST(views::iota(SIZE_MAX, 3).empty());
  BOOST_TEST(views::iota(0U, -1).empty());
  BOOST_CHECK_EXCEPTION(views::iota(-2, 3U), std::invalid_argument, mentions("both bounds signed"));

  const auto three = views::iota(0, 3);
  BOOST_TEST(holds(three | views::take(SIZE_MAX), {0, 1, 2}));
  BOOST_TEST((three | views::drop(SIZE_MAX)).empty());
  BOOST_TEST(holds(three | views::stride(SIZE_MAX) | views::reverse, {0}));
  BOOST_TEST((three | views::chunk(SIZE_MAX)).size() == 1U);
  BOOST_TEST(holds(views::repeat(7, SIZE_MAX) | views::take(std::uint8_t{2}), {7, 7}));
}

BOOST_AUTO_TEST_CASE(tuples_of_elements) {
  dstl::vector<int> v{5, 1, 8};
  dstl::for_each(v | views::enumerate, adds_position{});
  BOOST_TEST(printed(v | views::reverse | views::enumerate) == "[(0, 10), (1, 2), (2, 5)]");
  BOOST_TEST(
      holds(v | views::adjacent<2> | views::transform(dstl::unzip(second_minus_first{})), {-3, 8}));
  BOOST_TEST((v | views::adjacent<3>).size() == 1U);
  BOOST_TEST((v | views::adjacent<5>).empty());
  BOOST_TEST(holds(views::zip(views::repeat(4), v) | views::keys, {4, 4, 4}));
  BOOST_TEST(dstl::reduce(views::repeat(3, 5)) == 15);
  BOOST_CHECK_THROW(views::repeat(3, -1), std::invalid_argument);

  for (auto [position, element] : v | views::enumerate) element = static_cast<int>(position);
  BOOST_TEST(holds(v, {0, 1, 2}));
  int least = -1;
  int greatest = -1;
  dstl::tie(least, greatest) = dstl::minmax(4, 3);
  BOOST_TEST((dstl::tie(least, greatest) == dstl::tuple(3, 4)));
  BOOST_TEST(dstl::apply(std::minus<>{}, dstl::pair(7, 2)) == 5);
}

BOOST_AUTO_TEST_CASE(parts_of_elements_can_be_written) {
  dstl::vector<point> points{{3, 0.5F}, {1, 1.5F}, {2, 2.5F}};
  dstl::sort(points | views::member(&point::x));
  (points | views::member(&point::y))[0] = 9;
  BOOST_TEST(printed(points) == "[(1, 9), (2, 1.5), (3, 2.5)]");

  dstl::vector<dstl::pair<int, int>> pairs{{1, 2}, {3, 4}};
  dstl::copy(pairs | views::keys | views::reverse, pairs | views::values);
  BOOST_TEST(printed(pairs) == "[(1, 3), (3, 1)]");
  const dstl::vector<dstl::inline_array<int, 3>> arrays{{1, 2, 3}, {4, 5, 6}};
  BOOST_TEST(holds(arrays | views::elements<2>, {3, 6}));
  BOOST_TEST(holds(pairs | views::enumerate | views::reverse | views::keys, {1, 0}));
}

BOOST_AUTO_TEST_CASE(plain_structs_print_their_members) {
  enum class colour : unsigned char { red, green };
  struct shape {
    point corner;
    std::int8_t sides[2];
    colour fill;
  };
  BOOST_TEST(printed(dstl::vector<shape>{{{1, 2}, {3, 4}, colour::green}}) ==
             "[((1, 2), [3, 4], 1)]");
}

BOOST_AUTO_TEST_CASE(chunks_are_segments) {
  const dstl::vector<int> v = views::iota(1, 8);
  std::vector<int> sums(3);
  dstl::segmented::reduce(v | views::chunk(3), sums);
  BOOST_TEST(same(sums, {6, 15, 7}));
  const auto host = dstl::to_host(v);
  dstl::segmented::reduce(host | views::chunk(4), sums);
  BOOST_TEST(same(sums, {10, 18, 7}));
  BOOST_TEST(printed(v | views::chunk(SIZE_MAX)) == "[[1, 2, 3, 4, 5, 6, 7]]");
  BOOST_TEST((v.first(0) | views::chunk(2)).empty());
  BOOST_CHECK_THROW(v | views::chunk(0), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(parts_of_a_slice) {
  const dstl::matrix<int> m{{1, 2}, {3, 4}, {5, 6}};
  const auto column = m.get_column(1);
  BOOST_TEST((holds(column.first(1), {2}) && holds(column.last(2), {4, 6})));
  BOOST_TEST((holds(column.subspan(1, 1), {4}) && holds(column.subspan(2), {6}) &&
              column.subspan(3).empty()));
  BOOST_CHECK_THROW(std::ignore = column.first(4), std::out_of_range);
  BOOST_CHECK_THROW(std::ignore = column.last(4), std::out_of_range);
  BOOST_CHECK_THROW(std::ignore = column.subspan(4), std::out_of_range);
}

struct tenfold {
  DSTL_FN int operator()(float x) const { return static_cast<int>(10 * x); }
};

BOOST_AUTO_TEST_CASE(an_output_is_transformed_before_it_is_converted) {
  const std::vector<float> host{0.5F, 1.5F, 2.5F};
  const dstl::vector<float> in = host;
  dstl::vector<int> out(3);
  dstl::inclusive_scan(in, dstl::make_transform_output_iterator(out.begin(), tenfold{}));
  BOOST_TEST(holds(out, {5, 20, 45}));
  dstl::copy(host, dstl::transform_output_iterator(out.begin(), tenfold{}));
  BOOST_TEST(holds(out, {5, 15, 25}));
  dstl::reverse_copy(out, dstl::transform_output_iterator(out.begin(), squared{}));
  BOOST_TEST(holds(out, {625, 225, 25}));
  const dstl::transform_output_iterator negated(out.begin(), std::negate<>{});
  dstl::transform(out, negated, dstl::identity{});
  BOOST_TEST(holds(out, {-625, -225, -25}));
  BOOST_CHECK_EXCEPTION(dstl::reverse_copy(out, negated), std::invalid_argument,
                        mentions("overlaps"));
}

/// It must not see the zeros that the filter rejects.
struct into_thousand {
  DSTL_FN int operator()(int x) const { return 1000 / x; }
};
struct becomes_zero {
  DSTL_FN void operator()(int& x) const { x = 0; }
};

template <class Vector>
void check_filter(index n) {
  auto host = random_values(n);
  Vector v = host;
  const auto kept =
      v | views::filter(is_odd{}) | views::transform(into_thousand{}) | views::filter(is_large{});
  auto standard = host | std::views::filter(is_odd{}) | std::views::transform(into_thousand{}) |
                  std::views::filter(is_large{});
  const std::vector<int> expected(standard.begin(), standard.end());

  BOOST_TEST(same(dstl::to_host(kept), expected));
  BOOST_TEST(holds(kept | dstl::to<dstl::vector>(), expected));
  BOOST_TEST(dstl::count(kept) == std::ssize(expected));
  BOOST_TEST(dstl::count(kept, 333) == std::ranges::count(expected, 333));
  BOOST_TEST(dstl::reduce(kept, 5LL) == std::reduce(expected.begin(), expected.end(), 5LL));
  const auto position = [&](auto found) { return found.base().base().base() - host.begin(); };
  BOOST_TEST((kept.end() - dstl::min_element(kept)) ==
             n - position(std::ranges::min_element(standard)));
  BOOST_TEST((kept.end() - dstl::max_element(kept)) ==
             n - position(std::ranges::max_element(standard)));

  const auto odd = views::filter(v, is_odd{});
  Vector room(std::ranges::count_if(host, is_odd{}));
  BOOST_CHECK(dstl::copy(dstl::automatic, odd, room) == room.end());
  BOOST_TEST(dstl::reduce(odd) == dstl::reduce(room));
  dstl::for_each(odd, becomes_zero{});
  std::ranges::replace_if(host, is_odd{}, 0);
  BOOST_TEST(holds(v, host));
}

BOOST_AUTO_TEST_CASE(a_filter_is_as_the_standards) {
  for (const index n : sizes) {
    check_filter<dstl::vector<int>>(n);
    check_filter<std::vector<int>>(n);
  }
}

BOOST_AUTO_TEST_CASE(a_filter_takes_members_and_tuples) {
  dstl::vector<point> points{{0, -5}, {1, 2}, {0, 1}, {1, NAN}, {1, 1}};
  const auto heights = points | views::filter(&point::x) | views::member(&point::y);
  BOOST_TEST((heights.end() - dstl::min_element(heights)) == 1);
  const dstl::vector<int> v{0, 9, 1};
  const auto above = v | views::enumerate | views::filter(dstl::unzip(std::less<>{})) | views::keys;
  BOOST_TEST(same(dstl::to_host(above), {1}));
}

BOOST_AUTO_TEST_CASE(to_makes_any_container) {
  const dstl::vector<int> v{3, 1, 3, 2};
  BOOST_TEST(same(v | dstl::to<std::vector>(), {3, 1, 3, 2}));
  BOOST_TEST(holds(dstl::to<dstl::vector<double>>(v | views::take(2)), {3, 1}));
  BOOST_CHECK(dstl::ranges::to<std::set>(v | views::filter(is_odd{})) == (std::set{1, 3}));
}

}  // namespace test::piping
