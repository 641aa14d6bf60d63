// With CALL defined, a kernel calls a host function. dstl::strict refuses either kind.
#include <dstl/utility/compiler.hpp>

struct host_only {
  [[nodiscard]] int plain() const { return 1; }
  [[nodiscard]] constexpr int constant() const { return 2; }
};

#ifdef CALL
template <class T>
DSTL_FN int call(T object) {
  return object.CALL();
}

__global__ void kernel(int* out) { *out = call(host_only{}); }
#endif
