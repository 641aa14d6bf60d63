#include <ecuda/ecuda.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(containers_and_algorithms) {
  std::vector<int, ecuda::host_allocator<int>> host{4, 1, 3, 2, 6, 5};
  ecuda::matrix<int> m(2, 3);
  ecuda::copy(host.begin(), host.end(), m.begin());
  BOOST_TEST(m.pitch() == 512U);
  BOOST_TEST(ecuda::accumulate(m.begin(), m.end(), 0) == 21);
  const int limit = 4;
  const auto over_limit = [&](int x) { return x > limit; };
  BOOST_TEST(ecuda::distance(m.begin(), ecuda::find_if(m.begin(), m.end(), over_limit)) == 4);
  BOOST_TEST(ecuda::any_of(host.begin(), host.end(), over_limit));
  ecuda::swap(m(0, 0), m(1, 2));
  ecuda::reverse(m[0].begin(), m[0].end());
  BOOST_TEST(holds(m, {3, 1, 5, 2, 6, 4}));
}

BOOST_AUTO_TEST_CASE(matrix_helpers) {
  ecuda::matrix<int> a{{1, 2, 3}, {4, 5, 6}};
  ecuda::matrix<int> b(2, 2);
  ecuda::matrix_copy(b, a, 1, 1);
  BOOST_TEST(holds(b, {5, 6, 0, 0}));
  ecuda::matrix_swap(a, b, 1, 2, 0, 1, 1, 0);
  BOOST_TEST(holds(b, {5, 6, 2, 3}));
  BOOST_CHECK_THROW(ecuda::matrix_swap(a, b, 2, 2, 0, 0, 1, 0), std::out_of_range);
  ecuda::matrix_transpose(a);
  BOOST_TEST(holds(a, {1, 4, 0, 5, 0, 6}));
}

BOOST_AUTO_TEST_CASE(the_runtime) {
  BOOST_TEST(ecuda::device::get_device_count() > 0);
  const ecuda::device device(0);
  BOOST_TEST(device.get_properties().multiProcessorCount > 0);
  BOOST_TEST(device.get_runtime_version_string().find('.') != std::string::npos);
  BOOST_TEST(std::string(ECUDA_EXCEPTION_MSG("why")).ends_with(" why"));
}

BOOST_AUTO_TEST_CASE(events) {
  ecuda::event start;
  ecuda::event stop;
  start.record();
  stop.record();
  stop.synchronize();
  BOOST_TEST((stop - start) >= 0);
  BOOST_CHECK(stop.query());
#ifdef DSTL_CUDA_COMPILER
  BOOST_CHECK(stop.query() == cudaSuccess);
  CUDA_CALL(stop.query());
#endif
}

#ifdef DSTL_CUDA_COMPILER
template <class T, int Scale>
__global__ void scale_large_rows(typename ecuda::matrix<T>::kernel_argument m) {
  auto row = m[threadIdx.x];
  if (ecuda::all_of(row.begin(), row.end(), [](T x) { return x > 2; })) {
    for (T& x : row) x = ecuda::min(x * Scale, 35);
  }
}

BOOST_AUTO_TEST_CASE(a_kernel) {
  ecuda::matrix<int> m{{1, 2}, {3, 4}};
  CUDA_CALL_KERNEL_AND_WAIT(scale_large_rows<int, 10><<<1, 2>>>(m));
  BOOST_TEST(holds(m, {1, 2, 30, 35}));
  const auto is_invalid = [](const ecuda::cuda_error& error) {
    return error.get_error_code() == cudaErrorInvalidDevice;
  };
  BOOST_CHECK_EXCEPTION(CUDA_CALL(cudaSetDevice(-1)), ecuda::cuda_error, is_invalid);
}
#endif

}  // namespace test
