// A proxy gives what a copy and a reference would both give, or is refused.
#include <optional>
#include <sstream>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/array.hpp>
#include <dstl/iterator.hpp>
#include <dstl/unordered_map.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_SUITE(proxies)

template <class Target>
concept can_be_written = requires { std::declval<Target>() = 1; } || requires {
  std::declval<Target>() += 1;
} || requires { ++std::declval<Target>(); } || requires { std::declval<Target>()--; };

template <class Proxy>
constexpr bool is_written_only_unnamed =
    can_be_written<Proxy> && !can_be_written<Proxy&> && !can_be_written<const Proxy&> &&
    !std::is_assignable_v<Proxy&, Proxy> && !std::is_swappable_v<Proxy> &&
    std::is_swappable_with_v<Proxy, Proxy>;

using map = dstl::unordered_map<int, int>;
using zipped = dstl::tuple<dstl::device_reference<int>, dstl::device_reference<int>>;
static_assert(is_written_only_unnamed<dstl::device_reference<int>>);
static_assert(is_written_only_unnamed<map::reference>);
static_assert(!std::is_assignable_v<dstl::device_reference<const int>, int>);
static_assert(std::is_assignable_v<zipped, dstl::tuple<int, int>>);
static_assert(!std::is_assignable_v<zipped&, dstl::tuple<int, int>>);
static_assert(!std::is_move_assignable_v<dstl::tuple<int&, int&>>);
static_assert(std::is_swappable_v<dstl::tuple<int&, int&>>);

template <class Proxy>
bool is_stale(const Proxy& proxy) {
  try {
    static_cast<void>(proxy.get());
    return false;
  } catch (const std::logic_error& error) {
    return mentions("v[i].get()")(error);
  }
}

BOOST_AUTO_TEST_CASE(a_named_proxy_throws_once_its_element_has_changed) {
  dstl::vector<int> v{1, 2};
  const auto t = v[0];
  v[1] = 3;
  BOOST_TEST(t == 1);
  v[0] = v[1];
  BOOST_CHECK_THROW(v[1] = t, std::logic_error);
  BOOST_TEST(holds(v, {3, 3}));

  const auto& before_fill = v[0];
  const std::vector copies{v[0], v[1]};
  const dstl::device_reference<const int> as_const = v[1];
  dstl::fill(v, 9);
  BOOST_TEST((is_stale(before_fill) && is_stale(copies[1]) && is_stale(as_const)));
}

BOOST_AUTO_TEST_CASE(a_moved_proxy_gives_the_value_that_it_began_with) {
  dstl::vector<int> v{1, 2};
  auto t = v[0];
  v[0] = v[1];
  v[1] = std::move(t);
  BOOST_TEST(holds(v, {2, 1}));

  auto later = v[0];
  v[0] = 10;
  std::move(later) += 1;
  BOOST_TEST(v[0] == 11);
}

BOOST_AUTO_TEST_CASE(a_proxy_outlives_its_container) {
  const auto of_temporary = dstl::vector<int>{4}[0];
  dstl::vector<int> v{5};
  auto before_growth = v[0];
  v.reserve(1000);
  BOOST_TEST(of_temporary == 4);
  BOOST_TEST(before_growth == 5);
  // NOLINTNEXTLINE(bugprone-use-after-move): the macro is a loop.
  BOOST_CHECK_THROW(std::move(before_growth) = 1, std::logic_error);

  dstl::vector<int> none;
  BOOST_CHECK(&*none.begin() == nullptr);
}

BOOST_AUTO_TEST_CASE(loops_and_structured_bindings_read) {
  dstl::vector<int> v{1, 2, 3};
  int sum = 0;
  for (auto x : v) sum += x;
  for (auto&& x : v) sum += x;
  for (auto [position, x] : v | dstl::views::enumerate) sum += static_cast<int>(position) * x;
  BOOST_TEST(sum == 20);

  dstl::array<int, 2> both{6, 7};
  const auto& [first, second] = both;
  both[0] = 8;
  BOOST_TEST((is_stale(first) && second == 7));
}

BOOST_AUTO_TEST_CASE(structured_bindings_are_references) {
  dstl::vector<int> a{1, 2};
  dstl::array<int, 2> b{3, 4};
  for (auto [x, y] : dstl::views::zip(a, b)) swap(x, y);
  for (auto&& [x, y] : dstl::views::zip(a, b)) x += ++y;
  for (const auto& [x, y] : dstl::views::zip(a, std::as_const(b))) x = x * y;
  BOOST_TEST(holds(a, {10, 21}));

  auto& [first, second] = b;
  first = second;
  auto copy = first;
  BOOST_CHECK_THROW(copy += 1, std::logic_error);
  BOOST_TEST(copy == 3);
  BOOST_TEST(holds(b, {3, 3}));
}

