#include <forward_list>
#include <list>
#include <memory>
#include <ranges>

#include <dstl/launch.hpp>
#include <dstl/ranges.hpp>
#include <dstl/team.hpp>

#include "support/common.hpp"

namespace test::projections {

struct body {
  int id;
  int rank;
  double mass;

  DSTL_FN friend bool operator==(const body& a, const body& b) {
    return a.id == b.id && a.rank == b.rank && a.mass == b.mass;
  }
};
constexpr auto id = &body::id;
constexpr auto rank = &body::rank;

/// `a` is in order of `id` and `b` of `rank`, if they are sorted.
std::vector<body> bodies(index n, unsigned seed, int body::* sorted_by = nullptr) {
  const auto numbers = random_values(2 * n, 100, seed);
  std::vector<body> all;
  all.reserve(n);
  for (index i = 0; i < n; ++i)
    all.push_back({numbers[i], numbers[n + i], 0.5 * static_cast<double>(i)});
  if (sorted_by != nullptr) std::ranges::stable_sort(all, {}, sorted_by);
  return all;
}

template <class Vector>
struct arena {
  using iterator = typename Vector::iterator;
  Vector all;
  index n;
  dstl::subrange<iterator> a{all.begin(), all.begin() + n};
  dstl::subrange<iterator> b{a.end(), a.end() + n / 2};
  iterator middle = a.begin() + n / 3;
  iterator out = b.end();

