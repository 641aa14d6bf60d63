#include <sstream>

#include <dstl/algorithm.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/iterator.hpp>
#include <dstl/numeric.hpp>
#include <dstl/ranges.hpp>
#include <dstl/unordered_map.hpp>

#include "support/common.hpp"

namespace test::bounded_vectors {

using ints = dstl::bounded_vector<int>;

struct push_index {
  dstl::bounded_view<int> out;
  DSTL_FN void operator()(index i) const { out.push_back(static_cast<int>(i)); }
};
struct first_is_odd {
  DSTL_FN bool operator()(const auto& both) const { return dstl::get<0>(both) % 2 != 0; }
};
struct sum_of_view {
  dstl::bounded_view<const int> in;
  DSTL_FN int operator()() const {
    return dstl::reduce(dstl::serial, in) + (in.empty() ? 0 : in[0]);
  }
};

BOOST_AUTO_TEST_CASE(a_bounded_vector_copies_moves_and_prints) {
  ints v(5, {3, 1, 2});
  const ints copy = v;
  v[0] = 7;
  const ints moved = std::move(v);
  std::ostringstream text;
  text << copy << moved << ints() << (moved | dstl::views::transform(squared{}));
  BOOST_TEST(text.str() == "[3, 1, 2][7, 1, 2][][49, 1, 4]");
  BOOST_TEST(copy.capacity() == 5U);
  BOOST_TEST((copy == ints(3, {3, 1, 2}) && copy != moved && copy < moved));
  BOOST_CHECK_THROW(moved[3], std::out_of_range);
  BOOST_CHECK_THROW(ints(1, {1, 2}), std::length_error);
  BOOST_TEST(holds(dstl::vector<int>(copy), {3, 1, 2}));
}

BOOST_AUTO_TEST_CASE(a_bounded_vector_follows_its_model) {
  const dstl::stream stream(dstl::detail::non_blocking_stream);
  const auto on = dstl::on(stream);
  constexpr int room = 500;
  ints v(room);
  std::vector<int> right;
  std::mt19937 engine(number_in("DSTL_TEST_SEED", 1));
  for (int step = 0; step < 150; ++step) {
    const int n = static_cast<int>(engine() % 300);
    switch (engine() % 6) {
      case 0:
        v.clear(on);
        right.clear();
        break;
      case 1:
        right = random_values(n, 50, engine());
        dstl::copy(on, right, v);
        break;
      case 2:
        if (std::ssize(right) + n > room) break;
        dstl::for_each_index(on, n, push_index{v});
        dstl::sort(on, v);
        for (int i = 0; i < n; ++i) right.push_back(i);
        std::sort(right.begin(), right.end());
        break;
      case 3:
        dstl::unique(on, v);
        right.erase(std::unique(right.begin(), right.end()), right.end());
        break;
      case 4:
        dstl::remove_if(on, v, is_odd{});
        std::erase_if(right, is_odd{});
        break;
      default:
        BOOST_TEST_REQUIRE(v.size() == right.size());
        BOOST_TEST_REQUIRE(holds(v, right));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_reads_a_bounded_view) {
  const ints v(9, {3, 1, 2});
  dstl::vector<int> total(1);
  dstl::generate(total, sum_of_view{v});
  BOOST_TEST(total[0] == 9);
}

struct push_again {
  dstl::bounded_view<int> out;
  DSTL_FN void operator()(int x) const { out.push_back(x); }
};

void double_by_lambda(ints& v) {
  const dstl::bounded_view<int> out = v;
  dstl::for_each(v | dstl::views::take(v.capacity()), [=] DSTL_FN(int x) { out.push_back(x); });
}

BOOST_AUTO_TEST_CASE(a_call_does_not_visit_what_it_pushes) {
  ints v(4 * many());
  dstl::fill_n(v, many(), 1);
  dstl::for_each(v, push_again{v});
  BOOST_TEST(std::ssize(v) == 2 * many());
  double_by_lambda(v);
  BOOST_TEST(dstl::reduce(v) == 4 * many());
}

BOOST_AUTO_TEST_CASE(assignment_keeps_the_room_if_the_elements_fit) {
  const ints three(3, {1, 2, 3});
  ints roomy(9);
  ints tight(2);
  const int* const memory = roomy.data();
  roomy = tight = three;
  BOOST_TEST((roomy == three && roomy.data() == memory && roomy.capacity() == 9));
  BOOST_TEST(tight.capacity() == 3U);
}

BOOST_AUTO_TEST_CASE(pushing_too_many_reports_the_room_needed) {
  ints v(100);
  BOOST_CHECK_EXCEPTION(dstl::for_each_index(30'011, push_index{v}), std::length_error,
                        mentions("100 elements, and needs 30011"));
  BOOST_TEST(v.size() == 100U);
  v.clear();
  dstl::for_each_index(100, push_index{v});
  BOOST_TEST(dstl::reduce(v) == 4950);
}

BOOST_AUTO_TEST_CASE(a_call_returns_a_position_only_if_the_host_has_it) {
  ints v(9, {1, 2, 3});
  ints out(9);
  dstl::vector<int> plain(9);
  static_assert(std::is_void_v<decltype(dstl::copy_if(plain, out, is_odd{}))>);
  static_assert(std::is_void_v<decltype(dstl::unique(v))>);
  static_assert(std::is_void_v<decltype(dstl::transform(v, plain, squared{}))>);
  BOOST_TEST((dstl::copy_if(v, plain, is_odd{}) == plain.begin() + 2));
  BOOST_TEST((dstl::find(v, 3) == v.begin() + 2));
  dstl::copy_if(dstl::host, v, out, [](int x) { return x > 1; });
  BOOST_TEST(holds(out, {2, 3}));
  dstl::rotate(v, v.begin() + 1);
  BOOST_TEST(holds(v, {2, 3, 1}));
  BOOST_CHECK_THROW(dstl::rotate(v, v.begin() + 4), std::out_of_range);
}

BOOST_AUTO_TEST_CASE(projections_work_on_a_bounded_vector) {
  ints v(9, {-3, 2, 1, -1, 4});
  dstl::vector<int> out(8);
  dstl::graph([&](const dstl::stream& s) {
    dstl::ranges::stable_sort(dstl::on(s), v, {}, squared{});
    dstl::ranges::unique(dstl::on(s), v, {}, squared{});
    dstl::ranges::transform(dstl::on(s), v, out.begin(), squared{});
  }).launch();
  BOOST_TEST(holds(v, {1, 2, -3, 4}));
  BOOST_TEST(holds(out, {1, 4, 9, 16, 0, 0, 0, 0}));
  BOOST_TEST((dstl::ranges::find(v, 9, squared{}) == v.begin() + 2));
  BOOST_TEST((dstl::ranges::merge(v, v, out.begin(), {}, squared{}, squared{}).out == out.end()));
  BOOST_TEST(holds(out, {1, 1, 2, 2, -3, -3, 4, 4}));
}

BOOST_AUTO_TEST_CASE(views_follow_the_size) {
  ints a(9);
  ints b(9);
  ints kept_a(9);
  ints kept_b(9);
  dstl::vector<int> total(1);
  const auto squares = a | dstl::views::transform(squared{});
  const dstl::graph work([&](const dstl::stream& s) {
    dstl::reduce_into(dstl::on(s), squares, total);
    dstl::copy_if(dstl::on(s), dstl::views::zip(a, b), dstl::views::zip(kept_a, kept_b),
                  first_is_odd{});
  });
  dstl::copy(std::vector{1, 2, 3, 5}, a);
  dstl::copy(std::vector{7, 8, 9}, b);
  work.launch();
  BOOST_TEST(total[0] == 39);
  BOOST_TEST(holds(kept_a, {1, 3}));
  BOOST_TEST(holds(kept_b, {7, 9}));
}

BOOST_AUTO_TEST_CASE(an_output_that_is_too_small_is_left_empty) {
  const index n = 40'000;
  ints in(n);
  dstl::copy(dstl::views::iota(0, static_cast<int>(n)), in);
  ints half(n / 2 - 1);
  ints other(n);
  dstl::vector<int> guarded(n, -1);
  const auto fails = [&](const char* needed, auto call) {
    dstl::fill_n(half, 1, 1);
    BOOST_CHECK_EXCEPTION(call(), std::length_error, mentions(std::string("needs ") + needed));
    BOOST_TEST(half.empty());
  };
  fails("20000", [&] { dstl::copy_if(in, half, is_odd{}); });
  fails("40000", [&] { dstl::transform(in, half, std::negate<>{}); });
  fails("80000", [&] { dstl::merge(in, in, half); });
  fails("40000", [&] { dstl::set_union(in, in, half); });
  fails("20000", [&] { dstl::partition_copy(in, other, half, is_odd{}); });
  fails("40000", [&] { dstl::reduce_by_key(in, in, other, half); });
  BOOST_TEST(other.empty());
  BOOST_CHECK_THROW(dstl::copy(in, guarded.first(n - 1)), std::length_error);
  BOOST_TEST(dstl::count(guarded, -1) == n);
  BOOST_CHECK_THROW(dstl::sort_by_key(in, half), std::length_error);
}

BOOST_AUTO_TEST_CASE(positions_must_fit_by_size_and_not_by_capacity) {
  ints in(1000, {30, 10, 20});
  dstl::bounded_vector<unsigned char> order(1000);
  dstl::argsort(in, order);
  BOOST_TEST(holds(order, {1, 2, 0}));
  dstl::fill_n(in, 257, 0);
  BOOST_CHECK_EXCEPTION(dstl::argsort(in, order), std::length_error, mentions("wider type"));
}

BOOST_AUTO_TEST_CASE(large_elements_stay_on_the_device_too) {
  dstl::bounded_vector<huge_record> a(300);
  dstl::bounded_vector<huge_record> out(600);
  const dstl::graph work([&](const dstl::stream& s) {
    dstl::sort(dstl::on(s), a);
    dstl::merge(dstl::on(s), a, a, out);
    dstl::set_difference(dstl::on(s), out, a, out);
  });
  for (const index n : {200, 0, 3}) {
    auto values = random_values<huge_record>(n);
    dstl::copy(values, a);
    work.launch();
    std::sort(values.begin(), values.end());
    BOOST_TEST(holds(out, values));
  }
}

BOOST_AUTO_TEST_CASE(a_reserved_map_takes_bounded_keys_in_a_graph) {
  ints keys(5000);
  ints found(5000);
  dstl::unordered_map<int, int> totals(100);
  const dstl::graph work([&](const dstl::stream& s) {
    totals.accumulate(dstl::on(s), keys, keys);
    totals.find_each(dstl::on(s), keys, found, -1);
  });
  dstl::copy(std::vector{4, 5, 4}, keys);
  work.launch();
  work.launch();
  BOOST_TEST(holds(found, {16, 10, 16}));
  dstl::copy(dstl::views::iota(0, 5000), keys);
  BOOST_CHECK_EXCEPTION(work.launch(), std::length_error, mentions("reserve more"));
  totals.reserve(5000);
  BOOST_CHECK_EXCEPTION(work.launch(), std::logic_error, mentions("reallocated"));

  dstl::unordered_map<int, int> growing;
  growing.insert_range(keys, keys);
  BOOST_TEST(growing.size() == 5000U);
}

}  // namespace test::bounded_vectors
