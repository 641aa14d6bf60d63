// Rows P1 to P5: pipelines and loops that do not wait for the host.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <dstl/algorithm.hpp>
#include <dstl/atomic.hpp>
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/numeric.hpp>
#include <dstl/sparse.hpp>

#include "harness.hpp"

namespace bench {
namespace {

using dstl::on;
using stream = const dstl::stream&;

struct random_word {
  DSTL_FN unsigned operator()(index i) const {
    return static_cast<unsigned>(dstl::detail::random_bits(1, i));
  }
};
struct is_odd {
  DSTL_FN bool operator()(unsigned x) const { return x % 2 != 0; }
};

/// Keeps the odd elements, sorts them, drops repeats and adds up the rest.
class pipeline {
 public:
  explicit pipeline(int exponent)
      : n_(1 << exponent), in_(dstl::views::iota(0, n_) | dstl::views::transform(random_word{})) {}

  /// The input is a bounded vector too if `room` is more than it needs.
  double as_graph(index room = 0) {
    dstl::bounded_vector<unsigned> roomy(room);
    if (room > 0) dstl::copy(in_, roomy);
    dstl::bounded_vector<unsigned> kept(std::max<index>(room, n_));
    const dstl::graph work([&](stream s) {
      room > 0 ? dstl::copy_if(on(s), roomy, kept, is_odd{})
               : dstl::copy_if(on(s), in_, kept, is_odd{});
      dstl::sort(on(s), kept);
      dstl::unique(on(s), kept);
      dstl::reduce_into(on(s), kept, total_);
    });
    return checked([&] { work.launch(); });
  }

  double with_known_sizes() {
    dstl::vector<unsigned> kept(n_);
    const dstl::stream s;
    return checked([&] {
      const auto end = dstl::copy_if(on(s), in_, kept, is_odd{});
      dstl::sort(on(s), kept.begin(), end);
      dstl::reduce_into(on(s), kept.begin(), dstl::unique(on(s), kept.begin(), end), total_);
      s.synchronize();
    });
  }

  /// CUB writes each count to pinned memory, which is the quickest way to fetch it.
  double with_cub() {
    dstl::vector<unsigned> a(n_);
    dstl::vector<unsigned> b(n_);
    dstl::vector<char> scratch(std::size_t{16} * n_ + (1 << 20));
    std::vector<int, dstl::pinned_allocator<int>> count(1);
    return checked([&] {
      std::size_t bytes = scratch.size();
      dstl::check(cub::DeviceSelect::If(scratch.data(), bytes, in_.data(), a.data(), count.data(),
                                        n_, is_odd{}));
      dstl::check(cudaStreamSynchronize(nullptr));
      cub::DoubleBuffer<unsigned> keys(a.data(), b.data());
      dstl::check(cub::DeviceRadixSort::SortKeys(scratch.data(), bytes, keys, count[0]));
      dstl::check(cub::DeviceSelect::Unique(scratch.data(), bytes, keys.Current(), keys.Alternate(),
                                            count.data(), count[0]));
      dstl::check(cudaStreamSynchronize(nullptr));
      dstl::check(
          cub::DeviceReduce::Sum(scratch.data(), bytes, keys.Alternate(), total_.data(), count[0]));
      dstl::check(cudaStreamSynchronize(nullptr));
    });
  }

 private:
  /// Each way must give the same total as the first.
  double checked(const call& work) {
    total_[0] = 0;
    const double taken = seconds(work);
    if (right_ == 0) right_ = total_[0];
    require(right_ != 0 && total_[0] == right_, "a pipeline");
    return taken;
  }

  int n_;
  dstl::vector<unsigned> in_;
  dstl::vector<unsigned> total_{0};
  unsigned right_ = 0;
};

const row p1("P1", [] {
  for (const auto& [exponent, target] :
       {std::pair(12, 2.3), {14, 0}, {16, 2.0}, {18, 0}, {20, 1.4}, {23, 0}}) {
    pipeline each(exponent);
    report_speedup("a graph of four calls, 2^" + std::to_string(exponent) + " u32", target,
                   each.as_graph(), {"CUB", each.with_cub()});
  }
});
const row p2("P2", [] {
  pipeline each(26);
  report_speedup("a graph of four calls, 2^26 u32", 0.97, each.as_graph(),
                 {"vectors", each.with_known_sizes()});
});
const row p3("P3", [] {
  pipeline each(12);
  report_speedup("2^12 u32 in room for 2^26", 0.6, each.as_graph(1 << 26),
                 {"just enough room", each.as_graph()});
});

constexpr int side = 2048;

/// Marks the unvisited neighbours of a cell in a square grid, and pushes them.
template <class Out>
struct visit_neighbours {
  dstl::view<int> levels;
  Out next;

