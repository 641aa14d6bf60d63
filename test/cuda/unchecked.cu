// Mistakes that CUDA itself would let pass: refused launches, replayed inserts, frees during
// capture.
#include <optional>
#include <thread>

#include <dstl/algorithm/fill.hpp>
#include <dstl/unordered_set.hpp>

#include "support/captured.hpp"
#include "support/common.hpp"

namespace test {

__global__ void set_first(dstl::view<int> v) { v[0] = 1; }

BOOST_AUTO_TEST_CASE(a_refused_launch_throws_at_the_next_wait,
                     *boost::unit_test::precondition(is_unsanitized)) {
  dstl::vector<int> v(1);
  set_first<<<1, 2048>>>(v);
  BOOST_CHECK_THROW(dstl::synchronize(), dstl::cuda_error);
  set_first<<<1, 1, 1 << 20>>>(v);
  BOOST_CHECK_EXCEPTION(dstl::to_host(v), dstl::cuda_error, mentions("earlier launch"));
  set_first<<<1, 1>>>(v);
  BOOST_TEST(holds(v, {1}));
}

BOOST_AUTO_TEST_CASE(a_replayed_insert_past_the_capacity_throws) {
  const dstl::stream s;
  dstl::unordered_set<int> set(1000);
  dstl::vector<int> keys(1000);
  const captured graph(s, [&] { set.insert_range(dstl::on(s), keys); });
  const auto replay_from = [&](int first) {
    dstl::iota(keys, first);
    graph.replay();
  };
  replay_from(0);
  BOOST_TEST(set.size() == 1000U);
  BOOST_CHECK_THROW(replay_from(1000); replay_from(2000), std::length_error);
  const std::size_t size = set.size();
  dstl::iota(keys, 5000);
  set.insert_range(keys);
  BOOST_TEST(set.size() == size + 1000);
}

std::size_t free_bytes() {
  dstl::trim_pool();
  std::size_t free = 0;
  std::size_t total = 0;
  dstl::check(cudaMemGetInfo(&free, &total));
  return free;
}

BOOST_AUTO_TEST_CASE(memory_is_freed_during_a_capture) {
  constexpr std::size_t large = std::size_t{1} << 30U;
  const dstl::stream other(cudaStreamNonBlocking);
  dstl::vector<int> v(1);
  const std::size_t before = free_bytes();
  for (int variant = 0; variant < 4; ++variant) {
    const bool is_on_this_thread = variant % 2 == 0;
    const dstl::stream s(variant < 2 ? cudaStreamNonBlocking : cudaStreamDefault);
    using pool = dstl::pool_allocator<char>;
    std::optional<dstl::vector<char>> plain(std::in_place, large);
    std::optional<dstl::vector<char, pool>> pooled(std::in_place, large, pool(other));
    std::optional<dstl::vector<char, pool>> on_default_stream(std::in_place, large);
    std::optional<dstl::vector<char, pool>> on_captured_stream(std::in_place, large, pool(s));
    std::optional<dstl::unordered_set<int>> lent(std::in_place, 10);
    static_cast<void>(lent->view());
    const auto free_all = [&] {
      plain.reset();
      pooled.reset();
      on_default_stream.reset();
      on_captured_stream.reset();
      lent.reset();
    };
    const captured graph(s, [&] {
      dstl::fill(dstl::on(s), v, 7);
      is_on_this_thread ? free_all() : std::thread(free_all).join();
    });
    graph.replay();
    graph.replay();
    BOOST_TEST(holds(v, {7}));
    BOOST_TEST(free_bytes() + large / 2 > before);
  }
}

}  // namespace test
