// Host code on its way to a kernel. CMakeLists.txt picks one case at a time, and checks the
// message.
#include <compare>
#include <tuple>
#include <vector>

#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/min_max.hpp>
#if defined(HOST_PROJECTION) || defined(PLAIN_PROJECTION)
#include <dstl/ranges.hpp>
#endif
#ifdef HOST_HASH
#include <dstl/unordered_set.hpp>
#endif
#include <dstl/vector.hpp>

#ifdef AS_AFTER_EIGEN
#pragma nv_diag_suppress 20011, 20014
#endif

struct version {
  int number;
  auto operator<=>(const version&) const = default;
};
struct unmarked {
  int number;
  bool operator<(const unmarked& other) const { return other.number > number; }
};
struct incomparable {
  int number;
};
struct is_zero {
  bool operator()(int x) const { return x == 0; }
};

#ifdef STREAM_IN_KERNEL
__global__ void kernel(dstl::on_stream where, dstl::slice<int> all) { dstl::count(where, all, 0); }
#endif

#ifdef HARMLESS
template <class F>
__global__ void count_in_kernel(int* all, F matches) {
  all[0] = static_cast<int>(dstl::count_if(all, all + 3, matches));
}
__global__ void define_lambda_in_kernel(dstl::slice<int> all, int* count) {
  *count = static_cast<int>(dstl::count_if(all, [](int x) { return x == 0; }));
}
#endif

void misuse([[maybe_unused]] dstl::vector<int>& v) {
#if defined(DEFAULTED_COMPARISON)
  dstl::min_element(dstl::vector<version>(3));
#elif defined(NO_LESS)
  dstl::min_element(dstl::vector<incomparable>(3));
#elif defined(NO_EQUAL)
  dstl::count(dstl::vector<incomparable>(3), incomparable{});
#elif defined(PLAIN_LAMBDA)
  dstl::count_if(v, [](int x) { return x == 0; });
#elif defined(PLAIN_LAMBDA_ON_ITERATORS)
  dstl::min_element(v.begin(), v.end(), [](int a, int b) { return a > b; });
#elif defined(PLAIN_PROJECTION)
  dstl::ranges::min_element(v, {}, [](int x) { return -x; });
#elif defined(HOST_OPERATOR)
  dstl::min_element(dstl::vector<unmarked>(3));
#elif defined(STANDARD_TUPLE)
  dstl::min_element(dstl::vector<std::tuple<int, int>>(3));
#elif defined(HOST_FUNCTION)
  dstl::count_if(v, is_zero{});
#elif defined(HOST_PROJECTION)
  dstl::ranges::min_element(v, {}, is_zero{});
#elif defined(HOST_HASH)
  dstl::unordered_set<int, is_zero>().insert_range(v);
#elif defined(CAPTURED_VECTOR)
  dstl::vector<int> out(3);
  const auto to = out.view();
  dstl::for_each_index(3, [=] DSTL_FN(std::ptrdiff_t i) { to[i] = v[i]; });
#elif defined(STANDARD_MAX)
  dstl::for_each(v, [] DSTL_FN(int& x) { x = std::max(x, 0); });
#elif defined(DEVICE_LAMBDA_ON_VECTOR)
  dstl::count_if(std::vector<int>(3), [] __device__(int x) { return x == 0; });
#elif defined(DEVICE_LAMBDA_ON_CPU)
  dstl::count_if(dstl::host, v, [] __device__(int x) { return x == 0; });
#elif defined(DEVICE_LAMBDA_ON_ARRAY)
  int array[3] = {};
  dstl::min_element(array, [] __device__(int a, int b) { return a > b; });
#elif defined(LONG_DOUBLE)
  dstl::min_element(dstl::vector<long double>(3));
#elif defined(HARMLESS)
  unmarked array[3] = {};
  dstl::min_element(dstl::host, array, array + 3);
  dstl::min_element(std::vector<version>(3));
  dstl::count_if(dstl::host, v, is_zero{});
  count_in_kernel<<<1, 1>>>(v.data(), [] __device__(int x) { return x == 0; });
  dstl::for_each_index(dstl::host, 3, [&v](std::ptrdiff_t i) { v[i] = 1; });
#endif
}
