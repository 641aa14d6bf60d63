// Built with -G, where values live on the stack and their padding holds what was there before.
#include <dstl/launch.hpp>
#include <dstl/unordered_map.hpp>

#include "support/common.hpp"

namespace test {

__global__ void soil_the_stack() {
  volatile int words[256];
  for (volatile int& word : words) word = -1;
}

// An entry of this map ends in four bytes of padding.
BOOST_AUTO_TEST_CASE(padding_takes_no_part_in_a_total) {
  const dstl::vector<std::int64_t> keys{7, 1, 2, 7, 3, 4, 7, 5};
  dstl::unordered_map<std::int64_t, int> counts;
  for (int round = 1; round <= 3; ++round) {
    dstl::launch(soil_the_stack, 4096, 256);
    counts.accumulate(keys, dstl::constant_iterator(1));
    BOOST_TEST(counts.size() == 6U);
    BOOST_TEST(counts.at(7) == 3 * round);
    BOOST_TEST(counts.at(5) == round);
  }
}

}  // namespace test
