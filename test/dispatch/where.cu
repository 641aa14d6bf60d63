// One function of a user's own, on every executor.
#include <dstl/algorithm/gather.hpp>
#include <dstl/launch.hpp>
#include <dstl/runtime.hpp>
#include <dstl/segmented/reduce.hpp>
#include <dstl/sparse.hpp>

#include "support/common.hpp"

namespace test {

template <dstl::executor Executor, class Matrix>
DSTL_FN void mix(Executor where, Matrix& a, Matrix& b, Matrix& c) {
  dstl::transpose(where, a, b);
  dstl::add(where, a, b, b);
  dstl::assign(where, c, a);
  dstl::transpose(where, c);
  dstl::add(where, c, 10, c);
  dstl::subtract(where, c, b, c);
  dstl::transform_elementwise(where, c, b, b, dstl::multiplies<>{});
  dstl::assign(where, a, 7);
}

struct three_matrices {
  dstl::matrix<int> a{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  dstl::matrix<int> b = dstl::matrix<int>(3, 3);
  dstl::matrix<int> c = dstl::matrix<int>(3, 3);

  void check() const {
    BOOST_TEST(holds(a, std::vector<int>(9, 7)));
    BOOST_TEST(holds(b, {18, 48, 70, 36, 50, 56, 30, 28, 18}));
    BOOST_TEST(holds(c, {9, 8, 7, 6, 5, 4, 3, 2, 1}));
  }
};

template <class Executor>
void check_from_host(Executor where) {
  three_matrices m;
  mix(where, m.a, m.b, m.c);
  dstl::synchronize();
  m.check();
}

BOOST_AUTO_TEST_CASE(matrix_calls_take_the_hosts_executors) {
  const dstl::stream stream;
  check_from_host(dstl::automatic);
  check_from_host(dstl::host);
  check_from_host(dstl::on(stream));
}

#ifdef DSTL_HAS_KERNELS
template <class Executor>
__global__ void mix_in_kernel(Executor where, dstl::view<int, 2> a, dstl::view<int, 2> b,
                              dstl::view<int, 2> c) {
  mix(where, a, b, c);
}

template <class Executor>
void check_in_kernel(Executor where, int threads) {
  three_matrices m;
  dstl::launch(mix_in_kernel<Executor>, 1, threads, where, m.a, m.b, m.c);
  m.check();
}

BOOST_AUTO_TEST_CASE(matrix_calls_take_a_kernels_executors) {
  check_in_kernel(dstl::automatic, 1);
  check_in_kernel(dstl::warp_of<4>, 4);
  check_in_kernel(dstl::block, 40);
}

__global__ void sum_rows(dstl::view<const int, 2> m, dstl::view<int> sums) {
  dstl::segmented::reduce(dstl::block_of<64>, m.rows(), sums);
}

BOOST_AUTO_TEST_CASE(segmented_calls_take_a_team) {
  const three_matrices m;
  dstl::vector<int> sums(3);
  dstl::launch(sum_rows, 1, 64, m.a, sums);
  BOOST_TEST(holds(sums, {6, 15, 24}));
}
#else
BOOST_AUTO_TEST_CASE(on_the_host_back_end_the_caller_is_the_team) {
  three_matrices m;
  auto a = m.a.view();
  auto b = m.b.view();
  auto c = m.c.view();
  mix(dstl::block_of<64>, a, b, c);
  m.check();
  BOOST_CHECK_EXCEPTION(dstl::transpose(dstl::block, a, a), std::invalid_argument,
                        mentions("only transpose(m) works in place"));
  BOOST_CHECK_EXCEPTION(
      dstl::assign(dstl::block, a[0].sub_block({1}, {2}), a[0].sub_block({0}, {2})),
      std::invalid_argument, mentions("cannot overlap an input"));
}
#endif

template <class Executor>
void check_sparse(Executor where) {
  const dstl::csr_matrix<int> a(2, 2, {0, 1}, {1, 1}, {1, 2});
  dstl::csr_matrix<int> b;
  dstl::matrix<int> sum;
  dstl::transpose(where, a, b);
  dstl::add(where, a, b, b);
  dstl::permute(where, b, dstl::vector<int>{1, 0});
  dstl::subtract(where, b, a, sum);
  BOOST_TEST(holds(sum, {4, 0, 1, -2}));
}

BOOST_AUTO_TEST_CASE(sparse_calls_take_the_hosts_executors) {
  const dstl::stream stream;
  check_sparse(dstl::host);
  check_sparse(dstl::on(stream));
}

}  // namespace test
