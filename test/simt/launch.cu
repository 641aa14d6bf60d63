// Kernels of a user's own. The GPU runs these too, which shows that the simulator agrees with it.
#include <bit>
#include <thread>

#include <dstl/algorithm/copy.hpp>
#include <dstl/launch.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

template <class F>
__global__ void record_each(dstl::view<long long> results, F f) {
  const unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  results[rank] = f(static_cast<int>(rank));
}

/// Checks that each thread of a block gets `expected(rank)` from `f(rank)`.
template <class F>
void check_threads(dim3 block, F f, const auto& expected) {
  dstl::vector<long long> results(std::size_t{block.x} * block.y * block.z);
  dstl::launch(record_each<F>, 1, block, results, f);
  std::vector<long long> right(results.size());
  for (std::size_t rank = 0; rank < right.size(); ++rank)
    right[rank] = expected(static_cast<int>(rank));
  BOOST_TEST(holds(results, right));
}

#define EACH_THREAD(block, actual, expected)                                               \
  BOOST_TEST_CONTEXT(#actual)                                                              \
  check_threads(                                                                           \
      block, [] __device__(int t) -> long long { return static_cast<void>(t), (actual); }, \
      []([[maybe_unused]] int t) -> long long { return expected; })

constexpr unsigned full = ~0U;

void check_shuffles() {
  EACH_THREAD(64, __shfl_sync(full, t, 37), t / 32 * 32 + 5);
  EACH_THREAD(64, __shfl_sync(full, t, 11, 8), t / 8 * 8 + 3);
  EACH_THREAD(64, __shfl_down_sync(full, t, 16), t % 32 < 16 ? t + 16 : t);
  EACH_THREAD(64, __shfl_down_sync(full, t, 3, 8), t % 8 < 5 ? t + 3 : t);
  EACH_THREAD(64, __shfl_up_sync(full, t, 3, 8), t % 8 >= 3 ? t - 3 : t);
  EACH_THREAD(64, __shfl_xor_sync(full, t, 8, 8), t % 16 >= 8 ? t - 8 : t);
  EACH_THREAD(64, 2 * __shfl_xor_sync(full, t + 0.5, 1), 2 * (t ^ 1) + 1);
  EACH_THREAD(70, __shfl_xor_sync(t < 64 ? full : 0x3fU, t, 1), t ^ 1);
  EACH_THREAD(dim3(4, 4, 4), __shfl_sync(full, static_cast<int>(threadIdx.z), 31), t / 32 * 2 + 1);
  EACH_THREAD(32, __shfl_sync(t < 16 ? 0xffffU : 0xffff0000U, t, t / 16 * 16), t / 16 * 16);
}
BOOST_AUTO_TEST_CASE(shuffles) { check_shuffles(); }

void check_votes() {
  EACH_THREAD(70, __ballot_sync(t < 64 ? full : 0x3fU, t % 2), t < 64 ? 0xaaaaaaaaU : 0x2aU);
  EACH_THREAD(64, __any_sync(full, t == 40), t >= 32);
  EACH_THREAD(64, __all_sync(full, t != 40), t < 32);
  EACH_THREAD(40, __activemask(), t < 32 ? full : 0xffU);
  EACH_THREAD(32, __match_any_sync(full, t / 4), 0xfU << t / 4 * 4);
  EACH_THREAD(
      64,
      [&] {
        int all = 0;
        return __match_all_sync(full, t / 40, &all) + static_cast<long long>(all);
      }(),
      t < 32 ? 1LL << 32 : 0);
  EACH_THREAD(70, __syncthreads_count(t % 2), 35);
  EACH_THREAD(70, __syncthreads_and(t < 69) + 2 * __syncthreads_and(1), 2);
  EACH_THREAD(70, __syncthreads_or(t == 69) + 2 * __syncthreads_or(0), 1);
}
BOOST_AUTO_TEST_CASE(votes_and_matches) { check_votes(); }

void check_bits() {
  EACH_THREAD(33, __popc(t) + 10 * __ffs(t) + 100 * __clz(t),
              std::popcount(0U + t) + 10 * (t == 0 ? 0 : std::countr_zero(0U + t) + 1) +
                  100 * std::countl_zero(0U + t));
  EACH_THREAD(2, __popcll(-t) + __ffsll(t * (1LL << 40)) + __clzll(t), t == 0 ? 64 : 64 + 41 + 63);
  EACH_THREAD(32, __brev(1U << t) + (__brevll(1ULL << t) >> 32), 2LL << (31 - t));
  EACH_THREAD(40, __funnelshift_l(0x80000000U, 1, t), t % 32 == 0 ? 1 : (3U << (t % 32 - 1)));
  EACH_THREAD(40, __funnelshift_rc(2, 1, t),
              t >= 32 ? 1 : static_cast<unsigned>(0x100000002ULL >> t));
  EACH_THREAD(1, __byte_perm(0x33221100, 0x77665544, 0x0527 + t), 0x00552277);
  EACH_THREAD(4, __fns(0x54, 0, t + 1), t < 3 ? 2 * t + 2 : full);
  EACH_THREAD(2, __mulhi(-t, 5) + __mul64hi(-t, 5) + static_cast<long long>(__umulhi(full, 4 * t)),
              t);
  EACH_THREAD(3, min(t, 1) + max(t, 1U) + max(t * 1.0F, 0.5), t + 1 + t);
}
BOOST_AUTO_TEST_CASE(bit_functions) { check_bits(); }

__global__ void use_atomics(dstl::view<int> ints, dstl::view<unsigned> words,
                            dstl::view<double> sum) {
  const int t = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&ints[0], t);
  atomicSub(&ints[1], 2);
  atomicMin(&ints[2], -t);
  atomicMax(&ints[3], t);
  atomicExch(&ints[4], 7);
  for (int seen = 0, old = 0; (old = atomicCAS(&ints[5], seen, seen + 3)) != seen;) seen = old;
  atomicInc(&words[0], 6);
  atomicDec(&words[1], 6);
  atomicOr(&words[2], 1U << t % 20);
  atomicXor(&words[3], t);
  atomicAnd(&words[4], ~(1U << t % 20));
  atomicAdd(&sum[0], 0.5);
}

