// nvcc reads the source of a `memcpy` a byte at a time. No element here is narrow, so the test
// fails if these kernels load a byte from global memory.
#include <cstdint>

#include <dstl/algorithm.hpp>
#include <dstl/team.hpp>
#include <dstl/unordered_map.hpp>

namespace test {

template <class Team, class T>
__global__ void order(T* first, T* middle, T* last) {
  dstl::nth_element(Team{}, first, middle, last);
  dstl::sort(Team{}, first, middle);
  dstl::stable_sort(Team{}, middle, last);
}
template __global__ void order<dstl::serial_t>(float*, float*, float*);
template __global__ void order<dstl::warp_t>(double*, double*, double*);
template __global__ void order<dstl::block_t>(float*, float*, float*);

__global__ void hash_keys(const std::int64_t* keys, std::size_t* hashes) {
  hashes[threadIdx.x] = dstl::hash<std::int64_t>{}(keys[threadIdx.x]);
}

__global__ void share_first(const double* values, double* firsts) {
  firsts[threadIdx.x] = dstl::team::broadcast(dstl::warp, values[threadIdx.x], 0);
}

}  // namespace test