  DSTL_FN void operator()(int cell) const {
    const int level = levels[cell] + 1;
    const auto visit = [&](bool exists, int to) {
      if (exists && dstl::atomic_compare_exchange(levels[to], -1, level) == -1) next.push_back(to);
    };
    visit(cell % side > 0, cell - 1);
    visit(cell % side < side - 1, cell + 1);
    visit(cell >= side, cell - side);
    visit(cell < side * (side - 1), cell + side);
  }
};

const row p4("P4", [] {
  constexpr int cells = side * side;
  dstl::vector<int> levels(cells);
  const auto timed = [&](const call& search) {
    const double taken = seconds(search, [&] {
      levels.fill(-1);
      levels[0] = 0;
    });
    require(levels.back() == 2 * side - 2, "a search");
    return taken / (2 * side - 1);
  };

  dstl::vector<int> frontier;
  dstl::vector<int> next;
  const double by_append = timed([&] {
    for (frontier = {0}; !frontier.empty(); frontier.swap(next)) {
      next.clear();
      dstl::append(next, cells, [&](dstl::append_view<int> out) {
        dstl::for_each(frontier, visit_neighbours<dstl::append_view<int>>{levels, out});
      });
    }
  });

  dstl::bounded_vector<int> a(cells);
  dstl::bounded_vector<int> b(cells);
  const auto step = [&](stream s, auto& from, auto& to) {
    to.clear(on(s));
    dstl::for_each(on(s), from, visit_neighbours<dstl::bounded_view<int>>{levels, to});
  };
  for (const bool copies : {false, true}) {
    const double ours = timed([&] {
      dstl::fill_n(a, 1, 0);
      dstl::repeat_while(a, [&](stream s) {
        step(s, a, b);
        copies ? dstl::copy(on(s), b, a) : step(s, b, a);
      });
    });
    report_speedup(copies ? "a level, copying the frontier" : "a level, two in each round",
                   copies ? 0 : 3, ours, {"append", by_append});
  }
});

/// One step of conjugate gradients, for the tuple (x, residual, direction, product). The sums are
/// the error, the curvature and the next error, and `Sums` is a pointer to them or an array.
template <class Sums>
struct descend {
  Sums sums;

  DSTL_FN void operator()(auto each) const {
    dstl::get<0>(each) += sums[0] / sums[1] * dstl::get<2>(each);
    dstl::get<1>(each) -= sums[0] / sums[1] * dstl::get<3>(each);
  }
};
template <class Sums>
struct turn {
  Sums sums;

  DSTL_FN double operator()(double residual, double direction) const {
    return residual + sums[2] / sums[0] * direction;
  }
};
struct three_sums {
  double each[3];
  DSTL_FN double operator[](int i) const { return each[i]; }
};
struct is_far {
  double* sums;
  double tolerance;
  DSTL_FN bool operator()() const { return (sums[0] = sums[2]) > tolerance; }
};

const row p5("P5", [] {
  constexpr int width = 100;
  constexpr int n = width * width;
  constexpr double tolerance = 1e-20 * n;
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;
  for (int i = 0; i < n; ++i) {
    for (const int j : {i - width, i - 1, i, i + 1, i + width}) {
      if (j < 0 || j >= n || (std::abs(i - j) == 1 && i / width != j / width)) continue;
      rows.push_back(i);
      columns.push_back(j);
      values.push_back(i == j ? 4 : -1);
    }
  }
  const dstl::csr_matrix<double> a(n, n, rows, columns, values);
  dstl::vector<double> x(n);
  dstl::vector<double> residual(n);
  dstl::vector<double> direction(n);
  dstl::vector<double> product(n);
  dstl::vector<double> sums(3);
  dstl::vector<bool> goes_on(1);
  const auto all = dstl::views::zip(x, residual, direction, product);
  const auto timed = [&](const call& solve) {
    const double taken = seconds(solve, [&] {
      x.fill(0);
      residual.fill(1);
      direction.fill(1);
      sums.fill(n);
      goes_on.fill(true);
    });
    dstl::multiply(a, x, product);
    require(std::abs(dstl::reduce(product) - n) < 1e-4, "conjugate gradients");
    return taken;
  };

  const dstl::stream own;
  const double on_host = timed([&] {
    for (three_sums s{{n}}; s[0] > tolerance; s.each[0] = s[2]) {
      dstl::multiply(on(own), a, direction, product);
      s.each[1] = dstl::transform_reduce(on(own), direction, product, 0.0);
      dstl::for_each(on(own), all, descend<three_sums>{s});
      s.each[2] = dstl::transform_reduce(on(own), residual, residual, 0.0);
      dstl::transform(on(own), residual, direction, direction, turn<three_sums>{s});
    }
    own.synchronize();
  });
  const double on_device = timed([&] {
    dstl::repeat_while(goes_on, [&](stream s) {
      dstl::multiply(on(s), a, direction, product);
      dstl::transform_reduce_into(on(s), direction, product, sums.begin() + 1, 0.0);
      dstl::for_each(on(s), all, descend<const double*>{sums.data()});
      dstl::transform_reduce_into(on(s), residual, residual, sums.begin() + 2, 0.0);
      dstl::transform(on(s), residual, direction, direction, turn<const double*>{sums.data()});
      dstl::generate(on(s), goes_on, is_far{sums.data(), tolerance});
    });
  });
  report_speedup("conjugate gradients, 10^4 unknowns", 2, on_device, {"a host loop", on_host});
});

}  // namespace
}  // namespace bench
