#include <dstl/launch.hpp>
#include <dstl/simt/atomic.hpp>

#include "support/common.hpp"

namespace test {

__global__ void count_by_swaps(unsigned char* bytes) {
  unsigned char* cell = bytes + threadIdx.x % 7;
  unsigned char expected = 0;
  while (dstl::detail::swap_byte_if(cell, expected, expected + 1) != expected) ++expected;
}

BOOST_AUTO_TEST_CASE(bytes_of_one_word_are_independent) {
  dstl::vector<unsigned char> bytes(8);
  dstl::launch(count_by_swaps, 3, 70, bytes.data());
  BOOST_TEST(holds(bytes, {30, 30, 30, 30, 30, 30, 30, 0}));
}

}  // namespace test
