// A block of 1,024 threads leaves each 64 registers. Kernels that call one algorithm must fit with
// no launch bounds, so the test fails if ptxas reports more.
#include <cstdint>
#include <cstring>

#include <dstl/algorithm.hpp>
#include <dstl/matrix.hpp>
#include <dstl/numeric.hpp>

namespace test {

template <class T, int N>
struct record {
  T fields[N];
};

/// A user's function that has state, takes references and does some work.
struct hashing {
  int* status;
  std::uintptr_t begin;
  std::uintptr_t end;

  template <class T>
  DSTL_FN int key_of(const T& element) const {
    std::uint64_t bits = 0;
    memcpy(&bits, &element, sizeof(T) < sizeof bits ? sizeof(T) : sizeof bits);
    const auto key =
        static_cast<int>(static_cast<unsigned>((bits * 0x9E3779B97F4A7C15U) >> 40U) % 100);
    const auto address = reinterpret_cast<std::uintptr_t>(&element);
    if (status != nullptr && key == 13) *status = 1;
    if (address < begin || address >= end) *status = 2;
    return key;
  }
};

struct by_key : hashing {
  template <class T>
  DSTL_FN bool operator()(const T& a, const T& b) const {
    return key_of(a) < key_of(b);
  }
};

struct last_marked : hashing {
  template <class T>
  DSTL_FN T operator()(const T& a, const T& b) const {
    return key_of(a) != 0 && key_of(b) % 13 == 0 ? b : a;
  }
};

template <class Team, class T>
__global__ void scan(T* first, T* last, last_marked op, T initial) {
  dstl::inclusive_scan(Team{}, first, last, first, op, initial);
}
template __global__ void scan<dstl::block_t>(char*, char*, last_marked, char);
template __global__ void scan<dstl::warp_t>(int*, int*, last_marked, int);

template <class Team, class T>
__global__ void sort_least(T* first, T* middle, T* last, by_key less) {
  dstl::partial_sort(Team{}, first, middle, last, less);
}
template __global__ void sort_least<dstl::block_t>(int*, int*, int*, by_key);
template __global__ void sort_least<dstl::warp_t>(double*, double*, double*, by_key);
template __global__ void sort_least<dstl::block_t>(record<float, 10>*, record<float, 10>*,
                                                   record<float, 10>*, by_key);

__global__ void find_extremes(record<float, 16>* first, record<float, 16>* last, by_key less,
                              std::ptrdiff_t* apart) {
  const auto [least, greatest] = dstl::minmax_element(dstl::block, first, last, less);
  *apart = greatest - least;
}

__global__ void compare_sets(record<int, 3>* a, record<int, 3>* b, std::ptrdiff_t n, by_key less,
                             bool* holds) {
  *holds = dstl::includes(dstl::block, a, a + n, b, b + n, less);
}

__global__ void sort_pairs(char* first, char* last, char* values, by_key less) {
  dstl::stable_sort_by_key(dstl::warp, first, last, values, less);
}

__global__ void sort_column(dstl::view<double, 2> table, by_key less) {
  dstl::stable_sort(dstl::warp, table.get_column(0), less);
}

template <class T>
__global__ void sort_alone(T* rows, std::ptrdiff_t n, by_key less) {
  T* row = rows + threadIdx.x * n;
  dstl::sort(dstl::serial, row, row + n, less);
}
template __global__ void sort_alone(record<float, 16>*, std::ptrdiff_t, by_key);

struct is_odd {
  DSTL_FN bool operator()(float x) const { return static_cast<int>(x) % 2 != 0; }
};

/// Keeps 16 values of the kernel's own across the call.
template <class Call>
__device__ void weigh_after(record<float, 16>* weights, const float* result, Call call) {
  auto own = weights[threadIdx.x];
  call();
  for (float& weight : own.fields) weight *= *result;
  weights[threadIdx.x] = own;
}

__global__ void split_rows(float* in, float* odd, float* even, int n, record<float, 16>* weights) {
  const std::ptrdiff_t row = std::ptrdiff_t{blockIdx.x} * n;
  weigh_after(weights, odd + row, [&] {
    dstl::partition_copy(dstl::block, in + row, in + row + n, odd + row, even + row, is_odd{});
  });
}

__global__ void sort_rows(float* rows, int n, record<float, 16>* weights) {
  float* row = rows + std::ptrdiff_t{threadIdx.x} * n;
  weigh_after(weights, row, [&] { dstl::sort(dstl::serial, row, row + n); });
}

}  // namespace test
