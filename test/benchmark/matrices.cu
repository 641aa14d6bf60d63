// Rows M1 to M7: transposition, per-row and per-column algorithms, and assignment to a selection.
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cublas_v2.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>

#include "harness.hpp"

namespace bench {
namespace {

using matrix = dstl::matrix<float>;

struct times {
  int factor;
  DSTL_FN int operator()(int i) const { return i * factor; }
};

struct shape {
  shape(index r, index c)
      : rows(static_cast<int>(r)), columns(static_cast<int>(c)), m(r, c, dstl::no_init) {
    randomise(m);
  }

  [[nodiscard]] std::string name(const char* work) const {
    return work + (", " + std::to_string(rows) + 'x' + std::to_string(columns));
  }
  [[nodiscard]] double bytes() const { return 4.0 * rows * columns; }
  [[nodiscard]] auto row_starts() const {
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), times{columns});
  }

  int rows;
  int columns;
  matrix m;
};

void at_each_shape(void (*run)(const shape&)) {
  run({16384, 16001});
  run({4'000'000, 60});
  run({60, 4'000'000});
}

/// CUB gets its scratch before the clock starts.
peer cub_takes(const std::function<cudaError_t(void*, std::size_t&)>& work) {
  std::size_t bytes = 0;
  dstl::check(work(nullptr, bytes));
  dstl::vector<char> scratch(bytes + 1);
  return {"CUB", seconds([&] {
            dstl::check(work(scratch.data(), bytes));
            dstl::synchronize();
          })};
}

bool is_close(float a, float b) { return std::abs(a - b) <= 1e-3F * b; }

const row m1("M1", [] {
  at_each_shape([](const shape& s) {
    matrix ours(s.columns, s.rows);
    matrix theirs = ours;
    cublasHandle_t cublas = nullptr;
    require(cublasCreate(&cublas) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
    const float one = 1;
    const float zero = 0;
    const double other = seconds([&] {
      cublasSgeam(cublas, CUBLAS_OP_T, CUBLAS_OP_N, s.rows, s.columns, &one, s.m.data(), s.columns,
                  &zero, theirs.data(), s.rows, theirs.data(), s.rows);
      dstl::synchronize();
    });
    cublasDestroy(cublas);
    report_bandwidth(s.name("transpose"), 2 * s.bytes(), 88,
                     seconds([&] { dstl::transpose(s.m, ours); }), {"cuBLAS", other});
    require(ours == theirs, "transpose");
  });
});

void row_sums(const shape& s, double target) {
  dstl::vector<float> sums(s.rows);
  const peer other = cub_takes([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, s.m.data(), sums.data(), s.rows,
                                           s.row_starts(), s.row_starts() + 1);
  });
  dstl::fill(sums, 0);
  report_bandwidth(s.name("row sums"), s.bytes() + 4.0 * s.rows, target,
                   seconds([&] { dstl::segmented::reduce(s.m.rows(), sums); }), other);
  require(is_close(sums.back(), dstl::reduce(s.m[s.rows - 1])), "row sums");
}

const row m2("M2", [] {
  at_each_shape([](const shape& s) {
    row_sums(s, 85);
    dstl::vector<float> sums(s.columns);
    report_bandwidth(s.name("column sums"), s.bytes() + 4.0 * s.columns, 85,
                     seconds([&] { dstl::segmented::reduce(s.m.columns(), sums); }));
    require(is_close(sums[7], dstl::reduce(s.m.get_column(7))), "column sums");
  });
});

void greatest(const shape& s, const char* name, const auto& lanes) {
  dstl::vector<int> positions(lanes.size());
  report_bandwidth(s.name(name), s.bytes() + 4.0 * static_cast<double>(lanes.size()), 80,
                   seconds([&] { dstl::segmented::max_element(lanes, positions); }));
  require(positions[7] == dstl::max_element(lanes[7]) - lanes[7].begin(), name);
}

const row m3("M3", [] {
  at_each_shape([](const shape& s) {
    greatest(s, "row max_element", s.m.rows());
    greatest(s, "column max_element", s.m.columns());
  });
});

const row m4("M4", [] {
  at_each_shape([](const shape& s) {
    matrix out = s.m;
    report_bandwidth(s.name("row scan"), 2 * s.bytes(), 70,
                     seconds([&] { dstl::segmented::inclusive_scan(s.m.rows(), out.rows()); }));
    require(is_close(out[7].back(), dstl::reduce(s.m[7])), "row scan");
    report_bandwidth(s.name("column scan"), 2 * s.bytes(), 70, seconds([&] {
                       dstl::segmented::inclusive_scan(s.m.columns(), out.columns());
                     }));
    require(is_close(out.get_column(7).back(), dstl::reduce(s.m.get_column(7))), "column scan");
  });
});

const row m5("M5", [] {
  at_each_shape([](const shape& s) {
    matrix ours = s.m;
    matrix theirs = s.m;
    const peer other = cub_takes([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, s.m.data(), theirs.data(),
                                                std::ssize(s.m), s.rows, s.row_starts(),
                                                s.row_starts() + 1);
    });
    report_speedup(s.name("row sort"), 1.5,
                   seconds([&] { dstl::segmented::sort(ours.rows()); }, [&] { ours = s.m; }),
                   other);
    require(ours == theirs, "row sort");
  });
});

const row m6("M6", [] {
  dstl::tensor<float, 4> t(64, 64, 256, 256);
  dstl::tensor<float, 4> rhs(32, 32, 256, 256);
  randomise(rhs);
  dstl::vector<int> indices = dstl::views::iota(0, 64);
  dstl::shuffle(indices, dstl::random_engine(1));
  indices.resize(32);
  const double ours = seconds([&] {
    dstl::assign(dstl::select(t, indices, dstl::seq(0, -1, 2), dstl::all, dstl::all), rhs);
  });
  report_bandwidth("select and assign, 64x64x256x256", 8.0 * static_cast<double>(rhs.size()), 80,
                   ours);
  require(t[indices[5]][6] == rhs[5][3], "assign");
});

const row m7("M7", [] {
  for (const index length :
       {1, 2, 3, 5, 9, 17, 33, 100, 300, 1000, 3000, 10'000, 100'000, 1'000'000, 10'000'000}) {
    row_sums({240'000'000 / length, length}, 60);
  }
});

}  // namespace
}  // namespace bench