BOOST_AUTO_TEST_CASE(expressions_chain) {
  dstl::vector<int> v{1, 2, 3};
  v[0] = v[1] = 5;
  (v[2] += v[0]) *= 2;
  BOOST_TEST(v[0]++ == 5);
  BOOST_TEST(--v[1] == 4);
  int i = 7;
  swap(i, v[0]);
  std::ranges::swap(v[0], v[1]);
  dstl::swap(v[2], v[2]);
  BOOST_TEST(holds(v, {4, 7, 16}));
  BOOST_TEST(i == 6);
  std::ostringstream text;
  text << v[0] << std::as_const(v)[1];
  BOOST_TEST(text.str() == "47");

  dstl::vector<int*> pointers{&i};
  pointers[0] = nullptr;
  dstl::vector<dstl::pair<char, double>> padded(1);
  padded[0] = {'a', 2.5};
  const auto named = padded[0];
  BOOST_CHECK(pointers[0] == nullptr && named.get().second == 2.5);
}

BOOST_AUTO_TEST_CASE(the_standards_algorithms_rearrange_device_elements) {
  std::vector<int> expected = random_values(40);
  dstl::vector<int> v(expected);
  const auto both = [&](auto change) {
    change(v);
    change(expected);
    BOOST_TEST(holds(v, expected));
  };
  both([](auto& r) { std::reverse(r.begin(), r.end()); });
  both([](auto& r) { std::ranges::rotate(r, r.begin() + 1); });
  both([](auto& r) { std::ranges::rotate(r, r.end() - 1); });
  both([](auto& r) { std::rotate(r.begin(), r.begin() + 7, r.end()); });
  both([](auto& r) { std::stable_sort(r.begin(), r.end(), by_tens{}); });
  both([](auto& r) { std::ranges::sort(r, std::ranges::greater{}); });
  both([](auto& r) { std::sort(r.begin(), r.end()); });
  both([](auto& r) { std::next_permutation(r.begin(), r.end()); });
  both([](auto& r) { std::partial_sum(r.begin(), r.end(), r.begin()); });
  both([](auto& r) { std::iter_swap(r.begin(), r.end() - 1); });
}

BOOST_AUTO_TEST_CASE(tuples_of_proxies) {
  dstl::vector<int> a{3, 1, 2};
  dstl::vector<int> b{30, 10, 20};
  const auto both = dstl::views::zip(a, b);
  const auto named = both[0];
  const auto copied = dstl::make_tuple(a[0], b[0]);
  std::sort(both.begin(), both.end());
  BOOST_TEST(holds(b, {10, 20, 30}));
  BOOST_CHECK_THROW(both[1] = named, std::logic_error);
  both[1] = copied;
  dstl::get<0>(both[2]) = 4;
  swap(both[0], both[2]);
  BOOST_TEST(holds(a, {4, 3, 1}));
  BOOST_TEST(holds(b, {30, 30, 10}));
}

BOOST_AUTO_TEST_CASE(a_maps_proxies_follow_the_same_rules) {
  std::optional<map> m(std::in_place);
  (*m)[1] = 10;
  const auto one = (*m)[1];
  const auto two = (*m)[2];
  m->reserve(5000);
  BOOST_TEST(one == 10);
  swap((*m)[1], (*m)[3]);
  (*m)[3] += (*m)[3];
  BOOST_TEST(is_stale(one));
  BOOST_TEST(m->at(3) == 20);
  m.reset();
  BOOST_TEST(two == 0);
}

struct subtract {
  dstl::view<int> all;
  dstl::device_reference<int> amount;
  DSTL_FN void operator()(index i) const { all[i] -= amount; }
};
struct exchange_two {
  dstl::slice<int> two;
  DSTL_FN void operator()(index /*once*/) const {
    auto t = two[0];
    two[0] = two[1];
    two[1] = static_cast<dstl::device_reference<int>&&>(t);
  }
};

BOOST_AUTO_TEST_CASE(arrows_in_one_expression_share_their_element) {
  dstl::vector<dstl::pair<int, int>> v{{1, 2}};
  const auto it = v.begin();
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): both writes must be in one expression.
  const bool is_two = ++it->first == 2 && it->first++ == 2;
  BOOST_TEST(is_two);
  BOOST_TEST(holds(v, {{3, 2}}));
}

BOOST_AUTO_TEST_CASE(proxies_in_kernels) {
  dstl::vector<int> v{1, 2, 3};
  dstl::vector<int> amount{1};
  dstl::for_each_index(3, subtract{v.view(), amount[0]});
  dstl::for_each_index(1, exchange_two{v});
  BOOST_TEST(holds(v, {1, 0, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace test
