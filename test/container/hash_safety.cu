// A key that was inserted is there, or the host's next wait throws.
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/atomic.hpp>
#include <dstl/ranges.hpp>
#include <dstl/runtime.hpp>
#include <dstl/unordered_map.hpp>
#include <dstl/unordered_set.hpp>

#include "support/common.hpp"

namespace test::hash_safety {

using dstl::views::iota;
using map = dstl::unordered_map<int, int>;

struct add_one_to {
  dstl::map_view<int, int> counts;
  DSTL_FN void operator()(index key) const { dstl::atomic_add(counts[key], 1); }
};

struct last_digit {
  DSTL_FN int operator()(int x) const { return x % 10; }
};

BOOST_AUTO_TEST_CASE(a_map_grows_only_when_it_must) {
  for (const int n : {2000, 200'000}) {
    map m(1000);
    const add_one_to add{m.view()};
    m.accumulate(iota(0, n) | dstl::views::transform(last_digit{}), dstl::constant_iterator(1));
    m.insert_range(iota(0, 1000), dstl::constant_iterator(0));
    m.insert_range(iota(0, 1000), dstl::constant_iterator(0));
    BOOST_TEST(m.capacity() == 1000U);
    dstl::for_each_index(10, add);
    BOOST_TEST(dstl::reduce(m.values()) == n + 10);
    m.insert_range(iota(0, 1001), dstl::constant_iterator(0));
    BOOST_TEST(m.capacity() > 1000U);
    BOOST_TEST(m.size() == 1001U);
  }
}

#ifndef DSTL_CUDA_COMPILER  // On a GPU it ends the context, so test/cuda/lifetime.cu has it.
BOOST_AUTO_TEST_CASE(a_stale_view_stops_the_kernel) {
  add_one_to add{*std::make_unique<map>(10)};
  BOOST_CHECK_EXCEPTION(dstl::for_each_index(1, add), std::exception, mentions("view again"));
  map m(10);
  add.counts = m.view();
  m.reserve(1000);
  BOOST_CHECK_EXCEPTION(dstl::for_each_index(1, add), std::exception, mentions("view again"));
}
#endif

BOOST_AUTO_TEST_CASE(a_view_follows_its_map_through_a_move) {
  map first(10);
  const add_one_to add{first.view()};
  const map second = std::move(first);
  dstl::for_each_index(3, add);
  BOOST_TEST(second.size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_full_map_throws_at_any_wait) {
  const dstl::stream s;
  map m;
  const dstl::vector<int> other(1);
  dstl::for_each_index(dstl::on(s), 1000, add_one_to{m.view()});
  BOOST_CHECK_EXCEPTION(dstl::to_host(other);
                        s.synchronize(), std::length_error, mentions("reserve more"));
  const std::size_t kept = m.size();
  m.reserve(kept - 1);
  BOOST_TEST(m.size() == kept);
}

BOOST_AUTO_TEST_CASE(calls_on_two_streams_take_turns) {
  const dstl::stream first(dstl::detail::non_blocking_stream);
  const dstl::stream second(dstl::detail::non_blocking_stream);
  dstl::unordered_set<int> set(1000);
  dstl::vector<bool> found(2500);
  dstl::for_each_index(dstl::on(first), 1, delay{});
  set.insert_range(dstl::on(first), iota(0, 500));
  set.insert_range(dstl::on(second), iota(500, 2500));
  set.contains_each(dstl::on(first), iota(0, 2500), found);
  set.erase_each(dstl::on(second), iota(0, 100));
  BOOST_TEST(set.size() == 2400U);
  BOOST_TEST(dstl::reduce(found, 0) == 2500);
}

BOOST_AUTO_TEST_CASE(a_key_keeps_its_value) {
  constexpr long long wide_one = (1LL << 32) + 1;
  map m{{1, 10}, {2, 20}};
  BOOST_TEST(!m.contains(wide_one));
  BOOST_TEST(!m.contains(1.5));
  BOOST_TEST(m.erase(wide_one) == 0U);
  BOOST_CHECK_THROW(static_cast<void>(m.at(wide_one)), std::out_of_range);
  BOOST_CHECK_THROW(m[wide_one], std::length_error);
  BOOST_CHECK_THROW(m.insert(std::pair(wide_one + 5, 0)), std::length_error);

  const dstl::vector<long long> keys{wide_one, 2, wide_one + 2};
  dstl::vector<int> values(3);
  m.find_each(keys, values, -1);
  BOOST_TEST(holds(values, {-1, 20, -1}));
  dstl::vector<double> reals(3);
  m.find_each(keys, reals, 0.5);
  BOOST_TEST(holds(reals, {0.5, 20, 0.5}));
  BOOST_CHECK_THROW(dstl::unordered_set<float>().insert(1e300), std::length_error);
  BOOST_CHECK_THROW(m.accumulate(keys, values), std::length_error);
  m.erase_each(keys);
  BOOST_TEST(holds(m.entries(), {{1, 10}}));

  const auto view = m.view();
  BOOST_CHECK_THROW(dstl::for_each_index(1, [=] DSTL_FN(index i) { view[wide_one + i] = 0; }),
                    std::length_error);
  BOOST_TEST(holds(m.entries(), {{1, 10}}));

  const dstl::unordered_set<dstl::pair<unsigned, short>> pairs{{1, 1}};
  BOOST_TEST(pairs.contains({1, 1}));
  BOOST_TEST(!pairs.contains(dstl::pair(1, 65537)));
}

}  // namespace test::hash_safety
