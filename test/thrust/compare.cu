// Compares the two libraries' results, uses both in one file, and tests what only dstl does.
#ifndef DSTL_BACKEND_SIMULATOR  // Thrust includes the CUDA headers that the simulator replaces.
#include <thrust/functional.h>
#include <thrust/host_vector.h>
#endif

#include <stdexcept>
#include <string>

#include <boost/test/unit_test.hpp>

#include <dstl/runtime/stream.hpp>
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

BOOST_AUTO_TEST_CASE(host_vectors_hold_any_type_and_device_vectors_are_dstl_vectors) {
  dstl::thrust::host_vector<std::string> words{"pear", "fig", "apple"};
  dstl::thrust::sort(words.begin(), words.end());
  BOOST_TEST(words[0] == "apple");

  dstl::thrust::device_vector<int> v{1, 2};
  dstl::vector<int>& same = v;
  dstl::thrust::swap(v[0], v[1]);
  BOOST_TEST(same[0] == 2);
}

#ifndef DSTL_BACKEND_SIMULATOR
BOOST_AUTO_TEST_CASE(both_libraries_stand_in_one_file) {
  const thrust::host_vector<int> theirs{1, 2, 3};
  dstl::thrust::device_vector<int> ours(theirs.data(), theirs.data() + theirs.size());
  int* const raw = dstl::thrust::raw_pointer_cast(ours.data());

  const dstl::stream stream;
  dstl::thrust::transform(dstl::thrust::cuda::par_nosync.on(stream), raw, raw + 3, raw,
                          thrust::negate<int>());
  int* const end = dstl::thrust::transform(dstl::thrust::cuda::par.on(stream), raw, raw + 2, raw,
                                           thrust::negate<int>());
  BOOST_TEST(stream.query());
  BOOST_TEST(end - raw == 2);
  BOOST_TEST((ours == dstl::thrust::host_vector<int>{1, 2, -3}));
}
#endif
