// Mistakes that are refused with no flag or macro.
#include <span>

#include <dstl/algorithm.hpp>
#include <dstl/atomic.hpp>
#include <dstl/launch.hpp>
#include <dstl/numeric.hpp>
#include <dstl/ranges.hpp>
#include <dstl/team.hpp>

#include "support/common.hpp"

namespace test::checks {

struct summer {
  char tag = 0;
  double total = 0;
  DSTL_FN void operator()(int x) { total += x; }
};
struct mutable_summer {
  mutable int total = 0;
  DSTL_FN void operator()(int x) const { total += x; }
};
struct counter {
  mutable int next = 0;
  DSTL_FN int operator()(int /*x*/ = 0) const { return next++; }
};
/// Its only byte is padding.
struct doubler {
  dstl::multiplies<> times;
  DSTL_FN int operator()(int x) { return times(x, 2); }  // NOLINT(*-function-const)
};
/// It has padding, and its call operator is not const.
struct scaler {
  char factor;
  dstl::view<const int> offset;
  short sign;
  // NOLINTNEXTLINE(*-function-const)
  DSTL_FN void operator()(int& x) { x = sign * x * factor + offset[0]; }
};

BOOST_AUTO_TEST_CASE(a_function_keeps_its_state_or_is_refused) {
  dstl::vector<int> v{1, 2, 3};
  BOOST_CHECK_EXCEPTION(dstl::for_each(v, summer{}), std::logic_error, mentions("dstl::serial"));
  BOOST_CHECK_THROW(dstl::for_each_n(v, 3, mutable_summer{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::ranges::for_each(v, summer{}, squared{}), std::logic_error);
  BOOST_TEST(dstl::for_each(dstl::serial, v, summer{}).total == 6);
  dstl::vector<int> out(3);
  BOOST_CHECK_THROW(dstl::transform(v, out, counter{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::generate(out, counter{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::for_each_index(3, summer{}), std::logic_error);
  dstl::transform(dstl::serial, v, out, counter{});
  BOOST_TEST(holds(out, {0, 1, 2}));

  const dstl::vector<int> one{1};
  dstl::for_each(v, scaler{10, one.view(), -1});
  BOOST_TEST(holds(v, {-9, -19, -29}));
  dstl::transform(v, v, doubler{});
  dstl::ranges::transform(v, v.begin(), squared{}, doubler{});
  BOOST_TEST(holds(v, {1296, 5776, 13456}));
}

struct every_other {
  bool keeps = false;
  DSTL_FN bool operator()(int /*x*/) { return keeps = !keeps; }
};
/// It is large, and has padding.
struct recorder {
  char count = 0;
  int seen[64] = {};
  DSTL_FN int operator()(int x) { return seen[count++ % 64] = x; }
};

BOOST_AUTO_TEST_CASE(a_predicate_or_a_large_function_cannot_keep_state_either) {
  dstl::vector<int> v{1, 2, 3, 4};
  dstl::vector<int> out(4);
  BOOST_CHECK_THROW(dstl::copy_if(v, out, every_other{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::count_if(v, every_other{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::ranges::count_if(v, every_other{}, squared{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::transform_reduce(v, 0, dstl::plus<>{}, counter{}), std::logic_error);
  BOOST_CHECK_THROW(dstl::transform(v, out, recorder{}), std::logic_error);
  dstl::fill(out, 0);
  dstl::copy_if(dstl::serial, v, out, every_other{});
  BOOST_TEST(holds(out, {1, 3, 0, 0}));
}

BOOST_AUTO_TEST_CASE(the_host_checks_indices) {
  dstl::matrix<int> m(2, 2);
  BOOST_CHECK_THROW(m(0, 2) = 9, std::out_of_range);
  BOOST_CHECK_THROW(m[1][-1] = 9, std::out_of_range);
  BOOST_CHECK_THROW(dstl::host_matrix<int>(2, 2)(0, 2) = 9, std::out_of_range);
  BOOST_CHECK_THROW((m | dstl::views::stride(2))[2] = 9, std::out_of_range);
  BOOST_TEST(holds(m, {0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(outputs_that_share_an_element_are_refused) {
  dstl::matrix<int> m(3, 3);
  dstl::copy(std::vector{9, 8, 7, 6, 5, 4, 3, 2, 1}, m);
  const auto before = m;
  BOOST_CHECK_THROW(dstl::sort_by_key(m.get_row(1), m.get_column(1)), std::invalid_argument);
  BOOST_CHECK_THROW(
      dstl::sort(dstl::views::zip(m.get_row(2) | dstl::views::reverse, m.get_column(0))),
      std::invalid_argument);
  BOOST_TEST(holds(m, dstl::to_host(before)));
  dstl::sort_by_key(m.get_column(0), m.get_column(1));
  dstl::sort_by_key(m.get_row(0).first(2), m.get_column(2).first(2));
  BOOST_TEST(holds(m, {2, 3, 4, 6, 5, 7, 9, 8, 1}));
}

BOOST_AUTO_TEST_CASE(two_members_of_one_array_are_apart) {
  using two = dstl::pair<int, int>;
  dstl::vector<two> v{{2, 1}, {1, 2}};
  dstl::sort_by_key(v | dstl::views::member(&two::first), v | dstl::views::member(&two::second));
  BOOST_TEST(holds(v, {{1, 2}, {2, 1}}));
}

BOOST_AUTO_TEST_CASE(outputs_may_meet_but_not_cross) {
  const dstl::vector<int> in{1, 2, 3, 4, 5};
  dstl::vector<int> out(5);
  dstl::partition_copy(in, out.begin(), out.rbegin(), is_odd{});
  BOOST_TEST(holds(out, {1, 3, 5, 4, 2}));
#ifndef DSTL_SIMULATOR_CHECKS  // They report the collision first.
  BOOST_CHECK_THROW(dstl::partition_copy(in, out.begin(), out.begin() + 2, is_odd{}),
                    std::invalid_argument);
#endif
}

/// It keeps nothing while it is counted, and then everything.
struct fickle {
  dstl::view<int> calls;
  DSTL_FN bool operator()(int /*x*/) const { return dstl::atomic_add(calls[0], 1) >= 1000; }
};

BOOST_AUTO_TEST_CASE(a_predicate_that_changes_its_answers_stays_in_the_output) {
  const dstl::vector<int> in(1000, 1);
  dstl::vector<int> out(1000);
  dstl::vector<int> calls(1);
  BOOST_CHECK_THROW(dstl::copy_if(in, out.first(10), fickle{calls.view()}), std::length_error);
  BOOST_TEST(dstl::count(out.last(990), 0) == 990);
}

#ifdef DSTL_BACKEND_SIMULATOR  // On a GPU these end the context.
__global__ void sort_own_array() {
  int own[3] = {3, 1, 2};
  dstl::sort(dstl::block, own);
}
__global__ void sum_of_first(int n, dstl::view<int> out) {
  if (static_cast<int>(threadIdx.x) < n) out[0] = dstl::team::reduce(dstl::block, 1);
}
__global__ void permute_badly(dstl::view<int> v) {
  const int repeats[3] = {1, 1, 2};
  dstl::permute(v, repeats);
}

BOOST_AUTO_TEST_CASE(a_kernel_stops_at_a_call_that_would_be_wrong) {
  dstl::vector<int> v(3);
  BOOST_CHECK_EXCEPTION(dstl::launch(sort_own_array, 1, 32), dstl::cuda_error,
                        mentions("same range"));
  BOOST_CHECK_EXCEPTION(dstl::launch(sum_of_first, 1, 128, 64, v), dstl::cuda_error,
                        mentions("some have returned"));
  BOOST_CHECK_EXCEPTION(dstl::launch(permute_badly, 1, 1, v), dstl::cuda_error,
                        mentions("occurs twice"));
}
#endif

BOOST_AUTO_TEST_CASE(a_raw_pointer_to_device_memory_is_refused) {
  dstl::vector<int> v(4, 1);
  BOOST_CHECK_EXCEPTION(dstl::reduce(v.data(), v.data() + 4), std::invalid_argument,
                        mentions("dstl::device_ptr"));
  BOOST_CHECK_THROW(dstl::copy(std::span(v.data(), 2), v.last(2)), std::invalid_argument);
  BOOST_CHECK_THROW(dstl::vector<int>(v.data(), v.data() + 4), std::invalid_argument);

  // In device code it is what it seems.
  int* const data = v.data();
  dstl::for_each_index(1, [=] DSTL_FN(index /*only*/) { dstl::fill(data, data + 2, 5); });
  BOOST_TEST(holds(v, {5, 5, 1, 1}));
}

}  // namespace test::checks
