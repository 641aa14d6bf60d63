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

/// A row from each of three tables.
template <class T>
struct rows {
  T* a;
  T* b;
  T* c;
  int n;
};

using weights = record<float, 24>;

/// Keeps 24 values of the kernel's own across a call on one row of each table.
template <class T, class Call>
__device__ void weigh_after(weights* all, rows<T> first, std::ptrdiff_t row, Call call) {
  const std::ptrdiff_t offset = row * first.n;
  auto own = all[threadIdx.x];
  call(rows<T>{first.a + offset, first.b + offset, first.c + offset, first.n});
  for (float& weight : own.fields) weight *= static_cast<float>(first.b[offset]);
  all[threadIdx.x] = own;
}

__global__ void split_rows(weights* all, rows<float> first) {
  weigh_after(all, first, blockIdx.x, [](auto r) {
    dstl::partition_copy(dstl::block, r.a, r.a + r.n, r.b, r.c, is_odd{});
  });
}

__global__ void find_medians(weights* all, rows<float> first) {
  weigh_after(all, first, blockIdx.x,
              [](auto r) { dstl::nth_element(dstl::block, r.b, r.b + r.n / 2, r.b + r.n); });
}

__global__ void sort_halves(weights* all, rows<float> first) {
  weigh_after(all, first, blockIdx.x,
              [](auto r) { dstl::partial_sort(dstl::block, r.b, r.b + r.n / 2, r.b + r.n); });
}

__global__ void unite_rows(weights* all, rows<float> first) {
  weigh_after(all, first, blockIdx.x,
              [](auto r) { dstl::set_union(dstl::block, r.a, r.a + r.n, r.c, r.c + r.n, r.b); });
}

__global__ void add_rows(weights* all, rows<float> first) {
  weigh_after(all, first, threadIdx.x / 32, [](auto r) {
    dstl::transform(dstl::warp, r.a, r.a + r.n, r.c, r.b, dstl::plus<>{});
  });
}

__global__ void scan_rows(weights* all, rows<double> first) {
  weigh_after(all, first, threadIdx.x / 32,
              [](auto r) { dstl::inclusive_scan(dstl::warp, r.a, r.a + r.n, r.b); });
}

__global__ void sort_rows(weights* all, rows<float> first) {
  weigh_after(all, first, threadIdx.x, [](auto r) { dstl::sort(dstl::serial, r.b, r.b + r.n); });
}

__global__ void sort_wide_rows(weights* all, rows<double> first) {
  weigh_after(all, first, threadIdx.x, [](auto r) { dstl::sort(dstl::serial, r.b, r.b + r.n); });
}

__global__ void keep_least(weights* all, rows<float> first) {
  weigh_after(all, first, threadIdx.x, [](auto r) {
    dstl::partial_sort_copy(dstl::serial, r.a, r.a + r.n, r.b, r.b + r.n / 2);
  });
}

}  // namespace test
