// Uses the real Thrust and dstl::thrust in one file.
#include <boost/test/unit_test.hpp>
#include <thrust/functional.h>
#include <thrust/host_vector.h>

#include <dstl/runtime/stream.hpp>
#include <dstl/thrust.hpp>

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
