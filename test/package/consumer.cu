#include <dstl/algorithm/transform.hpp>
#include <dstl/vector.hpp>
#include <dstl/version.hpp>

static_assert(DSTL_VERSION >= 100);

int main() {
  dstl::vector<int> v{1, 2, 3};
  dstl::transform(v, v, [] DSTL_FN(int x) { return x * x; });
  return v.back() == 9 ? 0 : 1;
}
