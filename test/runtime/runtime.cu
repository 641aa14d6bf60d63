#include <thread>

#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/runtime.hpp>

#include "support/common.hpp"

namespace test {

#ifdef DSTL_CUDA_COMPILER
boost::test_tools::assertion_result has_two_gpus(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(dstl::device::count() > 1);
  result.message() << "it needs two GPUs";
  return result;
}

bool has_context(int id) {
  int card = 0;
  unsigned flags = 0;
  int is_active = 0;
  using dstl::detail::driver_function;
  BOOST_REQUIRE((driver_function<int*, int>("cuDeviceGet")(&card, id) == 0));
  const auto get_state = driver_function<int, unsigned*, int*>("cuDevicePrimaryCtxGetState");
  BOOST_REQUIRE(get_state(card, &flags, &is_active) == 0);
  return is_active != 0;
}

// These two come first, while GPU 0 has no context.
BOOST_AUTO_TEST_CASE(selecting_one_gpu_leaves_the_other_alone,
                     *boost::unit_test::precondition(has_two_gpus)) {
  {
    const dstl::device second(1);
    BOOST_TEST(dstl::device::current() == 1);
    BOOST_TEST(dstl::reduce(dstl::vector<int>(100'000, 2)) == 200'000);
  }
  BOOST_TEST(dstl::device::current() == 0);
  BOOST_TEST(has_context(1));
  BOOST_TEST(!has_context(0));
}

BOOST_AUTO_TEST_CASE(a_borrowed_context_is_the_runtimes_own) {
  BOOST_TEST(dstl::device::current() == 0);
  BOOST_TEST(dstl::detail::current_context() == nullptr);
  BOOST_TEST(!has_context(0));
  dstl::vector<int> v;
  const void* borrowed = nullptr;
  {
    dstl::detail::borrowed_context context;
    context.borrow(0);
    borrowed = dstl::detail::current_context();
    BOOST_TEST(has_context(0));
    v.assign(100'000, 2);
    BOOST_TEST(dstl::reduce(v) == 200'000);
  }
  BOOST_TEST(dstl::detail::current_context() == nullptr);
  BOOST_TEST(dstl::reduce(v) == 200'000);
  BOOST_TEST(dstl::detail::current_context() == borrowed);
}
#endif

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
      // racecheck loses track of launches from several threads at once.
      if (environment("DSTL_TEST_SANITIZER") == "racecheck") threads.back().join();
    }
  }
  BOOST_TEST(holds(wrong, std::vector<int>(8)));
}

BOOST_AUTO_TEST_CASE(a_thread_with_no_current_device_fills_a_container) {
  dstl::vector<float> floats(1000);
  dstl::vector<short> shorts(1001);
  std::thread([&] {
    floats.assign(1000, 1.5F);
    shorts.assign(1001, 3);
  }).join();
  BOOST_TEST(holds(floats, std::vector(1000, 1.5F)));
  BOOST_TEST(holds(shorts, std::vector<short>(1001, 3)));
}

#ifdef DSTL_CUDA_COMPILER
bool is_allocated(const void* memory) { return dstl::detail::is_device_memory(memory); }

BOOST_AUTO_TEST_CASE(a_thread_with_no_current_device_frees_a_container) {
  dstl::vector<int> v(1 << 22);
  const int* memory = v.data();
  BOOST_TEST(is_allocated(memory));
  std::thread([&] { v = dstl::vector<int>(); }).join();
  BOOST_TEST(!is_allocated(memory));
}

BOOST_AUTO_TEST_CASE(a_container_is_freed_while_another_device_is_current,
                     *boost::unit_test::precondition(has_two_gpus)) {
  dstl::vector<int> v(1 << 22);
  const int* memory = v.data();
  const dstl::device other(1);
  v = dstl::vector<int>();
  BOOST_TEST(!is_allocated(memory));
  BOOST_TEST(dstl::reduce(dstl::vector<int>(100'000, 2)) == 200'000);
}

BOOST_AUTO_TEST_CASE(check_names_the_operation_and_the_line) {
  const std::string place = "runtime.cu:" + std::to_string(__LINE__ + 1);
  const auto fail = [] { dstl::check(cudaErrorInvalidValue, "resizing"); };
  BOOST_CHECK_EXCEPTION(fail(), dstl::cuda_error, mentions(place));
  BOOST_CHECK_EXCEPTION(fail(), dstl::cuda_error, mentions("resizing"));
}
#endif

}  // namespace test
