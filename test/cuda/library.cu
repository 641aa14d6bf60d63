// Built into two shared libraries, under the two names that SUM_OF_TWOS takes.
#include <dstl/algorithm/reduce.hpp>
#include <dstl/vector.hpp>

__attribute__((visibility("default"))) int SUM_OF_TWOS(int n) {
  return dstl::reduce(dstl::vector<int>(n, 2));
}
