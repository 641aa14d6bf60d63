// Situations that end a CUDA context or the process. CTest runs each case in a process of its own.
#include <thread>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/runtime.hpp>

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

BOOST_AUTO_TEST_CASE(a_device_pointer_as_host_memory) {
  dstl::vector<int> v(3);
  BOOST_CHECK_EXCEPTION(dstl::fill(v.data(), v.data() + 3, 1), std::invalid_argument,
                        mentions("dstl::device_ptr"));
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
