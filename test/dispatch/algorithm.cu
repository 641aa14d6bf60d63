#include <deque>
#include <list>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/launch.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(host_iterators_go_to_std) {
  std::list<std::string> words{"b", "a"};
  std::vector<std::string> copies;
  dstl::transform(words, std::back_inserter(copies),
                  [](const std::string& word) { return word + "!"; });
  dstl::sort(copies);
  BOOST_TEST(dstl::accumulate(copies, std::string()) == "a!b!");
  BOOST_TEST(*dstl::max_element(words) == "b");
}

BOOST_AUTO_TEST_CASE(raw_pointers_and_arrays_are_host_memory) {
  int values[] = {3, 1, 2};
  int squares[3];
  int calls = 0;
  dstl::transform(values, squares, [&](int x) { return ++calls, x * x; });
  dstl::sort(squares, squares + 3);
  BOOST_TEST(holds(squares, {1, 4, 9}));
  BOOST_TEST(calls == 3);
}

BOOST_AUTO_TEST_CASE(host_ranges_in_a_device_call_are_staged) {
  const dstl::vector<int> device{1, 2, 3};
  const std::list<int> list{10, 20, 30};
  std::deque<int> sums;
  dstl::transform(device, list, std::back_inserter(sums), std::plus<>{});
  BOOST_TEST(holds(sums, {11, 22, 33}));
}

BOOST_AUTO_TEST_CASE(the_host_executor_takes_plain_lambdas) {
  pitched_matrix<int> m{{3, 1}, {4, 2}};
  std::string seen;
  dstl::for_each(dstl::host, m, [&](int& x) { seen += std::to_string(x++); });
  BOOST_TEST(seen == "3142");
  BOOST_TEST(
      (dstl::find_if(dstl::host, m, [&](int x) { return x > std::ssize(seen); }) - m.begin()) == 2);
  dstl::sort(dstl::serial, m.get_row(1));
  BOOST_TEST(holds(m, {4, 2, 3, 5}));
}

BOOST_AUTO_TEST_CASE(a_short_range_throws_before_anything_is_written) {
  const std::vector<int> host{1, 2, 3};
  const dstl::vector<int> device(host);
  std::vector<int> short_host(2);
  dstl::vector<int> short_device(2);
  BOOST_CHECK_EXCEPTION(dstl::copy(device, short_device), std::length_error,
                        mentions("2 elements is too short: the call needs 3"));
  BOOST_CHECK_THROW(dstl::copy(host, short_host), std::length_error);
  BOOST_CHECK_THROW(dstl::copy(host, short_device), std::length_error);
  BOOST_CHECK_THROW(dstl::transform(device, short_host, squared{}), std::length_error);
  BOOST_CHECK_THROW(dstl::transform_reduce(device, short_device, 0), std::length_error);
  BOOST_CHECK_THROW(dstl::fill_n(short_device, 3, 1), std::length_error);
  BOOST_CHECK_THROW(dstl::fill(short_device.end(), short_device.begin(), 1), std::invalid_argument);
  BOOST_TEST(holds(short_host, {0, 0}));
  BOOST_TEST(holds(short_device, {0, 0}));
}

BOOST_AUTO_TEST_CASE(a_proxy_passes_as_a_value) {
  dstl::vector<int> v{1, 2, 3};
  BOOST_TEST((dstl::find(v, v[2]) - v.begin()) == 2);
  dstl::fill(v, v[1]);
  BOOST_TEST(holds(v, {2, 2, 2}));
}

BOOST_AUTO_TEST_CASE(every_pointer_works_in_device_code) {
  dstl::vector<int> v{5, 4, 6};
  int* raw = v.data();
  const dstl::slice<int> slice = v;
  dstl::for_each_index(1, [=] DSTL_FN(index) {
    int local[3];
    dstl::copy(slice, local);
    dstl::sort(local, [](int a, int b) { return a > b; });
    dstl::copy(local, local + 3, raw);
  });
  BOOST_TEST(holds(v, {6, 5, 4}));
}

#ifdef DSTL_HAS_KERNELS
BOOST_AUTO_TEST_CASE(device_only_lambdas) {
  dstl::vector<float> v{1, 2, 3};
  dstl::transform(v, v, [] __device__(float x) { return x / 2; });
  BOOST_TEST(dstl::transform_reduce(
                 v, 0.0, [] __device__(double a, double b) { return a + b; },
                 [] __device__(float x) { return x / 2; }) == 1.5);
}

__global__ void sort_rows_in_shared_memory(dstl::view<int, 2> m) {
  __shared__ int tile[4][100];
  const unsigned warp = threadIdx.y;
  const auto row = m[blockIdx.x * 4 + warp];
  dstl::copy(dstl::warp, row, tile[warp]);
  dstl::sort(dstl::warp, tile[warp], tile[warp] + row.size());
  dstl::copy(dstl::block, &tile[0][0], &tile[0][0] + 400, m[blockIdx.x * 4].begin());
}

BOOST_AUTO_TEST_CASE(warps_of_one_block_work_apart) {
  auto host = random_values(800);
  dstl::matrix<int> m(8, 100);
  dstl::copy(host, m);
  dstl::launch(sort_rows_in_shared_memory, 2, dim3(32, 4), m);
  for (index row = 0; row < 800; row += 100)
    std::sort(host.begin() + row, host.begin() + row + 100);
  BOOST_TEST(holds(m, host));
}
#endif

#ifdef DSTL_CUDA_COMPILER
BOOST_AUTO_TEST_CASE(an_ignored_error_is_not_ours) {
  dstl::vector<int> v{3, 1, 2};
  BOOST_TEST(cudaSetDevice(-1) != cudaSuccess);
  BOOST_TEST(dstl::reduce(v) == 6);
  dstl::sort(v);
  BOOST_TEST(holds(v, {1, 2, 3}));
}
#endif

}  // namespace test
