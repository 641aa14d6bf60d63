// Rows W1 to W8: selection and loops on each row. example/pytorch/run.py times PyTorch's calls.
#include <algorithm>
#include <numeric>

#include <dstl/algorithm.hpp>
#include <dstl/half.hpp>
#include <dstl/launch.hpp>
#include <dstl/segmented.hpp>

#include "harness.hpp"

namespace bench {
namespace {

enum class fill : unsigned char { random, ascending, equal };

struct value_at {
  fill kind;
  index columns;

  DSTL_FN float operator()(index i) const {
    if (kind == fill::random) return random_at<float>{1}(i);
    return kind == fill::ascending ? static_cast<float>(i % columns) : 1;
  }
};

template <class T>
struct problem {
  problem(index rows, index columns, index k, fill kind = fill::random)
      : m(rows, columns, dstl::no_init), values(rows, k), positions(rows, k) {
    dstl::transform(dstl::views::iota(index{0}, rows * columns), m, value_at{kind, columns});
    const char* const kinds[] = {"", ", ascending", ", equal"};
    shape = std::to_string(rows) + 'x' + std::to_string(columns) +
            (sizeof(T) == 4 ? " f32" : " bfloat16") + kinds[static_cast<int>(kind)];
  }

  [[nodiscard]] std::vector<float> last_row() const {
    std::vector<float> elements(m.number_columns());
    dstl::copy(m[m.number_rows() - 1], elements);
    return elements;
  }

  void report_top(const call& work, double target) const {
    const std::string name = "top " + std::to_string(values.number_columns()) + " of " + shape;
    report_bandwidth(name, static_cast<double>(m.size() * sizeof(T)), target, seconds(work));
    const std::vector<float> elements = last_row();
    std::vector<int> order(elements.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return elements[a] > elements[b]; });
    order.resize(values.number_columns());
    require(dstl::to_host(positions[m.number_rows() - 1]) == order, name);
  }

  dstl::matrix<T> m;
  dstl::matrix<T> values;
  dstl::matrix<int> positions;
  std::string shape;
};

template <class T>
void time_top(index rows, index columns, index k, double target, fill kind = fill::random) {
  problem<T> p(rows, columns, k, kind);
  p.report_top([&] { dstl::segmented::top_k(p.m.rows(), p.values, p.positions); }, target);
}

void time_each_kind(index rows, index columns, index k, double target) {
  time_top<float>(rows, columns, k, target);
  time_top<dstl::bfloat16>(rows, columns, k, 0.75 * target);
  for (const fill kind : {fill::ascending, fill::equal})
    time_top<float>(rows, columns, k, target / 3, kind);
}

const row w1("W1", [] { time_each_kind(2048, 131072, 50, 85); });
const row w2("W2", [] { time_each_kind(65536, 4096, 32, 60); });
const row w3("W3", [] { time_each_kind(1 << 20, 256, 8, 60); });
const row w4("W4", [] { time_each_kind(1024, 131072, 2048, 0); });
const row w5("W5", [] {
  time_top<float>(1, 131072, 50, 0);
  time_top<float>(64, 131072, 50, 0);
});

const row w6("W6", [] {
  for (const index columns : {131072, 4096, 256}) {
    problem<float> p((index{1} << 28) / columns, columns, 1);
    report_bandwidth("medians of " + p.shape, gibibyte, 0,
                     seconds([&] { dstl::segmented::quantile(p.m.rows(), 0.5, p.values); }));
    std::vector<float> elements = p.last_row();
    std::sort(elements.begin(), elements.end());
    require(p.values.back() == elements[(columns - 1) / 2], "quantile");
  }
});

__global__ void top_of_row(dstl::view<const float, 2> m, dstl::view<float, 2> values,
                           dstl::view<int, 2> positions) {
  dstl::top_k(dstl::block_of<256>, m[blockIdx.x], values[blockIdx.x], positions[blockIdx.x]);
}

const row w7("W7", [] {
  problem<float> p(2048, 131072, 50);
  p.report_top(
      [&] {
        dstl::launch(top_of_row, 2048, 256, p.m, p.values, p.positions);
        dstl::synchronize();
      },
      70);
});

struct add_place {
  DSTL_FN void operator()(index s, index i, int& x) const { x += static_cast<int>(s ^ i) & 1; }
  DSTL_FN void operator()(int& x) const { x += 1; }
};

const row w8("W8", [] {
  constexpr int n = 1 << 26;
  std::vector<int> offsets{0};
  while (offsets.back() < n) {
    const double length = 1 / (random_at<double>{2}(std::ssize(offsets)) + 1e-7);
    offsets.push_back(std::min(n, offsets.back() + static_cast<int>(length)));
  }
  dstl::vector<int> values(n);
  const auto segments = dstl::segments(values, offsets);
  dstl::segmented::for_each(segments, add_place{});
  const index last = std::ssize(offsets) - 2;
  require(values.back() == ((last ^ (n - 1 - offsets[last])) & 1), "segmented::for_each");
  report_speedup("for_each, power-law segments", 0.7,
                 seconds([&] { dstl::segmented::for_each(segments, add_place{}); }),
                 {"for_each", seconds([&] { dstl::for_each(values, add_place{}); })});
});

}  // namespace
}  // namespace bench
