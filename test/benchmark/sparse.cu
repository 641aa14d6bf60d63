// Rows E1 and E2: dense and sparse addition.
#include <dstl/sparse.hpp>

#include "../support/cusparse_sum.hpp"
#include "harness.hpp"

namespace bench {
namespace {

/// Rows of `length` entries; if `skewed`, the first row takes half of all.
struct row_start {
  index length;
  index first_length;
  DSTL_FN index operator()(index r) const { return r == 0 ? 0 : first_length + (r - 1) * length; }
};

/// One of every four columns, so that a quarter of two matrices' entries meet.
struct random_column {
  row_start starts;
  std::uint64_t seed;
  DSTL_FN index operator()(index i) const {
    const index place = i < starts.first_length ? i : (i - starts.first_length) % starts.length;
    return 4 * place + static_cast<index>(dstl::detail::random_bits(seed, i) % 4);
  }
};

dstl::csr_matrix<float> random_matrix(row_start starts, std::uint64_t seed) {
  using dstl::views::iota;
  using dstl::views::transform;
  const index rows = (60'000'000 - starts.first_length) / starts.length + 1;
  return dstl::csr_matrix<float>::from_csr(
      rows, 4 * starts.first_length, iota(0, rows + 1) | transform(starts),
      iota(0, starts(rows)) | transform(random_column{starts, seed}),
      random_vector<float>(starts(rows), seed));
}

const row e1("E1", [] {
  dstl::matrix<float> a(16384, 16384);
  auto b = a;
  auto c = a;
  randomise(a, 1);
  randomise(b, 2);
  report_bandwidth("dense add, 1 GiB of f32", 3.0 * gibibyte, 95,
                   seconds([&] { dstl::add(a, b, c); }));
  require(c.back() == a.back() + b.back(), "dense add");
});

const row e2("E2", [] {
  for (const row_start starts : {row_start{7, 7}, {64, 64}, {4000, 4000}, {64, 30'000'000}}) {
    const auto a = random_matrix(starts, 1);
    const auto b = random_matrix(starts, 2);
    dstl::csr_matrix<float> c;
    cusparse_sum theirs(a, b);
    const std::string name = "CSR add, " + (starts.length == starts.first_length
                                                ? std::to_string(starts.length) + " a row"
                                                : "half in one row");
    report_speedup(name, 1.5, seconds([&] { dstl::add(a, b, c, dstl::keep_zeros); }),
                   {"cuSPARSE", seconds([&] { theirs.run(); })});
    require(theirs.equals(c), name);
  }
});

}  // namespace
}  // namespace bench
