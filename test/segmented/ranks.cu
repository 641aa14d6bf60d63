#include <dstl/algorithm/partial_sort.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/half.hpp>
#include <dstl/launch.hpp>
#include <dstl/segmented/rank.hpp>
#include <dstl/segmented/top_k.hpp>

#include "support/segment_shapes.hpp"

namespace test::ranks {

template <class T>
std::vector<int> stable_order(const std::vector<T>& segment, auto less) {
  std::vector<int> order(segment.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return less(segment[a], segment[b]); });
  return order;
}

/// Checks the top `k` of `segments`, which hold `all`.
template <class T, class Less = std::greater<>>
void check_top(const auto& segments, const std::vector<std::vector<T>>& all, index k,
               Less less = {}) {
  dstl::matrix<T> values(all.size(), k, T(-7));
  dstl::matrix<int> positions(all.size(), k, -7);
  dstl::segmented::top_k(segments, values, positions, less);
  std::vector<T> right_values;
  std::vector<int> right_positions;
  for (const auto& segment : all) {
    auto order = stable_order(segment, less);
    order.resize(k, -1);
    for (const int at : order) right_values.push_back(at < 0 ? T(-7) : segment[at]);
    right_positions.insert(right_positions.end(), order.begin(), order.end());
  }
  BOOST_TEST(holds(positions, right_positions), "k = " << k);
  BOOST_TEST(holds(values, right_values), "k = " << k);
}

template <class T, class Less = std::greater<>>
void check_rows(const std::vector<std::vector<T>>& all, index k, Less less = {}) {
  dstl::matrix<T> m(all.size(), all[0].size(), dstl::no_init);
  for (std::size_t r = 0; r < all.size(); ++r) dstl::copy(all[r], m[r]);
  check_top(m.rows(), all, k, less);
}

BOOST_AUTO_TEST_CASE(top_k_is_the_start_of_a_stable_sort) {
  for_each_shape([](const auto& segments, const auto& read) {
    const nested all = read();
    for (const index k : {0, 1, 7, 70}) {
      if (k < 70 || all.size() < 700) check_top(segments, all, k);
    }
  });
}

BOOST_AUTO_TEST_CASE(top_k_takes_ordered_and_equal_rows_at_every_width) {
  constexpr int n = 21'000;
  nested all{random_values(n, 1 << 30), std::vector(n, 7), random_values(n, 2)};
  all.push_back(all[0]);
  std::sort(all.back().begin(), all.back().end());
  all.emplace_back(all.back().rbegin(), all.back().rend());
  for (const index k : {3, 256, 257, 2048, 2049, n, n + 1}) check_rows(all, k);
  for (auto& row : all) row.resize(500);
  for (const index k : {32, 33, 128, 129}) check_rows(all, k);
  for (auto& row : all) row.resize(30);
  for (const index k : {1, 8, 9}) check_rows(all, k);
}

BOOST_AUTO_TEST_CASE(top_k_cuts_long_ragged_segments) {
  // The lengths lie on both sides of one, two and three pieces, for warps and for blocks.
  for (const int empty_segments : {0, 300, 9000}) {
    std::vector<int> offsets(empty_segments + 1, 5);
    for (const int length : {511, 1024, 1, 1535, 9, 4096, 8191, 0, 8193, 12'287, 30'000})
      offsets.push_back(offsets.back() + length);
    const auto host = random_values(offsets.back() + 9000, 1000);
    const dstl::vector<int> values(host);
    check_top(dstl::segments(values, offsets), contents(dstl::segments(host, offsets)), 5);
  }
}

BOOST_AUTO_TEST_CASE(top_k_takes_structs_and_a_comparison) {
  check_rows(nested{random_values(20'000), random_values(20'000, 100, 2)}, 40, by_tens{});
  check_rows(std::vector(2, random_values<twelve_bytes>(9000)), 300);
}

#ifdef DSTL_HAS_KERNELS
template <class Team>
__global__ void select_in_team(dstl::view<const int> in, dstl::view<int> values,
                               dstl::view<int> positions, dstl::view<int> least) {
  dstl::top_k(Team{}, in, values, positions, by_tens{});
  dstl::partial_sort_copy(Team{}, in, least);
}

template <int Threads, class Team = dstl::block_of_t<Threads>>
void check_block() {
  const auto host = random_values(3000, 1000);
  const dstl::vector<int> in(host);
  // The block's shared memory holds two to four times as many results as it has threads.
  for (const int k : {1, Threads, Threads + 1, 2 * Threads, 4 * Threads - 1, 4 * Threads}) {
    dstl::vector<int> values(k);
    dstl::vector<int> positions(k);
    dstl::vector<int> least(k);
    dstl::launch(select_in_team<Team>, 1, Threads, in, values, positions, least);
    auto right = stable_order(host, by_tens{});
    right.resize(k);
    BOOST_TEST(holds(positions, right));
    BOOST_TEST(values.back() == host[right.back()]);
    std::partial_sort_copy(host.begin(), host.end(), right.begin(), right.end());
    BOOST_TEST(holds(least, right));
  }
}

