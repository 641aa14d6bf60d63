#include <thread>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

BOOST_AUTO_TEST_CASE(streams_and_events_order_work) {
  const dstl::stream first;
  const dstl::stream second;
  dstl::event start;
  dstl::event filled;
  dstl::vector<int> v(1'000'000);
  start.record(first);
  dstl::fill(dstl::on(first), v, 2);
  filled.record(first);
  filled.hold_back(second);
  BOOST_TEST(dstl::reduce(dstl::on(second), v) == 2'000'000);
  BOOST_TEST(filled.query());
  BOOST_TEST((filled - start) > 0);
}

BOOST_AUTO_TEST_CASE(a_device_is_selected_for_a_scope) {
  const dstl::device device(0);
  BOOST_TEST(dstl::device::current() == device.id());
  BOOST_TEST(!device.name().empty());
  BOOST_CHECK_THROW(dstl::device{dstl::device::count()}, std::out_of_range);
}

BOOST_AUTO_TEST_CASE(eight_threads_call_at_once) {
  std::vector<int> wrong(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int id = 0; id < 8; ++id) {
      threads.emplace_back([id, &wrong] {
        const dstl::stream stream;
        dstl::vector<int> v(50'000);
        for (int round = 0; round < 20; ++round) {
          dstl::fill(v, id + round);
          const int total = id % 2 == 0 ? dstl::reduce(v) : dstl::reduce(dstl::on(stream), v);
          wrong[id] += total != 50'000 * (id + round) ? 1 : 0;
        }
      });
    }
  }
  BOOST_TEST(holds(wrong, std::vector<int>(8)));
}

#ifdef __CUDACC__
BOOST_AUTO_TEST_CASE(check_names_the_operation_and_the_line) {
  const std::string place = "runtime.cu:" + std::to_string(__LINE__ + 1);
  const auto fail = [] { dstl::check(cudaErrorInvalidValue, "resizing"); };
  BOOST_CHECK_EXCEPTION(fail(), dstl::cuda_error, mentions(place));
  BOOST_CHECK_EXCEPTION(fail(), dstl::cuda_error, mentions("resizing"));
}
#endif

}  // namespace test
