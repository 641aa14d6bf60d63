// What queued work reads lives until that work ends.
#include <optional>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/runtime.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"

namespace test {

struct busy {
  dstl::stream stream{dstl::detail::non_blocking_stream};
  dstl::vector<int> v = dstl::vector<int>(8);

  busy() {
    dstl::fill(dstl::select(v, std::vector{0}), 0);  // Loading a kernel waits for the device.
    dstl::for_each_index(dstl::on(stream), 1, delay{20'000'000});
  }
};

BOOST_FIXTURE_TEST_CASE(a_temporary_selection_keeps_its_positions, busy) {
  dstl::fill(dstl::on(stream), dstl::select(v, std::vector{0, 1}), 7);
  const auto other = dstl::select(v, std::vector{6, 7});
  stream.synchronize();
  BOOST_TEST(holds(v, {7, 7, 0, 0, 0, 0, 0, 0}));
}

BOOST_FIXTURE_TEST_CASE(so_does_one_that_is_passed_as_iterators, busy) {
  {
    const auto chosen = dstl::select(v, std::vector{2, 3});
    dstl::fill(dstl::on(stream), chosen.begin(), chosen.end(), 7);
  }
  const auto other = dstl::select(v, std::vector{6, 7});
  stream.synchronize();
  BOOST_TEST(holds(v, {0, 0, 7, 7, 0, 0, 0, 0}));
}

using pooled = dstl::vector<int, dstl::pool_allocator<int>>;

BOOST_FIXTURE_TEST_CASE(a_temporary_container_keeps_its_elements, busy) {
  dstl::copy(dstl::on(stream), pooled(4, 1), v);
  const pooled other(4, 9);
  dstl::copy(dstl::on(stream), dstl::vector<int>(2, 5), v);
  stream.synchronize();
  BOOST_TEST(holds(v, {5, 5, 1, 1, 0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_selection_outlives_its_stream) {
  dstl::vector<int> v{1, 2, 3};
  const dstl::vector<int> positions{2, 0};
  std::optional<dstl::stream> stream(std::in_place);
  const auto chosen = dstl::select(dstl::on(*stream), v, positions);
  stream->synchronize();
  stream.reset();
  BOOST_TEST(holds(chosen, {3, 1}));
}

#ifdef __CUDACC__
BOOST_AUTO_TEST_CASE(a_call_that_capture_refuses_harms_nothing) {
  const dstl::vector<int> v(1'000'000, 1);
  const dstl::stream stream;
  cudaGraph_t graph = nullptr;
  dstl::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  BOOST_CHECK_EXCEPTION(dstl::reduce(dstl::on(stream), v), dstl::cuda_error,
                        mentions("reduce_into"));
  dstl::check(cudaStreamEndCapture(stream, &graph));
  dstl::check(cudaGraphDestroy(graph));
  BOOST_TEST(dstl::reduce(v) == 1'000'000);
}
#endif

}  // namespace test