BOOST_AUTO_TEST_CASE(atomics) {
  dstl::vector<int> ints(6);
  dstl::vector<unsigned> words{0, 0, 0, 1000, full};
  dstl::vector<double> sum(1);
  dstl::launch(use_atomics, 3, 100, ints, words, sum);
  BOOST_TEST(holds(ints, {44850, -600, -299, 299, 7, 900}));
  BOOST_TEST(holds(words, {6, 1, 0xfffff, 1000, 0xfff00000}));
  BOOST_TEST(holds(sum, {150.0}));
}

__global__ void tree_sum(dstl::view<const int> in, dstl::view<int> sums) {
  int* tile = dstl::dynamic_shared<int>();
  tile[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half) return;
    tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  sums[blockIdx.x] = tile[0];
}

BOOST_AUTO_TEST_CASE(threads_that_return_hold_no_one_up,
                     *boost::unit_test::precondition(is_unsanitized)) {
  const dstl::vector<int> ones(3 * 256, 1);
  dstl::vector<int> sums(3);
  for (const int bytes : {1024, 60'000}) {
    sums.fill(0);
    dstl::launch(tree_sum, 3, 256, dstl::shared_bytes{bytes}, ones, sums);
    BOOST_TEST(holds(sums, {256, 256, 256}));
  }
}

__global__ void reverse_all_but_first(dstl::view<int, 2> m) {
  __shared__ int row[50];
  if (blockIdx.x == 0) return;
  row[threadIdx.x] = m(blockIdx.x, threadIdx.x);
  __syncthreads();
  m(blockIdx.x, threadIdx.x) = row[49 - threadIdx.x];
}

BOOST_AUTO_TEST_CASE(only_later_blocks_meet_a_barrier) {
  auto host = random_values(150);
  dstl::matrix<int> m(3, 50);
  dstl::copy(host, m);
  const dstl::stream stream;
  dstl::launch(dstl::on(stream), reverse_all_but_first, 3, 50, m);
  std::reverse(&host[50], &host[100]);
  std::reverse(&host[100], &host[149] + 1);
  BOOST_TEST(holds(m, host));
}

__global__ void number_threads(dstl::view<unsigned, 4> out) {
  out(blockIdx.z * gridDim.y + blockIdx.y, blockIdx.x, threadIdx.z,
      threadIdx.y * blockDim.x + threadIdx.x) += 1;
}

BOOST_AUTO_TEST_CASE(every_thread_of_three_axes_runs_once) {
  dstl::tensor<unsigned, 4> counts(6, 5, 3, 14);
  dstl::launch(number_threads, dim3(5, 3, 2), {7, 2, 3}, counts);
  BOOST_TEST(holds(counts, std::vector<unsigned>(counts.size(), 1)));
}

/// Each warp waits for the next, so one waits whatever their order.
__global__ void relay(bool by_atomics, dstl::view<int> out) {
  __shared__ int turn;
  if (threadIdx.x == 0) turn = 2;
  __syncthreads();
  if (threadIdx.x % 32 != 0) return;
  const int warp = static_cast<int>(threadIdx.x / 32);
  while ((by_atomics ? atomicAdd(&turn, 0) : *static_cast<volatile int*>(&turn)) != warp) {
  }
  out[blockIdx.x] = 10 * out[blockIdx.x] + warp + 1;
  __threadfence_block();
  atomicSub(&turn, 1);
}

BOOST_AUTO_TEST_CASE(a_spin_on_another_warp_ends, *boost::unit_test::precondition(is_unsanitized)) {
  for (const bool by_atomics : {true, false}) {
    dstl::vector<int> out(2);
    dstl::launch(relay, 2, 96, by_atomics, out);
    BOOST_TEST(holds(out, {321, 321}));
  }
}

__global__ void chain_blocks(dstl::view<int> turn, dstl::view<int> out) {
  __shared__ int own;
  own = static_cast<int>(blockIdx.x);
  while (atomicAdd(&turn[0], 0) != static_cast<int>(blockIdx.x)) __nanosleep(10);
  out[blockIdx.x] = *static_cast<volatile int*>(&own);
  atomicAdd(&turn[0], 1);
}

BOOST_AUTO_TEST_CASE(a_block_may_wait_for_those_before_it) {
  dstl::vector<int> turn(1);
  dstl::vector<int> out(50);
  dstl::launch(chain_blocks, 50, 1, turn, out);
  std::vector<int> expected(50);
  std::iota(expected.begin(), expected.end(), 0);
  BOOST_TEST(holds(out, expected));
}

__global__ void do_nothing() {}

BOOST_AUTO_TEST_CASE(a_bad_shape_is_refused) {
  const auto says = [](const char* text) {
    return [=](const dstl::cuda_error& error) {
      return error.code() == cudaErrorInvalidConfiguration && mentions(text)(error);
    };
  };
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, 0, 1), dstl::cuda_error, says("a grid of 0x1x1"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, -1, 1), dstl::cuda_error, says("-1x1x1"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, (1LL << 32) + 1, 1), dstl::cuda_error,
                        says("4294967297"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, dim3(1, 65536), 1), dstl::cuda_error,
                        says("65535"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, 1, 1025), dstl::cuda_error,
                        says("a block of 1025"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, 1, dim3(32, 33)), dstl::cuda_error,
                        says("32x33x1"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, 1, dim3(1, 1, 65)), dstl::cuda_error,
                        says("64 along z"));
  BOOST_CHECK_EXCEPTION(dstl::launch(do_nothing, 1, 1, dstl::shared_bytes{1 << 20}),
                        dstl::cuda_error, mentions("1048576 bytes of shared memory"));
  BOOST_CHECK_NO_THROW(dstl::launch(do_nothing, 1, 1024));
}

BOOST_AUTO_TEST_CASE(eight_host_threads_launch_at_once,
                     *boost::unit_test::precondition(is_unsanitized)) {
  std::vector<int> wrong(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int id = 0; id < 8; ++id) {
      threads.emplace_back([id, &wrong] {
        const dstl::vector<int> in(128, id);
        dstl::vector<int> sums(2);
        for (int round = 0; round < 10; ++round) {
          dstl::launch(tree_sum, 2, 64, dstl::shared_bytes{256}, in, sums);
          wrong[id] += dstl::to_host(sums) == std::vector(2, 64 * id) ? 0 : 1;
        }
      });
    }
  }
  BOOST_TEST(holds(wrong, std::vector<int>(8)));
}

}  // namespace test
