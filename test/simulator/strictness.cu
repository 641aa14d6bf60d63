// The mistakes that a GPU hides, and the simulator must show.
#include <set>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/launch.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

/// Sets the seed until the end of the scope.
class seeded {
 public:
  explicit seeded(const std::string& seed) { setenv(name, seed.c_str(), 1); }
  seeded(const seeded&) = delete;
  seeded& operator=(const seeded&) = delete;
  ~seeded() { setenv(name, previous_.c_str(), 1); }

 private:
  static constexpr const char* name = "DSTL_SIMULATOR_SEED";
  std::string previous_ = environment(name);
};

/// The message of a kernel that must fail. The library must work afterwards.
std::string error_of(const auto&... launch) {
  std::string message = "no error";
  try {
    dstl::launch(launch...);
  } catch (const dstl::cuda_error& error) {
    message = error.what();
  }
  BOOST_TEST(dstl::reduce(dstl::vector<int>(100'000, 2)) == 200'000);
  return message;
}

#define CHECK_MENTIONS(message, text) BOOST_TEST(message.find(text) != std::string::npos, message)

__global__ void two_barriers() {
  if (blockIdx.x == 2) threadIdx.x < 40 ? __syncthreads() : __syncthreads();
}

BOOST_AUTO_TEST_CASE(threads_at_different_barriers) {
  const std::string message = error_of(two_barriers, 4, 64);
  CHECK_MENTIONS(message, "block 2 ");
  CHECK_MENTIONS(message, "threads 0 to 39 are at __syncthreads (");
  CHECK_MENTIONS(message, "threads 40 to 63 are at __syncthreads (");
  CHECK_MENTIONS(message, "strictness.cu:");
}

__global__ void misuse_a_warp(int mistake) {
  const bool is_odd_one = threadIdx.x == 5;
  if (mistake == 0) is_odd_one ? __syncthreads() : static_cast<void>(__shfl_sync(~0U, 1, 0));
  if (mistake == 1) __syncwarp(is_odd_one ? 0xffU : ~0U);
  if (mistake == 2) is_odd_one ? __ballot_sync(~0U, 1) : __shfl_sync(~0U, 1U, 0);
  if (mistake == 3) __syncwarp(~(1U << 5));
  if (mistake == 4) __shfl_down_sync(~0U, 1, 1, 12);
}

BOOST_AUTO_TEST_CASE(lanes_that_do_not_meet) {
  const std::string message = error_of(misuse_a_warp, 1, 32, 0);
  CHECK_MENTIONS(
      message,
      "threads 0 to 4 are at __shfl_sync with mask 0xffffffff; thread 5 is at __syncthreads");
  CHECK_MENTIONS(error_of(misuse_a_warp, 1, 32, 1),
                 "thread 5 is at __syncwarp with mask 0x000000ff");
  CHECK_MENTIONS(error_of(misuse_a_warp, 1, 32, 2), "thread 5 is at __ballot_sync");
  CHECK_MENTIONS(error_of(misuse_a_warp, 1, 32, 3),
                 "thread 5: it calls __syncwarp with a mask that leaves it out");
  CHECK_MENTIONS(error_of(misuse_a_warp, 1, 32, 4), "power of two");
}

__global__ void wait_for_after_the_barrier() {
  __shared__ int flag;
  if (threadIdx.x == 0) {
    while (atomicAdd(&flag, 0) != 1) {
    }
  }
  __syncthreads();
  flag = 1;
}

BOOST_AUTO_TEST_CASE(a_spin_that_cannot_end) {
  CHECK_MENTIONS(error_of(wait_for_after_the_barrier, 1, 2),
                 "thread 0 is spinning; thread 1 is at __syncthreads");
}

__global__ void fail_in_one(int mistake, dstl::view<int> v) {
  __syncthreads();
  if (blockIdx.y != 1 || threadIdx.x != 3) return;
  if (mistake == 0) v.at(7) = 1;
  if (mistake == 1) throw std::runtime_error("on purpose");
  if (mistake == 2) v[0] = dstl::vector<int>(1)[0];
}

BOOST_AUTO_TEST_CASE(a_fault_names_its_thread) {
  dstl::vector<int> v(3);
  const auto error_from = [&](int mistake) {
    return error_of(fail_in_one, dim3(1, 2), 64, mistake, v.view());
  };
  CHECK_MENTIONS(error_from(0),
                 "block (0, 1, 0), thread 3: dstl: index 7 is out of range for extent 3");
  CHECK_MENTIONS(error_from(1), "on purpose");
  CHECK_MENTIONS(error_from(2), "only the host can");

  const dstl::stream stream;
  dstl::launch(dstl::on(stream), fail_in_one, dim3(1, 2), 64, 0, v);
  dstl::fill(dstl::on(stream), v, 1);
  BOOST_CHECK_THROW(stream.synchronize(), dstl::cuda_error);
  BOOST_TEST(holds(v, {0, 0, 0}));
}

__global__ void queue_up(dstl::view<unsigned> count, dstl::view<unsigned> order) {
  if (threadIdx.x % 32 == 0) order[atomicAdd(&count[0], 1)] = blockIdx.x * blockDim.x + threadIdx.x;
}

std::vector<unsigned> order_under(const std::string& seed, int blocks, int threads) {
  const seeded scope(seed);
  dstl::vector<unsigned> count(1);
  dstl::vector<unsigned> order(blocks * threads / 32);
  dstl::launch(queue_up, blocks, threads, count, order);
  return dstl::to_host(order);
}

BOOST_AUTO_TEST_CASE(a_seed_picks_the_order_of_blocks_and_warps) {
  for (const auto& [blocks, threads] : {std::pair(8, 32), std::pair(1, 256), std::pair(2, 32)}) {
    BOOST_TEST(std::ranges::is_sorted(order_under("", blocks, threads)));
    std::set<std::vector<unsigned>> orders;
    for (const char* seed : {"0", "1", "2", "3", "4", "5"}) {
      BOOST_TEST(order_under(seed, blocks, threads) == order_under(seed, blocks, threads));
      orders.insert(order_under(seed, blocks, threads));
    }
    BOOST_TEST(orders.size() > 1U);
  }
  BOOST_CHECK_EXCEPTION(order_under("7x", 1, 32), std::invalid_argument, mentions("'7x'"));
}

template <class T>
__global__ void read_unwritten(dstl::view<T, 2> seen) {
  __shared__ T fixed[4];
  seen(blockIdx.x, 0) = fixed[1];
  seen(blockIdx.x, 1) = dstl::dynamic_shared<T>()[1];
  fixed[1] = dstl::dynamic_shared<T>()[1] = 0;
}

BOOST_AUTO_TEST_CASE(new_memory_holds_junk) {
  dstl::matrix<int> seen(3, 3, dstl::no_init);
  dstl::launch(read_unwritten<int>, 3, 1, dstl::shared_bytes{8}, seen);
  BOOST_TEST(std::ranges::max(dstl::to_host(seen)) < -1'000'000);
}

BOOST_AUTO_TEST_CASE(work_waits_until_something_needs_it) {
  dstl::vector<int> v(100);
  const dstl::stream writer;
  const dstl::stream reader;
  dstl::fill(dstl::on(writer), v, 1);
  BOOST_TEST(dstl::reduce(dstl::on(reader), v) == 0);
  BOOST_TEST(dstl::reduce(v) == 100);  // The default stream follows blocking ones.

  const dstl::stream apart(cudaStreamNonBlocking);
  dstl::fill(dstl::on(apart), v, 2);
  BOOST_TEST(dstl::reduce(v) == 100);
  dstl::event filled;
  filled.record(apart);
  filled.hold_back(reader);
  BOOST_TEST(dstl::reduce(dstl::on(reader), v) == 200);

  dstl::fill(dstl::on(apart), v, 3);
  BOOST_TEST(!apart.query());
  BOOST_TEST(apart.query());
}

BOOST_AUTO_TEST_CASE(a_wait_for_everything_runs_the_newest_stream_first) {
  dstl::vector<int> v(1);
  const dstl::stream first;
  const dstl::stream second;
  dstl::fill(dstl::on(first), v, 1);
  dstl::fill(dstl::on(second), v, 2);
  dstl::synchronize();
  BOOST_TEST(v[0] == 1);
}

BOOST_AUTO_TEST_CASE(a_copy_to_pinned_memory_is_late_too) {
  const dstl::vector<int> v(10, 5);
  std::vector<int, dstl::pinned_allocator<int>> pinned(10);
  const dstl::stream stream;
  dstl::copy(dstl::on(stream), v, pinned);
  BOOST_TEST(pinned[9] == 0);
  stream.synchronize();
  BOOST_TEST(pinned[9] == 5);
}

BOOST_AUTO_TEST_CASE(a_long_queue_drains_in_order) {
  dstl::vector<int> v(1);
  const dstl::stream stream;
  for (int i = 1; i <= 1500; ++i)
    dstl::launch(
        dstl::on(stream), +[](int* x, int next) { *x = *x == next - 1 ? next : -1; }, 1, 1,
        v.data(), i);
  BOOST_TEST(v[0] == 1500);
}

}  // namespace test