__global__ void select_in_place(dstl::view<int> x, dstl::view<int> positions) {
  dstl::top_k(dstl::block_of<32>, x, x, positions);
}

BOOST_AUTO_TEST_CASE(a_block_may_select_into_its_input) {
  dstl::vector<int> x{3, 1, 2, 9, 4};
  dstl::vector<int> positions(5);
  dstl::launch(select_in_place, 1, 32, x, positions);
  BOOST_TEST((holds(x, {9, 4, 3, 2, 1}) && holds(positions, {3, 4, 0, 2, 1})));
}

BOOST_AUTO_TEST_CASE(a_block_selects_within_and_beyond_its_shared_memory) {
  check_block<7>();
  check_block<70>();
  check_block<96>();
}

BOOST_AUTO_TEST_CASE(a_team_without_shared_memory_selects_within_and_beyond_its_registers) {
  check_block<5, dstl::warp_t>();
  check_block<32, dstl::warp_t>();
  check_block<70, dstl::block_t>();
}
#else
BOOST_AUTO_TEST_CASE(a_team_refuses_to_overwrite_what_it_must_still_read) {
  dstl::matrix<int> owner{{3, 1, 2}, {7, 9, 8}};
  dstl::matrix<int> places(2, 3);
  const auto m = owner.view();
  const auto p = places.view();
  const auto refuses = [](const auto& call) {
    BOOST_CHECK_EXCEPTION(call(), std::invalid_argument, mentions("cannot overlap an input"));
  };
  refuses([&] { dstl::top_k(dstl::block, m[0], m[0].first(2), p[0]); });
  refuses([&] { dstl::segmented::top_k(dstl::block, m.rows(), m, p); });
  refuses([&] { dstl::segmented::argsort(dstl::block, m.columns(), m.columns()); });
  refuses([&] { dstl::segmented::quantile(dstl::block, m.rows(), 0.5, m[1]); });
  BOOST_TEST(holds(owner, {3, 1, 2, 7, 9, 8}));
}
#endif

using floats = boost::mpl::list<float, dstl::bfloat16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(top_k_puts_nans_first_and_keeps_zeros_in_order, T, floats) {
  const T nan = std::numeric_limits<T>::quiet_NaN();
  const T low(-std::numeric_limits<float>::infinity());
  for (const index columns : {5, 50}) {
    dstl::matrix<T> m(3, columns, low);
    dstl::copy(std::vector{T(0.5F)}, m[0]);
    dstl::copy(std::vector{T(1.0F), low, nan, T(2.0F)}, m[1]);
    dstl::copy(std::vector{T(-0.0F), T(0.0F), T(-0.0F), T(0.0F)}, m[2]);
    dstl::matrix<T> values(3, 3);
    dstl::matrix<int> positions(3, 3);
    dstl::segmented::top_k(m.rows(), values, positions);
    BOOST_TEST(holds(positions, {0, 1, 2, 2, 3, 0, 0, 1, 2}));
    BOOST_TEST(std::signbit(static_cast<float>(values(2, 0).get())));
  }
}

