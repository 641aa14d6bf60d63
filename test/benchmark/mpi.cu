// Row D1: what each distributed call costs on one rank, beside the plain one.
#include <dstl/mpi.hpp>

#include "harness.hpp"

namespace bench {
namespace {

struct is_negative {
  DSTL_FN bool operator()(float x) const { return x < 0; }
};

const row d1("D1", [] {
  MPI_Init(nullptr, nullptr);
  {
    namespace mpi = dstl::mpi;
    mpi::vector<float> a(MPI_COMM_WORLD, gibibyte / 4);
    auto b = a;
    const auto x = a.local();
    const auto y = b.local();
    const auto measure = [&](const char* name, const call& spread, const call& plain,
                             const call& reset = {}) {
      randomise(x);
      report_speedup(std::string("mpi::") + name + ", 1 GiB of f32", 1 / 1.1,
                     seconds(spread, reset), {"plain", seconds(plain, reset)});
    };
    measure("fill", [&] { mpi::fill(b, 1); }, [&] { dstl::fill(y, 1.0F); });
    measure("iota", [&] { mpi::iota(b, 1); }, [&] { dstl::iota(y, 1); });
    measure(
        "transform", [&] { mpi::transform(a, b, dstl::negate<>{}); },
        [&] { dstl::transform(x, y, dstl::negate<>{}); });
    measure("reduce", [&] { mpi::reduce(a); }, [&] { dstl::reduce(x); });
    measure(
        "count_if", [&] { mpi::count_if(a, is_negative{}); },
        [&] { dstl::count_if(x, is_negative{}); });
    measure(
        "find_if", [&] { mpi::find_if(a, is_negative{}); },
        [&] { dstl::find_if(x, is_negative{}); });
    measure("max_element", [&] { mpi::max_element(a); }, [&] { dstl::max_element(x); });
    measure(
        "inclusive_scan", [&] { mpi::inclusive_scan(a, b); }, [&] { dstl::inclusive_scan(x, y); });
    measure(
        "exclusive_scan", [&] { mpi::exclusive_scan(a, b, 0.0F); },
        [&] { dstl::exclusive_scan(x, y, 0.0F); });
    measure("sort", [&] { mpi::sort(a); }, [&] { dstl::sort(x); }, [&] { randomise(x); });
  }
  MPI_Finalize();
});

}  // namespace
}  // namespace bench
