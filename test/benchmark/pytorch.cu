// Row B4: calls on tensors through dstl::pytorch, and the same calls on dstl's own containers.
#include <ATen/ATen.h>
#include <torch/library.h>

#include <dstl/algorithm/scan.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/pytorch.hpp>
#include <dstl/segmented/top_k.hpp>

#include "harness.hpp"

namespace bench {
namespace {

void compare_calls(const at::Tensor& x) {
  using dstl::pytorch::current;
  using dstl::pytorch::slice;
  const index rows = x.size(0);
  const std::string shape = std::to_string(rows) + 'x' + std::to_string(x.size(1)) + " f32";
  dstl::matrix<float> m(rows, x.size(1), dstl::no_init);
  const auto reset = [&] { dstl::copy(slice<const float, 2>(x), m); };
  reset();
  const auto waiting = [](const call& work) {
    return [work] {
      work();
      dstl::check(cudaStreamSynchronize(cudaStreamLegacy));
    };
  };

  dstl::matrix<float> values(rows, 50);
  dstl::matrix<std::int64_t> positions(rows, 50);
  const at::Tensor greatest = x.new_empty({rows, 50});
  const at::Tensor places = x.new_empty({rows, 50}, at::kLong);
  report_speedup("top 50 of tensor " + shape, 0.98, seconds(waiting([&] {
                   dstl::segmented::top_k(current(), slice<const float, 2>(x).rows(),
                                          slice<float, 2>(greatest),
                                          slice<std::int64_t, 2>(places));
                 })),
                 {"plain", seconds([&] { dstl::segmented::top_k(m.rows(), values, positions); })});
  require(dstl::to_host(slice<float, 2>(greatest)) == dstl::to_host(values), "top_k of a tensor");

  const at::Tensor flat = x.flatten().clone();
  report_speedup("sort of tensor " + shape, 0.98,
                 seconds(waiting([&] { dstl::sort(current(), slice<float, 1>(flat)); }),
                         waiting([&] { flat.copy_(x.flatten()); })),
                 {"plain", seconds([&] { dstl::sort(m); }, reset)});
  require(dstl::to_host(slice<float, 1>(flat)) == dstl::to_host(m), "sort of a tensor");

  reset();
  dstl::vector<float> totals(m.size());
  report_speedup(
      "inclusive_scan of tensor " + shape, 0.98,
      seconds(waiting([&] { dstl::inclusive_scan(current(), slice<const float, 2>(x), totals); })),
      {"plain", seconds([&] { dstl::inclusive_scan(m, totals); })});
  report_speedup("transform of tensor " + shape, 0.98, seconds(waiting([&] {
                   dstl::transform(current(), slice<const float, 2>(x), totals, dstl::negate<>{});
                 })),
                 {"plain", seconds([&] { dstl::transform(m, totals, dstl::negate<>{}); })});
  require(totals.back() == -m.back(), "transform");
}

}  // namespace
}  // namespace bench

TORCH_LIBRARY(dstl_benchmark, library) { library.def("compare_calls", bench::compare_calls); }
