// What queued work reads lives until that work ends.
#include <optional>

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/launch.hpp>
#include <dstl/runtime.hpp>
#include <dstl/select.hpp>

#include "support/common.hpp"
#include "support/reusing_allocator.hpp"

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

/// It reuses its memory in the order of the default stream.
template <class T>
struct ordered_allocator : reusing_allocator<T> {
  [[nodiscard]] dstl::stream_handle stream() const { return dstl::detail::default_stream(); }
};

using containers =
    boost::mpl::list<dstl::vector<int>, pooled, dstl::vector<int, reusing_allocator<int>>,
                     dstl::vector<int, ordered_allocator<int>>>;

BOOST_FIXTURE_TEST_CASE_TEMPLATE(a_temporary_container_keeps_its_elements, V, containers, busy) {
  dstl::copy(dstl::on(stream), V(4, 1), v);
  const V other(4, 9);
  dstl::copy(dstl::on(stream), V(4, 5).first(2), v);
  const V another(4, 8);
  stream.synchronize();
  BOOST_TEST(holds(v, {5, 5, 1, 1, 0, 0, 0, 0}));
}

BOOST_FIXTURE_TEST_CASE_TEMPLATE(so_does_one_with_a_name, V, containers, busy) {
  {
    const V named(4, 1);
    dstl::copy(dstl::on(stream), named.begin(), named.end(), v.begin());
  }
  const V other(4, 9);
  stream.synchronize();
  BOOST_TEST(holds(v, {1, 1, 1, 1, 0, 0, 0, 0}));
}

BOOST_FIXTURE_TEST_CASE_TEMPLATE(growing_keeps_queued_writes, V, containers, busy) {
  V grown(2, 0);
  dstl::fill(dstl::on(stream), grown, 1);
  grown.reserve(3);
  dstl::fill(dstl::on(stream), grown.last(1), 2);
  grown.insert(grown.end(), 2, 3);
  dstl::matrix<int, typename V::allocator_type> m(1, 1);
  dstl::fill(dstl::on(stream), m, 4);
  m.resize(1, 2);
  BOOST_TEST(holds(grown, {1, 2, 3, 3}));
  BOOST_TEST(holds(m, {4, 0}));
}

#ifdef DSTL_HAS_KERNELS
__global__ void copy_first(dstl::view<const int> from, dstl::view<int> to) { to[0] = from[0]; }

BOOST_FIXTURE_TEST_CASE_TEMPLATE(a_launch_keeps_its_containers, V, containers, busy) {
  dstl::launch(dstl::on(stream), copy_first, 1, 1, V(4, 1).view(), v);
  const V other(4, 9);
  stream.synchronize();
  BOOST_TEST(v[0] == 1);
}
#endif

BOOST_AUTO_TEST_CASE(a_pool_allocator_outlives_its_stream) {
  std::optional<dstl::stream> stream(std::in_place, dstl::detail::non_blocking_stream);
  pooled v(2, 1, dstl::pool_allocator<int>(stream->get()));
  dstl::fill(dstl::on(*stream), v, 2);
  stream.reset();
  v.push_back(3);
  BOOST_TEST(holds(pooled(v), {2, 2, 3}));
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

#ifdef DSTL_CUDA_COMPILER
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
