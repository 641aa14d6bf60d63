#include <span>

#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/iterator.hpp>
#include <dstl/sparse.hpp>

#include "support/common.hpp"
#include "support/cusparse_sum.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(spans_both_ways) {
  dstl::vector<int> v{1, 2, 3};
  const cuda::std::span<int> span = v.view();
  const cuda::std::span<const int> constant = v.as_slice();
  const dstl::slice<int> back = span;
  const dstl::view<const int> as_view = constant;
  BOOST_TEST(holds(back, {1, 2, 3}));
  BOOST_TEST(as_view.data() == v.data());
  static_assert(!std::is_convertible_v<std::span<int>, dstl::slice<int>>);
  dstl::for_each_index(1, [=] DSTL_FN(index) { span[0] = dstl::reduce(constant); });
  BOOST_TEST(v[0] == 6);
}

BOOST_AUTO_TEST_CASE(mdspans_both_ways) {
  using extents = cuda::std::dextents<int, 2>;
  using row_major = cuda::std::mdspan<int, extents>;
  using any_strides = cuda::std::mdspan<int, extents, cuda::std::layout_stride>;
  using column_major = cuda::std::mdspan<int, extents, cuda::std::layout_left>;
  dstl::matrix<int> dense{{1, 2, 3}, {4, 5, 6}};
  pitched_matrix<int> pitched(dense);
  const row_major a = dense.view();
  const any_strides b = pitched.view();
  BOOST_TEST(a.extent(1) == 3);
  BOOST_TEST(b.stride(0) == 128);
  BOOST_CHECK((dstl::slice<int, 2>(a)) == dense);
  BOOST_CHECK((dstl::slice<int, 2, dstl::pitched>(b)) == dense);
  BOOST_CHECK((dstl::slice<int, 2, dstl::strided>(column_major(dense.data(), 3, 2))) ==
              dense.transposed());
  BOOST_CHECK_THROW((dstl::slice<int, 2>(b)), std::invalid_argument);
  BOOST_CHECK_THROW(static_cast<void>(row_major(pitched.view())), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(memory_that_others_own) {
  int* plain = nullptr;
  int* padded = nullptr;
  std::size_t pitch = 0;
  dstl::check(cudaMalloc(&plain, 3 * sizeof(int)));
  dstl::check(cudaMallocPitch(&padded, &pitch, 3 * sizeof(int), 2));
  thrust::device_vector<int> from_thrust(3, 7);
  const dstl::slice<int, 2, dstl::pitched> m(dstl::device_ptr<int>(padded), 2, 3, pitch);
  dstl::iota(m, 0);
  dstl::copy(m[1], dstl::device_ptr<int>(plain));
  dstl::copy_n(dstl::device_ptr<int>(plain), 2, dstl::device_ptr<int>(from_thrust.data().get()));
  BOOST_TEST(
      holds(dstl::slice<int>(dstl::device_ptr<int>(from_thrust.data().get()), 3), {3, 4, 7}));
  dstl::check(cudaFree(plain));
  dstl::check(cudaFree(padded));
}

BOOST_AUTO_TEST_CASE(iterators_in_thrust_and_cub) {
  dstl::vector<int> v{3, 1, 2};
  thrust::sort(thrust::device, v.begin(), v.end());
  BOOST_TEST(holds(v, {1, 2, 3}));
  dstl::vector<int> keys{2, 3, 1};
  const auto both = thrust::make_zip_iterator(keys.begin(), v.begin());
  thrust::sort(thrust::device, both, both + 3);
  BOOST_TEST(holds(v, {3, 1, 2}));
  const pitched_matrix<int> m{{1, 2}, {3, 4}};
  BOOST_TEST(thrust::reduce(thrust::device, m.begin(), m.end()) == 10);

  const auto squares = m | dstl::views::transform(squared{});
  std::size_t bytes = 0;
  dstl::check(cub::DeviceReduce::Sum(nullptr, bytes, squares.begin(), v.begin(), 4));
  dstl::vector<char> scratch(bytes);
  dstl::check(cub::DeviceReduce::Sum(scratch.data(), bytes, squares.begin(), v.begin(), 4));
  BOOST_TEST(v[0] == 30);
}

BOOST_AUTO_TEST_CASE(matrices_in_a_cublas_gemm) {
  const dstl::matrix<float> a{{1, 2, 3}, {4, 5, 6}};
  const pitched_matrix<float> b{{1, 0}, {0, 1}, {1, 1}};
  pitched_matrix<float> c(2, 2);
  const auto leading = [](const auto& m) { return static_cast<int>(m.pitch() / sizeof(float)); };
  const float one = 1;
  const float zero = 0;
  cublasHandle_t cublas = nullptr;
  BOOST_TEST_REQUIRE(cublasCreate(&cublas) == CUBLAS_STATUS_SUCCESS);
  // cuBLAS is column-major, so it sees the transposes: c' = b' a'.
  BOOST_TEST(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &one, b.data(), leading(b),
                         a.data(), leading(a), &zero, c.data(),
                         leading(c)) == CUBLAS_STATUS_SUCCESS);
  BOOST_TEST(holds(c, {4, 5, 10, 11}));
  cublasDestroy(cublas);
}

BOOST_AUTO_TEST_CASE(sparse_sums_agree_with_cusparse) {
  constexpr int side = 3000;
  const auto random_matrix = [](unsigned seed) {
    return dstl::csr_matrix<float>(side, side, random_values(200'000, side, seed),
                                   random_values(200'000, 400, seed + 1),
                                   random_values<float>(200'000, 9, seed + 2));
  };
  const auto a = random_matrix(1);
  const auto b = random_matrix(5);
  dstl::csr_matrix<float> ours;
  dstl::add(a, b, ours, dstl::keep_zeros);
  cusparse_sum theirs(a, b);
  theirs.run();
  BOOST_TEST(theirs.equals(ours));
}

}  // namespace test
