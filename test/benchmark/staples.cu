// Rows G1 to G7: projections, keyed and masked algorithms, random numbers and sparse products.
#include <curand.h>
#include <cusparse.h>

#include <cub/device/device_merge_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/merge.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/random.hpp>
#include <dstl/ranges.hpp>
#include <dstl/sparse.hpp>

#include "cub_peer.hpp"

namespace bench {
namespace staples {

namespace views = dstl::views;
constexpr int n = 1 << 26;

struct body {
  int id;
  float place[3];
};
struct random_body {
  DSTL_FN body operator()(int i) const {
    return {static_cast<int>(dstl::detail::random_bits(1, i)), {}};
  }
};
struct by_id {
  DSTL_FN bool operator()(const body& a, const body& b) const { return b.id > a.id; }
};
struct is_odd {
  DSTL_FN bool operator()(int x) const { return x % 2 != 0; }
  DSTL_FN bool operator()(const body& x) const { return x.id % 2 != 0; }
};

dstl::vector<body> bodies() { return views::iota(0, n) | views::transform(random_body{}); }

dstl::vector<int> numbers(std::uint64_t seed, int largest = INT32_MAX) {
  dstl::vector<int> all(n, dstl::no_init);
  dstl::generate_random(all, dstl::philox(seed), dstl::uniform_int_distribution(0, largest));
  return all;
}

const row g1("G1", [] {
  const auto start = bodies();
  auto v = start;
  const auto reset = [&] { v = start; };
  const peer cub = cub_takes(
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, v.data(), n, by_id{});
      },
      reset);
  report_speedup("stable_sort of 2^26 structs by a member", 3,
                 seconds([&] { dstl::ranges::stable_sort(v, {}, &body::id); }, reset), cub);
  require(dstl::is_sorted(v, by_id{}), "stable_sort by a member");
});

const row g2("G2", [] {
  const auto v = bodies();
  auto out = v;
  const auto compare = [](const char* name, const call& ours, const call& theirs) {
    report_speedup(name, 0.98, seconds(ours), {"a function", seconds(theirs)});
  };
  compare(
      "count_if by a member", [&] { dstl::ranges::count_if(v, is_odd{}, &body::id); },
      [&] { dstl::count_if(v, is_odd{}); });
  compare(
      "min_element by a member", [&] { dstl::ranges::min_element(v, {}, &body::id); },
      [&] { dstl::min_element(v, by_id{}); });
  compare(
      "copy_if by a member", [&] { dstl::ranges::copy_if(v, out.begin(), is_odd{}, &body::id); },
      [&] { dstl::copy_if(v, out.begin(), is_odd{}); });
});

const row g3("G3", [] {
  auto sorted = numbers(1);
  auto values = numbers(2);
  dstl::sort(sorted);
  dstl::vector<int> ours(n);
  auto theirs = ours;
  for (const char* name : {"lower_bound_each, random values", "lower_bound_each, sorted values"}) {
    report_speedup(name, 2, seconds([&] { dstl::lower_bound_each(sorted, values, ours); }),
                   thrust_takes([&] {
                     thrust::lower_bound(thrust::device, sorted.data(), sorted.data() + n,
                                         values.data(), values.data() + n, theirs.data());
                   }));
    require(ours == theirs, name);
    dstl::sort(values);
  }
});

struct if_odd {
  DSTL_FN int operator()(int x) const { return x % 2 != 0 ? x : 0; }
};

const row g4("G4", [] {
  auto keys = numbers(1, n / 16);
  dstl::sort(keys);
  const auto values = numbers(2, 9);
  dstl::vector<int> ours(2 * n);
  auto theirs = ours;
  const auto compare = [&](const char* name, const call& dstl_call, const call& thrust_call) {
    report_speedup(name, 1.05, seconds(dstl_call), thrust_takes(thrust_call));
    require(ours == theirs, name);
  };
  const int* k = keys.data();
  const int* v = values.data();
  int* out = theirs.data();
  compare(
      "inclusive_scan_by_key", [&] { dstl::inclusive_scan_by_key(keys, values, ours); },
      [&] { thrust::inclusive_scan_by_key(thrust::device, k, k + n, v, out); });
  compare(
      "exclusive_scan_by_key", [&] { dstl::exclusive_scan_by_key(keys, values, ours); },
      [&] { thrust::exclusive_scan_by_key(thrust::device, k, k + n, v, out); });
  compare(
      "unique_by_key_copy",
      [&] { dstl::unique_by_key_copy(keys, values, ours.first(n), ours.last(n)); },
      [&] { thrust::unique_by_key_copy(thrust::device, k, k + n, v, out, out + n); });
  compare(
      "merge_by_key",
      [&] {
        dstl::merge_by_key(keys.first(n / 2), keys.first(n / 2), values, values.last(n / 2),
                           ours.first(n), ours.last(n));
      },
      [&] {
        thrust::merge_by_key(thrust::device, k, k + n / 2, k, k + n / 2, v, v + n / 2, out,
                             out + n);
      });
  compare(
      "copy_where", [&] { dstl::copy_where(keys, values, ours); },
      [&] { thrust::copy_if(thrust::device, k, k + n, v, out, dstl::identity{}); });
  int totals[2] = {};
  compare(
      "reduce of a filter", [&] { totals[0] = dstl::reduce(values | views::filter(is_odd{})); },
      [&] {
        totals[1] = thrust::transform_reduce(thrust::device, v, v + n, if_odd{}, 0, dstl::plus<>{});
      });
  require(totals[0] == totals[1], "reduce of a filter");
});

