#include <dstl/algorithm.hpp>
#include <dstl/iterator.hpp>
#include <dstl/join.hpp>
#include <dstl/numeric.hpp>
#include <dstl/runtime.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>
#include <dstl/string_view.hpp>
#include <dstl/unordered_set.hpp>

#include "support/common.hpp"

namespace test {

constexpr index n = (index{1} << 32) + 4096;
constexpr index far = n - 5;
using bytes = dstl::vector<std::uint8_t>;

boost::test_tools::assertion_result has_room(boost::unit_test::test_unit_id /*test*/) {
  std::size_t free = 0;
  std::size_t total = 0;
  dstl::check(cudaMemGetInfo(&free, &total));
  return free > 9 * n && environment("DSTL_TEST_SANITIZER").empty();
}

BOOST_AUTO_TEST_CASE(more_than_four_billion_elements, *boost::unit_test::precondition(has_room)) {
  bytes a(n, dstl::no_init);
  bytes b(n, dstl::no_init);
  dstl::fill(a, 1);
  a[far] = 3;
  dstl::copy(a, b);
  BOOST_TEST(dstl::reduce(b, index{0}) == n + 2);
  BOOST_TEST(dstl::count(b, 1) == n - 1);
  BOOST_TEST((dstl::max_element(b) - b.begin()) == far);
  dstl::transform(a, b, squared{});
  BOOST_TEST((dstl::find(b, 9) - b.begin()) == far);

  dstl::inclusive_scan(a, b);
  BOOST_TEST(b[far - 1] == far % 256);
  BOOST_TEST(b.back() == (n + 2) % 256);
  a[7] = 2;
  BOOST_TEST((dstl::copy_if(a, b, is_odd{}) - b.begin()) == n - 1);
  BOOST_TEST(b[far - 1] == 3);

  const dstl::slice<std::uint8_t, 2> m(a.begin(), n / 4096, 4096);
  dstl::vector<int> sums(m.number_rows());
  dstl::segmented::reduce(m.rows(), sums);
  BOOST_TEST(sums.back() == 4098);
  dstl::assign(dstl::select(m, dstl::all, dstl::seq(-1, 0, -1)),
               dstl::slice<std::uint8_t, 2>(b.begin(), n / 4096, 4096));
  BOOST_TEST(a[n - 4096 + 5] == 3);

  dstl::iota(a, 0);
  dstl::sort(a);
  BOOST_TEST(dstl::is_sorted(a));
  BOOST_TEST((dstl::lower_bound(a, 255) - a.begin()) == n - n / 256);

  const auto middle = a.begin() + n / 2;
  BOOST_CHECK(dstl::merge(middle, a.end(), a.begin(), middle, b.begin()) == b.end());
  BOOST_CHECK(a == b);
  BOOST_TEST((dstl::set_intersection(a, a, b) - b.begin()) == n);
  dstl::vector<index> counts(256);
  dstl::reduce_by_key(a, dstl::constant_iterator<index>(1), b, counts);
  BOOST_TEST(dstl::count(counts, n / 256) == 256);
  BOOST_TEST((dstl::unique(a) - a.begin()) == 256);
}

template <class T>
struct scrambled {
  DSTL_FN T operator()(index i) const { return static_cast<T>(dstl::detail::random_bits(1, i)); }
};
struct leading_bits {
  DSTL_FN std::uint8_t operator()(index i) const { return static_cast<std::uint8_t>(i >> 25U); }
};

/// The most scratch that `work` holds at once.
std::uint64_t scratch_of(const auto& work) {
  cudaMemPool_t pool = dstl::detail::current_card().pool;
  std::uint64_t most = 0;
  dstl::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  work();
  dstl::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  dstl::trim_pool();
  return most;
}

BOOST_AUTO_TEST_CASE(sorts_around_four_billion_keys, *boost::unit_test::precondition(has_room)) {
  for (const index size : {(index{1} << 32) - 1, (index{1} << 32) + 1}) {
    dstl::vector<unsigned> v(dstl::views::iota(index{0}, size) |
                             dstl::views::transform(scrambled<unsigned>{}));
    const std::uint64_t sum = dstl::reduce(v, std::uint64_t{0});
    BOOST_TEST(scratch_of([&] { dstl::sort(v); }) < v.size() * 4 / 100 * 103);
    BOOST_TEST(dstl::is_sorted(v));
    BOOST_TEST(dstl::reduce(v, std::uint64_t{0}) == sum);
  }
  const auto positions = dstl::views::iota(index{0}, n);
  dstl::vector<std::uint16_t> keys(positions | dstl::views::transform(scrambled<std::uint16_t>{}));
  bytes values(positions | dstl::views::transform(leading_bits{}));
  const index sum = dstl::inner_product(keys, values, index{0});
  BOOST_TEST(scratch_of([&] { dstl::stable_sort_by_key(keys, values); }) <
             keys.size() * 3 / 100 * 110);
  BOOST_TEST(dstl::is_sorted(dstl::views::zip(keys, values)));
  BOOST_TEST(dstl::inner_product(keys, values, index{0}) == sum);
}

BOOST_AUTO_TEST_CASE(more_than_two_billion_slots, *boost::unit_test::precondition(has_room)) {
  const auto keys = dstl::views::iota(index{0}, (index{1} << 31) + 5);
  dstl::unordered_set<unsigned> set(keys.size());
  set.insert_range(keys);
  BOOST_TEST(set.size() == keys.size());
  set.erase_each(dstl::views::iota(0, 1000));
  dstl::vector<bool> found(n, dstl::no_init);
  set.contains_each(dstl::views::iota(index{0}, index{1} << 32), found.begin());
  BOOST_TEST(dstl::count(found.first(index{1} << 32), true) == std::ssize(keys) - 1000);
  BOOST_TEST(set.size() == keys.size() - 1000);
}

BOOST_AUTO_TEST_CASE(more_than_two_billion_pairs, *boost::unit_test::precondition(has_room)) {
  constexpr index each = 50'000;
  const dstl::vector<int> keys(each, 7);
  dstl::vector<int> lefts;
  dstl::vector<int> rights;
  dstl::join(keys, keys, lefts, rights);
  BOOST_TEST(std::ssize(lefts) == each * each);
  BOOST_TEST(dstl::reduce(lefts, index{0}) == each * (each * (each - 1) / 2));
  BOOST_TEST(dstl::reduce(rights, index{0}) == each * (each * (each - 1) / 2));
  const dstl::vector<int> more(20 * each, 7);
  BOOST_CHECK_THROW(dstl::join(more, more, lefts, rights), dstl::out_of_memory);
  BOOST_TEST(std::ssize(lefts) == each * each);
}

BOOST_AUTO_TEST_CASE(more_than_four_gibibytes_of_text, *boost::unit_test::precondition(has_room)) {
  dstl::vector<char> text(n, 'a');
  text[7] = ' ';
  text[far] = ' ';
  const auto words = dstl::to_host(dstl::split(text, ' '));
  BOOST_TEST_REQUIRE(words.size() == 3U);
  BOOST_TEST(std::ssize(words[1]) == far - 8);
  BOOST_TEST((words[2].data() - text.data()) == far + 1);
  BOOST_TEST(std::string(words[2]) == "aaaa");
}

BOOST_AUTO_TEST_CASE(a_captured_sort_plans_anew_at_each_launch) {
  const auto positions = dstl::views::iota(0, 6'000'000);
  dstl::vector<unsigned> v(positions.size());
  const dstl::stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  dstl::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  dstl::sort(dstl::on(stream), v);
  dstl::check(cudaStreamEndCapture(stream, &graph));
  dstl::check(cudaGraphInstantiate(&ready, graph));
  for (const bool is_narrow : {false, true}) {
    is_narrow ? dstl::transform(positions, v, scrambled<std::uint8_t>{})
              : dstl::transform(positions, v, scrambled<unsigned>{});
    auto expected = dstl::to_host(v);
    std::sort(expected.begin(), expected.end());
    dstl::check(cudaGraphLaunch(ready, stream));
    stream.synchronize();
    BOOST_TEST(holds(v, expected));
  }
  dstl::check(cudaGraphExecDestroy(ready));
  dstl::check(cudaGraphDestroy(graph));
}

}  // namespace test
