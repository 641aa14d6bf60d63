// Compares the two libraries' results, and tests what only dstl does.
#include <stdexcept>

#include <boost/test/unit_test.hpp>
#include <thrust/functional.h>
#include <thrust/host_vector.h>

#include <dstl/thrust.hpp>

#include "transcript.hpp"

namespace {

struct counts_its_calls {
  int calls = 0;
  __host__ __device__ void operator()(int /*element*/) { ++calls; }
};

}  // namespace

BOOST_AUTO_TEST_CASE(programs_print_the_same_with_both_libraries) {
  BOOST_TEST(test::with_dstl() == test::with_thrust(), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_function_that_changes_itself_is_refused) {
  const dstl::thrust::device_vector<int> v(3);
  BOOST_CHECK_THROW(dstl::thrust::for_each(v.begin(), v.end(), counts_its_calls()),
                    std::logic_error);
}

BOOST_AUTO_TEST_CASE(normal_numbers_invert_the_distribution_function) {
  dstl::thrust::minstd_rand engine;
  dstl::thrust::minstd_rand twin;
  for (int i = 0; i < 1000; ++i) {
    const double x = dstl::thrust::normal_distribution<>()(engine);
    BOOST_CHECK_SMALL(
        std::erfc(-x / std::sqrt(2.0)) / 2 - dstl::thrust::uniform_real_distribution<>()(twin),
        1e-8);
  }
}
