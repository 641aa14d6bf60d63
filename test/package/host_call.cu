// With CALL defined, a kernel calls a host function. This file includes nothing of dstl's, so only
// dstl::strict refuses that.
struct host_only {
  [[nodiscard]] int plain() const { return 1; }
  [[nodiscard]] constexpr int constant() const { return 2; }
};

#ifdef CALL
template <class T>
__host__ __device__ int call(T object) {
  return object.CALL();
}

__global__ void kernel(int* out) { *out = call(host_only{}); }
#endif