  /// A result's members in order, with iterators as positions.
  template <class Result>
  std::vector<index> numbers_in(const Result& result) const {
    const auto each = [&](const auto&... members) {
      return std::vector<index>{numbers_in(members)[0]...};
    };
    if constexpr (std::is_same_v<Result, iterator>) {
      return {result - all.begin()};
    } else if constexpr (std::is_same_v<Result, body>) {
      return {static_cast<index>(2 * result.mass)};
    } else if constexpr (std::is_integral_v<Result>) {
      return {result};
    } else if constexpr (requires { result.in2, result.out; } || requires { result.out2; }) {
      const auto& [first, second, third] = result;
      return each(first, second, third);
    } else {
      const auto& [first, second] = result;
      return each(first, second);
    }
  }
};

enum class input : unsigned char { random, sorted, two_runs, heap };

template <class Standard, class Ours>
void check(input kind, Standard standard, Ours ours) {
  for (const index n : {1, 2, 33, 700}) {
    std::vector<body> start = bodies(n, 1, kind == input::sorted ? id : nullptr);
    if (kind == input::heap) std::ranges::make_heap(start, {}, id);
    if (kind == input::two_runs) {
      std::ranges::stable_sort(start.begin(), start.begin() + n / 3, {}, id);
      std::ranges::stable_sort(start.begin() + n / 3, start.end(), {}, id);
    }
    std::ranges::copy(bodies(n / 2, 2, kind == input::sorted ? rank : nullptr),
                      std::back_inserter(start));
    start.resize(4 * n, {-1, -1, -1});
    arena<std::vector<body>> expected{start, n};
    arena<std::vector<body>> on_host{start, n};
    arena<dstl::vector<body>> on_device{start, n};
    static_assert(std::is_same_v<decltype(standard(expected)), decltype(ours(on_host))>);
    const auto right = expected.numbers_in(standard(expected));
    BOOST_TEST(same(on_host.numbers_in(ours(on_host)), right));
    BOOST_TEST(same(on_device.numbers_in(ours(on_device)), right));
    BOOST_TEST(same(on_host.all, expected.all));
    BOOST_TEST(holds(on_device.all, expected.all));
  }
}

#define AS_RANGES(kind, name, ...)                                           \
  BOOST_TEST_CONTEXT(#name) {                                                \
    check(                                                                   \
        input::kind, [](auto& r) { return std::ranges::name(__VA_ARGS__); }, \
        [](auto& r) { return dstl::ranges::name(__VA_ARGS__); });            \
  }

constexpr body blank{7, 7, 7};

struct is_below_fifty {
  DSTL_FN bool operator()(int x) const { return x < 50; }
};
struct from_number {
  DSTL_FN body operator()(int x, int y = 0) const { return {x, y, 1}; }
};
struct make_blank {
  DSTL_FN body operator()() const { return {7, 7, 7}; }
};
struct negative_mass {
  DSTL_FN double operator()(const body& x) const { return -x.mass; }
};

BOOST_AUTO_TEST_CASE(questions_and_searches_are_as_std_ranges) {
  AS_RANGES(random, all_of, r.a, is_odd{}, id)
  AS_RANGES(random, any_of, r.a.begin(), r.a.end(), is_odd{}, id)
  AS_RANGES(random, none_of, r.a, is_odd{}, id)
  AS_RANGES(random, count, r.a, 7, id)
  AS_RANGES(random, count_if, r.a, id)
  AS_RANGES(random, find, r.a, 7, rank)
  AS_RANGES(random, find_if, r.a, is_odd{}, id)
  AS_RANGES(random, find_if_not, r.a, is_odd{}, id)
  AS_RANGES(random, adjacent_find, r.a, {}, id)
  AS_RANGES(random, find_first_of, r.a, r.b, {}, id, rank)
  AS_RANGES(random, search, r.a.begin(), r.a.end(), r.middle, r.middle + 1, {}, id, rank)
  AS_RANGES(random, find_end, r.a.begin(), r.a.end(), r.middle, r.middle + 1, {}, id, rank)
  AS_RANGES(random, search_n, r.a, 2, 50, std::ranges::less{}, id)
  AS_RANGES(random, mismatch, r.a, r.b, std::ranges::not_equal_to{}, id, rank)
  AS_RANGES(random, equal, r.a, r.a, std::ranges::not_equal_to{}, id, rank)
  AS_RANGES(random, is_permutation, r.a, r.a, {}, id, rank)
  AS_RANGES(random, lexicographical_compare, r.a, r.b, {}, id, rank)
  AS_RANGES(random, min_element, r.a, {}, id)
  AS_RANGES(random, max_element, r.a, {}, id)
  AS_RANGES(random, minmax_element, r.a, {}, id)
  AS_RANGES(random, min, r.a, {}, id)
  AS_RANGES(random, max, r.a, {}, id)
  AS_RANGES(random, minmax, r.a, {}, id)
}

BOOST_AUTO_TEST_CASE(sorted_ranges_are_as_std_ranges) {
  AS_RANGES(sorted, is_partitioned, r.a, is_below_fifty{}, id)
  AS_RANGES(sorted, partition_point, r.a, is_below_fifty{}, id)
  AS_RANGES(sorted, lower_bound, r.a, 40, {}, id)
  AS_RANGES(sorted, upper_bound, r.a, 40, {}, id)
  AS_RANGES(sorted, equal_range, r.a, 40, {}, id)
  AS_RANGES(sorted, binary_search, r.a, 40, {}, id)
  AS_RANGES(sorted, is_sorted, r.a, {}, id)
  AS_RANGES(sorted, is_sorted_until, r.a, {}, rank)
  AS_RANGES(sorted, includes, r.a, r.b, {}, id, rank)
  AS_RANGES(sorted, merge, r.a, r.b, r.out, {}, id, rank)
#ifndef _LIBCPP_VERSION  // libc++'s give each projection the other range's elements too.
  AS_RANGES(sorted, set_union, r.a, r.b, r.out, {}, id, rank)
  AS_RANGES(sorted, set_intersection, r.a, r.b, r.out, {}, id, rank)
  AS_RANGES(sorted, set_difference, r.a, r.b, r.out, {}, id, rank)
  AS_RANGES(sorted, set_symmetric_difference, r.a, r.b, r.out, {}, id, rank)
#endif
  AS_RANGES(sorted, unique_copy, r.a, r.out, {}, id)
  AS_RANGES(two_runs, inplace_merge, r.a, r.middle, {}, id)
  AS_RANGES(heap, is_heap, r.a, {}, id)
  AS_RANGES(heap, is_heap_until, r.a, {}, rank)
  AS_RANGES(heap, push_heap, r.a, {}, id)
}

BOOST_AUTO_TEST_CASE(copies_and_changes_are_as_std_ranges) {
  AS_RANGES(random, copy, r.a, r.out)
  AS_RANGES(random, copy_n, r.a.begin(), r.n, r.out)
  AS_RANGES(random, copy_backward, r.a, r.out + r.n)
  AS_RANGES(random, move, r.a, r.out)
  AS_RANGES(random, move_backward, r.a, r.out + r.n)
  AS_RANGES(random, reverse_copy, r.a, r.out)
  AS_RANGES(random, rotate_copy, r.a.begin(), r.middle, r.a.end(), r.out)
  AS_RANGES(random, copy_if, r.a, r.out, is_odd{}, id)
  AS_RANGES(random, remove_copy, r.a, r.out, 7, id)
  AS_RANGES(random, remove_copy_if, r.a, r.out, is_odd{}, id)
  AS_RANGES(random, replace_copy, r.a, r.out, 7, blank, id)
  AS_RANGES(random, replace_copy_if, r.a, r.out, is_odd{}, blank, id)
  AS_RANGES(random, partition_copy, r.a, r.out, r.out + r.n, is_odd{}, id)
  AS_RANGES(random, transform, r.a, r.out, from_number{}, id)
  AS_RANGES(random, transform, r.a, r.b, r.out, from_number{}, id, rank)
  AS_RANGES(random, fill, r.a, blank)
  AS_RANGES(random, fill_n, r.out, r.n, blank)
  AS_RANGES(random, generate, r.a, make_blank{})
  AS_RANGES(random, generate_n, r.out, r.n, make_blank{})
  AS_RANGES(random, replace, r.a, 7, blank, id)
  AS_RANGES(random, replace_if, r.a, is_odd{}, blank, id)
  AS_RANGES(random, stable_partition, r.a, is_odd{}, id)
  AS_RANGES(random, reverse, r.a)
  AS_RANGES(random, rotate, r.a, r.middle)
  AS_RANGES(random, swap_ranges, r.a, r.b)
  AS_RANGES(random, next_permutation, r.a, {}, id)
  AS_RANGES(random, prev_permutation, r.a, {}, id)
  AS_RANGES(random, stable_sort, r.a, std::ranges::greater{}, id)
  AS_RANGES(random, sort, r.a, {}, negative_mass{})
  AS_RANGES(random, partial_sort_copy, r.a, r.b, {}, negative_mass{}, negative_mass{})
}

struct doubles_it {
  DSTL_FN void operator()(int& x) const { x *= 2; }
};

// The standard leaves part of what these do open.
BOOST_AUTO_TEST_CASE(the_rest_keep_their_promises) {
  namespace ranges = dstl::ranges;
  const std::vector<body> start = bodies(700, 3);
  const auto ids = [](const auto& range) { return dstl::to_host(range | dstl::views::member(id)); };
  auto sorted = ids(start);
  std::ranges::sort(sorted);
  dstl::vector<body> v = start;

  BOOST_CHECK(ranges::nth_element(v, v.begin() + 300, {}, id) == v.end());
  BOOST_TEST(ids(v)[300] == sorted[300]);
  ranges::partial_sort(v.begin(), v.begin() + 9, v.end(), {}, id);
  BOOST_TEST(std::ranges::equal(ids(v.first(9)), sorted | std::views::take(9)));
  ranges::make_heap(v, {}, id);
  ranges::pop_heap(v, {}, id);
  ranges::sort_heap(v.begin(), v.end() - 1, {}, id);
  BOOST_TEST(same(ids(v), sorted));

  const auto [first, last] = ranges::unique(v, {}, id);
  v.erase(first, last);
  BOOST_TEST(v.size() == 100U);
  BOOST_TEST(ranges::partition(v, is_odd{}, id).size() == 50U);
  BOOST_CHECK(ranges::for_each_n(v.begin(), 50, doubles_it{}, id).in == v.begin() + 50);
  BOOST_TEST(ranges::remove_if(v, is_odd{}, id).empty());
  BOOST_TEST(ranges::remove(v, 2, id).size() == 2U);
  BOOST_TEST(!ranges::contains(v.first(98), 2, id));

  dstl::vector<int> numbers = dstl::views::iota(0, 50);
  std::vector<int> drawn(60);
  BOOST_CHECK(ranges::shuffle(numbers, std::mt19937(1)) == numbers.end());
  BOOST_CHECK(ranges::sample(numbers, drawn.begin(), 60, std::mt19937(1)) == drawn.begin() + 50);
  BOOST_CHECK_THROW(ranges::min(dstl::vector<body>(), {}, id), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_projected_nan_sorts_to_the_end) {
  const std::vector<body> start{{0, 0, 2}, {1, 0, NAN}, {2, 0, -1}, {3, 0, 0.0}, {4, 0, -0.0}};
  auto on_host = start;
  dstl::vector<body> on_device = start;
  dstl::ranges::stable_sort(on_host, {}, &body::mass);
  dstl::ranges::stable_sort(dstl::automatic, on_device, {}, &body::mass);
  BOOST_TEST(holds(on_host | dstl::views::member(id), {2, 3, 4, 0, 1}));
  BOOST_TEST(holds(on_device | dstl::views::member(id), {2, 3, 4, 0, 1}));
}

struct at_zero {
  friend bool operator==(const char* place, at_zero /*end*/) { return *place == 0; }
};

BOOST_AUTO_TEST_CASE(host_ranges_take_host_code) {
  namespace ranges = dstl::ranges;
  std::vector<std::string> words{"ccc", "a", "bb"};
  ranges::sort(words, {}, &std::string::size);
  BOOST_TEST(same(words, {"a", "bb", "ccc"}));
  BOOST_TEST(ranges::count(words, "bb") == 1);
  BOOST_TEST(*ranges::lower_bound(words, 2U, {}, [](const auto& w) { return w.size(); }) == "bb");
  BOOST_TEST(ranges::max(words[0], words[2], {}, &std::string::size) == "ccc");
  BOOST_TEST(ranges::min({3, -5, 4}, {}, [](int x) { return x * x; }) == 3);
  BOOST_TEST(ranges::minmax(2, 1).max == 2);
  BOOST_TEST(ranges::clamp(-9, 1, 3, {}, squared{}) == 3);

  std::vector<std::unique_ptr<body>> owners;
  for (const int number : {2, 1}) owners.push_back(std::make_unique<body>(body{number, 0, 0}));
  ranges::sort(owners, {}, id);
  BOOST_TEST(owners[0]->id == 1);

  const std::list<body> a{{1, 9, 0}, {5, 0, 0}};
  const std::forward_list<body> b{{9, 3, 0}};
  std::vector<body> merged;
  ranges::merge(a, b, std::back_inserter(merged), {}, id, rank);
  BOOST_TEST(holds(merged | dstl::views::member(id), {1, 9, 5}));
  int sum = 0;
  BOOST_TEST(ranges::for_each(a, [sum](int x) mutable { return sum += x; }, id).fun(0) == 6);

  const char* text = "sentinel";
  BOOST_TEST(ranges::count(text, at_zero{}, 'e') == 2);
  static_assert(std::is_same_v<decltype(ranges::find(std::vector{1}, 1)), std::ranges::dangling>);
  static_assert(!std::is_invocable_v<decltype(ranges::sort), std::vector<body>&>);
  static_assert(
      !std::is_invocable_v<decltype(ranges::sort), std::vector<int>&, std::less<>, int body::*>);
}

template <class Team>
struct sorts_in_kernel {
  dstl::view<body> all;
  dstl::view<index> found;

  DSTL_FN void operator()(index /*one*/ = 0) const {
    dstl::ranges::stable_sort(Team{}, all, {}, &body::id);
    const auto [first, last] = dstl::ranges::equal_range(Team{}, all, 40, {}, &body::id);
    const auto [least, greatest] = dstl::ranges::minmax(Team{}, all, {}, &body::rank);
    if (dstl::team::rank(Team{}) > 0) return;
    found[0] = last - first;
    found[1] = greatest.rank - dstl::ranges::max(least.rank, 0);
  }
};

#ifdef DSTL_HAS_KERNELS
__global__ void sort_in_block(sorts_in_kernel<dstl::block_t> work) { work(); }
#endif

BOOST_AUTO_TEST_CASE(members_are_projections_in_kernels) {
  const auto expected = bodies(600, 1, id);
  const std::vector<index> numbers{std::ranges::count(expected, 40, id), 99};
  dstl::vector<body> v = bodies(600, 1);
  dstl::vector<index> found(2);
  dstl::for_each_index(1, sorts_in_kernel<dstl::serial_t>{v, found});
  BOOST_TEST((holds(v, expected) && holds(found, numbers)));
#ifdef DSTL_HAS_KERNELS
  v = bodies(600, 1);
  found.fill(0);
  dstl::launch(sort_in_block, 1, 96, sorts_in_kernel<dstl::block_t>{v, found});
  BOOST_TEST((holds(v, expected) && holds(found, numbers)));
#endif
}

}  // namespace test::projections