/// cuRAND and cuSPARSE both give 0 for success.
void succeed(int status) { require(status == 0, "a peer's library"); }

const row g5("G5", [] {
  dstl::vector<float> v(1 << 28, dstl::no_init);
  curandGenerator_t generator = nullptr;
  succeed(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  const auto compare = [&](const char* name, const auto& distribution, const call& theirs) {
    report_speedup(name, 1,
                   seconds([&] { dstl::generate_random(v, dstl::philox(), distribution); }),
                   {"cuRAND", seconds([&] { theirs(), dstl::synchronize(); })});
  };
  compare("2^28 uniform f32", dstl::uniform_real_distribution<float>(),
          [&] { succeed(curandGenerateUniform(generator, v.data(), v.size())); });
  compare("2^28 normal f32", dstl::normal_distribution<float>(),
          [&] { succeed(curandGenerateNormal(generator, v.data(), v.size(), 0, 1)); });
  succeed(curandDestroyGenerator(generator));
});

double cusparse_product(dstl::csr_matrix<float>& a, dstl::vector<float>& x,
                        dstl::vector<float>& y) {
  cusparseHandle_t handle = nullptr;
  cusparseConstSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  succeed(cusparseCreate(&handle));
  succeed(cusparseCreateConstCsr(&matrix, std::ssize(y), std::ssize(x), std::ssize(a.values()),
                                 a.row_offsets().data(), a.column_indices().data(),
                                 a.values().data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  succeed(cusparseCreateDnVec(&in, std::ssize(x), x.data(), CUDA_R_32F));
  succeed(cusparseCreateDnVec(&out, std::ssize(y), y.data(), CUDA_R_32F));
  const float one = 1;
  const float zero = 0;
  const auto run = [&](auto function, auto last) {
    succeed(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                     CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  run(cusparseSpMV_bufferSize, &bytes);
  dstl::vector<char> scratch(bytes);
  const double taken = seconds([&] { run(cusparseSpMV, scratch.data()), dstl::synchronize(); });
  cusparseDestroyDnVec(in);
  cusparseDestroyDnVec(out);
  cusparseDestroySpMat(matrix);
  cusparseDestroy(handle);
  return taken;
}

constexpr int width = 1 << 22;

/// With a `length` of 0, row `r` has about `1 / r` of the entries that row 1 has.
struct row_of_entry {
  int length;
  DSTL_FN int operator()(int i) const {
    return length > 0 ? i / length
                      : static_cast<int>(pow(double{width}, static_cast<double>(i) / n)) - 1;
  }
};

const row g6("G6", [] {
  for (const int length : {7, 64, 4000, 0}) {
    const auto rows =
        views::iota(0, n) | views::transform(row_of_entry{length}) | dstl::to<dstl::vector>();
    dstl::csr_matrix<float> a(rows.back() + 1, width, rows, numbers(1, width - 1),
                              views::repeat(1.0F, n));
    dstl::vector<float> x = numbers(2, 1).first(width);
    dstl::vector<float> ours(a.number_rows());
    auto theirs = ours;
    const std::string name =
        "multiply, " + (length > 0 ? std::to_string(length) + " a row" : "a power law");
    report_speedup(name, 1, seconds([&] { dstl::multiply(a, x, ours); }),
                   {"cuSPARSE", cusparse_product(a, x, theirs)});
    require(ours == theirs, name);
  }
});

struct hash_step {
  DSTL_FN unsigned operator()(unsigned total, unsigned x) const { return total * 31 + x; }
};
struct congruential {
  unsigned state = 1;
  DSTL_FN unsigned operator()() { return state = state * 1664525 + 1013904223; }
};

const row g7("G7", [] {
  auto v = random_vector<unsigned>(1 << 22);
  const auto within = [](const char* name, int milliseconds, double ours) {
    report(name, ours, "", "", std::to_string(milliseconds) + " ms", ours * 1e3 <= milliseconds);
  };
  within("accumulate of 2^22, in one thread", 34,
         seconds([&] { dstl::accumulate(v, 0U, hash_step{}); }));
  within("generate of 2^22, with state", 10, seconds([&] { dstl::generate(v, congruential{}); }));
});

}  // namespace staples
}  // namespace bench
