// Rows T0 to T3: copies between a std::vector and the device.
#include <numeric>
#include <vector>

#include <thrust/copy.h>
#include <thrust/device_ptr.h>

#include <dstl/algorithm/compare.hpp>
#include <dstl/algorithm/copy.hpp>
#include <dstl/memory.hpp>

#include "harness.hpp"

namespace bench {
namespace {

constexpr index floats = gibibyte / 4;

call plain_copy(void* to, const void* from, index bytes) {
  return [=] {
    dstl::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    dstl::check(cudaStreamSynchronize(cudaStreamLegacy));
  };
}

const row t0("T0", [] {
  const std::vector<float> host(floats / 4, 1.0F);
  dstl::vector<float> device(host.size());
  const auto copy = [&] { dstl::copy(host, device); };
  const double first = seconds(copy, dstl::release_transfer_buffers);
  report("first large copy, 256 MiB", first, "",
         "later " + std::to_string(static_cast<int>(seconds(copy) * 1e6)) + " us", "", true);
});

const row t1("T1", [] {
  auto device = random_vector<float>(floats);
  std::vector<float> host = dstl::to_host(device);
  dstl::vector<float, dstl::pinned_allocator<float>> pinned(floats, dstl::no_init);
  const thrust::device_ptr<float> for_thrust(device.data());
  const auto measure = [](const char* work, double at_ceiling, double ours, double thrust) {
    const auto percent = [&](double time) {
      return std::to_string(static_cast<int>(100 * at_ceiling / time)) + "% P";
    };
    report(
        work + (", P = " + std::to_string(static_cast<int>(gibibyte / at_ceiling / 1e9)) + " GB/s"),
        ours, percent(ours), "Thrust " + percent(thrust), "70% P", at_ceiling / ours >= 0.7);
  };
  const double down = seconds(plain_copy(pinned.data(), device.data(), gibibyte));
  const double up = seconds(plain_copy(device.data(), pinned.data(), gibibyte));
  measure("1 GiB to the device", up, seconds([&] { dstl::copy(host, device); }),
          seconds([&] { thrust::copy(host.begin(), host.end(), for_thrust); }));
  measure("1 GiB from the device", down, seconds([&] { dstl::copy(device, host); }),
          seconds([&] { thrust::copy(for_thrust, for_thrust + floats, host.begin()); }));
  require(dstl::equal(host, pinned), "a transfer");
});

const row t2("T2", [] {
  std::vector<double> host(floats);
  std::iota(host.begin(), host.end(), 0.5);
  dstl::vector<float> ours(floats);
  dstl::vector<float> theirs(floats);
  const peer other = thrust_takes(
      [&] { thrust::copy(host.begin(), host.end(), thrust::device_ptr<float>(theirs.data())); });
  report_speedup("2^28 host doubles into device floats", 20,
                 seconds([&] { dstl::copy(host, ours); }), other);
  require(ours == theirs, "a converting transfer");
});

const row t3("T3", [] {
  std::vector<float> host(floats, 1.0F);
  dstl::vector<float> device(host.size());
  for (const int power : {2, 10, 16, 20, 22, 23, 24, 26, 28, 30}) {
    const index n = (index{1} << power) / 4;
    const std::string size = "2^" + std::to_string(power) + " bytes ";
    report_speedup(size + "to the device", 1 / 1.1, seconds([&] { dstl::copy_n(host, n, device); }),
                   {"cudaMemcpy", seconds(plain_copy(device.data(), host.data(), 4 * n))});
    report_speedup(size + "from the device", 1 / 1.1,
                   seconds([&] { dstl::copy_n(device, n, host); }),
                   {"cudaMemcpy", seconds(plain_copy(host.data(), device.data(), 4 * n))});
  }
});

}  // namespace
}  // namespace bench
