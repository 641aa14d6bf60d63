// Situations that end a CUDA context or the process. CTest runs each case in a process of its own.
#include <thread>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/launch.hpp>
#include <dstl/runtime.hpp>
#include <dstl/team.hpp>
#include <dstl/unordered_set.hpp>

#include "support/captured.hpp"
#include "support/common.hpp"

int sum_in_first_library(int n);
int sum_in_second_library(int n);

namespace test {

dstl::vector<int> global;
dstl::vector<int, dstl::pool_allocator<int>> pooled_global;

BOOST_AUTO_TEST_CASE(containers_outlive_main) {
  global.assign(100'000, 1);
  pooled_global = global;
  int total = 0;
  std::thread([&] {
    thread_local const dstl::vector<int> local = pooled_global;
    total = dstl::reduce(local);
  }).join();
  BOOST_TEST(total == 100'000);
}

BOOST_AUTO_TEST_CASE(a_reset_between_two_uses) {
  const std::vector<int> ones(5'000'000, 1);
  for (int use = 0; use < 2; ++use) {
    BOOST_TEST(dstl::reduce(dstl::vector<int>(ones)) == 5'000'000);
    dstl::check(cudaDeviceReset());
  }
}

BOOST_AUTO_TEST_CASE(a_reset_loses_no_memory) {
  std::size_t free[4] = {};
  for (std::size_t& left : free) {
    {
      dstl::vector<int> v(std::size_t{1} << 28U);
      dstl::shift_left(v, 1);
      BOOST_TEST(dstl::reduce(v) == 0);
      std::size_t total = 0;
      dstl::check(cudaMemGetInfo(&left, &total));
    }
    dstl::check(cudaDeviceReset());
  }
  BOOST_TEST(free[3] + (std::size_t{1} << 28U) > free[0]);
}

BOOST_AUTO_TEST_CASE(a_function_faults) {
  dstl::vector<int*> nowhere(100'000, nullptr);
  const auto follow = [] DSTL_FN(const int* address) { return *address; };
  BOOST_CHECK_EXCEPTION(dstl::transform_reduce(nowhere, 0, std::plus<>{}, follow), dstl::cuda_error,
                        mentions("illegal memory access"));
}

BOOST_AUTO_TEST_CASE(a_bad_index_in_a_kernel) {
  dstl::vector<int> v(3);
  const auto view = v.view();
  BOOST_CHECK_THROW(dstl::for_each_index(1, [=] DSTL_FN(index i) { view[i + 7] = 1; }),
                    dstl::cuda_error);
}

BOOST_AUTO_TEST_CASE(a_stale_view) {
  dstl::unordered_set<int> set(10);
  const auto view = set.view();
  set.reserve(1000);
  BOOST_CHECK_THROW(dstl::for_each_index(1, [=] DSTL_FN(int i) { view.insert(i); }),
                    dstl::cuda_error);
}

BOOST_AUTO_TEST_CASE(a_stale_graph) {
  const dstl::stream s;
  dstl::unordered_set<int> set(10);
  const dstl::vector<int> keys(3);
  const captured graph(s, [&] { set.insert_range(dstl::on(s), keys); });
  set.reserve(1000);
  BOOST_CHECK_THROW(graph.replay(), dstl::cuda_error);
}

template <class Team>
__global__ void sum_of_first(int n, dstl::view<int> out) {
  if (static_cast<int>(threadIdx.x) >= n) return;
  out[0] = dstl::team::reduce(Team{}, 1);
}

BOOST_AUTO_TEST_CASE(a_block_that_is_too_small) {
  dstl::vector<int> out(1);
  BOOST_CHECK_THROW(dstl::launch(sum_of_first<dstl::block_of_t<256>>, 1, 128, 128, out),
                    dstl::cuda_error);
}

BOOST_AUTO_TEST_CASE(a_block_with_threads_that_returned) {
  dstl::vector<int> out(1);
  BOOST_CHECK_THROW(dstl::launch(sum_of_first<dstl::block_t>, 1, 128, 64, out), dstl::cuda_error);
}

BOOST_AUTO_TEST_CASE(a_warp_with_threads_that_returned) {
  dstl::vector<int> out(1);
  BOOST_CHECK_THROW(dstl::launch(sum_of_first<dstl::warp_t>, 1, 32, 20, out), dstl::cuda_error);
}

BOOST_AUTO_TEST_CASE(no_room_for_scratch) {
  std::size_t free = 0;
  std::size_t total = 0;
  dstl::check(cudaMemGetInfo(&free, &total));
  dstl::vector<char> most(free / 5 * 3, 1);
  most[1] = 2;
  BOOST_CHECK_THROW(dstl::shift_left(most, 1), std::bad_alloc);
  BOOST_TEST(most[1] == 2);
  BOOST_TEST(dstl::reduce(most, std::size_t{0}) == most.size() + 1);
}

BOOST_AUTO_TEST_CASE(two_shared_libraries) {
  BOOST_TEST(sum_in_first_library(100'000) == 200'000);
  BOOST_TEST(sum_in_second_library(100'000) == 200'000);
  BOOST_TEST(dstl::reduce(dstl::vector<int>(100'000, 2)) == 200'000);
}

}  // namespace test