BOOST_AUTO_TEST_CASE(top_k_replays_in_a_graph_and_may_overwrite_its_input) {
  dstl::matrix<int> m(2, 20'000);
  dstl::matrix<int> values(2, 2);
  dstl::matrix<int> positions(2, 2);
  dstl::graph select([&](const dstl::stream& s) {
    dstl::segmented::top_k(dstl::on(s), m.rows(), values, positions);
  });
  for (const int at : {3, 19'000}) {
    m(1, at) = at;
    select.launch();
    BOOST_TEST(holds(positions, {0, 1, at, at == 3 ? 0 : 3}));
  }
  dstl::segmented::top_k(m.rows(), m.sub_block({0, 2}, {2, 2}), positions);
  BOOST_TEST(holds(m[1].first(4), {0, 0, 19'000, 3}));
}

BOOST_AUTO_TEST_CASE(outputs_that_cannot_hold_the_result_are_refused) {
  dstl::matrix<int> m(2, 300);
  dstl::matrix<int> values(2, 2);
  dstl::matrix<int> tall(3, 2);
  dstl::matrix<signed char> narrow(2, 2);
  namespace segmented = dstl::segmented;
  BOOST_CHECK_THROW(segmented::top_k(m.rows(), values, tall), std::invalid_argument);
  BOOST_CHECK_THROW(segmented::top_k(m.rows(), values, values), std::invalid_argument);
  BOOST_CHECK_THROW(segmented::top_k(m.rows(), tall, dstl::matrix<int>(3, 2)),
                    std::invalid_argument);
  BOOST_CHECK_THROW(segmented::top_k(m.rows(), values, narrow), std::length_error);

  dstl::vector<signed char> order(600);
  segmented::argsort(dstl::segments(m, std::vector{0, 128, 256}), order);
  BOOST_TEST(order[255].get() == 127);
  BOOST_CHECK_THROW(segmented::argsort(dstl::segments(m, std::vector{0, 129, 256}), order),
                    std::length_error);
  for (const double q : {-0.1, 1.1, std::numeric_limits<double>::quiet_NaN()})
    BOOST_CHECK_THROW(segmented::quantile(m.rows(), q, values[0]), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(argsort_and_quantile_follow_a_stable_sort) {
  for_each_shape([](const auto& segments, const auto& read) {
    const nested all = read();
    constexpr double q = 0.3;
    std::vector<int> found(all.size(), -7);
    dstl::segmented::quantile(segments, q, found, by_tens{});
    std::vector<int> right;
    for (const auto& segment : all) {
      const auto rank = static_cast<index>(q * static_cast<double>(std::ssize(segment) - 1));
      right.push_back(segment.empty() ? -7 : segment[stable_order(segment, by_tens{})[rank]]);
    }
    BOOST_TEST(same(found, right));
    BOOST_TEST(same(read(), all));

    dstl::segmented::argsort(segments, segments);
    nested orders;
    for (const auto& segment : all) orders.push_back(stable_order(segment, std::less<>{}));
    BOOST_TEST(same(read(), orders));
  });
}

template <class T>
void check_quantiles(const auto& segments, const std::vector<std::vector<T>>& all) {
  const auto check = [&](double q, auto less) {
    std::vector<T> found(all.size(), T(7));
    dstl::segmented::quantile(segments, q, found, less);
    std::vector<T> right;
    for (auto segment : all) {
      std::sort(segment.begin(), segment.end(), less);
      const auto rank = static_cast<index>(q * static_cast<double>(std::ssize(segment) - 1));
      right.push_back(segment.empty() ? T(7) : segment[rank]);
    }
    BOOST_TEST(same(found, right), "q = " << q);
  };
  for (const double q : {0.5, 0.999}) check(q, std::less<>{});
  check(1, std::greater<>{});
}

using counted_types = boost::mpl::list<signed char, float, long long>;

BOOST_AUTO_TEST_CASE_TEMPLATE(quantile_counts_numbers_of_any_spread, T, counted_types) {
  // With many empty segments, warps take them. The last two segments are cut into pieces.
  for (const auto& [empty_segments, spread] : {std::pair(0, 3), {0, 1 << 30}, {300, 1 << 30}}) {
    std::vector<int> offsets(empty_segments + 1, 5);
    for (const int length : {1, 33, 0, 700, 4096, 9001, 25'000, 30'001})
      offsets.push_back(offsets.back() + length);
    std::vector<T> host;
    // Rare outliers put most of the other numbers in one bin.
    for (const int x : random_values(offsets.back() + 3, spread))
      host.push_back(static_cast<T>(x % 19 == 1 ? -x : x % 100'000));
    const dstl::vector<T> values(host);
    std::vector<std::vector<T>> all;
    for (std::size_t s = 1; s < offsets.size(); ++s)
      all.emplace_back(host.begin() + offsets[s - 1], host.begin() + offsets[s]);
    check_quantiles(dstl::segments(values, offsets), all);
  }
}

BOOST_AUTO_TEST_CASE(quantile_of_numbers_takes_every_shape) {
  for_each_shape([](const auto& segments, const auto& read) { check_quantiles(segments, read()); });
}

BOOST_AUTO_TEST_CASE(argsort_lays_out_a_plain_output_like_its_input) {
  const dstl::cube<int> c(2, 3, 2, 1);
  dstl::cube<int> order(2, 3, 2);
  dstl::segmented::argsort(c.lanes(1), order);
  BOOST_TEST(holds(order, {0, 0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2}));
}

BOOST_AUTO_TEST_CASE(a_bounded_output_gets_the_length_of_the_results) {
  const dstl::matrix<int> m{{3, 1, 2}, {7, 9, 8}};
  dstl::bounded_vector<int> out(9);
  dstl::segmented::argsort(m.rows(), out);
  BOOST_TEST(holds(out, {1, 2, 0, 0, 2, 1}));
  dstl::segmented::quantile(m.rows(), 0.5, out);
  BOOST_TEST(holds(out, {2, 8}));
}

#ifndef DSTL_CUDA_COMPILER
BOOST_AUTO_TEST_CASE(host_elements_need_not_be_plain_bytes) {
  const std::vector<std::string> words{"b", std::string(40, 'a'), "c", "d"};
  std::vector<int> order(4);
  std::vector<std::string> least(2);
  dstl::segmented::argsort(words | dstl::views::chunk(2), order);
  dstl::segmented::quantile(words | dstl::views::chunk(2), 0, least);
  BOOST_TEST((holds(order, {1, 0, 0, 1}) && same(least, {words[1], words[2]})));
}
#endif

}  // namespace test::ranks
