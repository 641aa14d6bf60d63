// Steps particles that push their neighbours away, removes those that die, and checks each step
// against the same step written with std::.
//
//     example/run particles [COUNT [STEPS]]
//
// The square is cut into cells as wide as the range of the force. Sorting the particles by cell
// makes a list for each cell, so a particle looks only at the nine cells around it. Positions are
// integers, so the two versions agree exactly, whatever the order of their sums.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/iterator.hpp>
#include <dstl/soa_vector.hpp>

constexpr int reach = 256;

// The members of a particle, each of which is a column.
enum column : unsigned char { cell, x, y, speed_x, speed_y, life };
using particles = dstl::soa_vector<int, int, int, int, int, int>;
using particle = particles::value_type;

/// The rules, which both versions share.
struct square {
  int cells;  ///< The number of cells along a side.

  [[nodiscard]] DSTL_FN int cell_at(int px, int py) const {
    return py / reach * cells + px / reach;
  }

  /// Changes the speed of particle `i` for each particle within reach. `starts[c]` is the position
  /// of the first particle in cell `c`.
  template <class Rows>
  DSTL_FN void push(const Rows& rows, const int* starts, int i) const {
    const int px = dstl::get<x>(rows[i]);
    const int py = dstl::get<y>(rows[i]);
    const int left = px < reach ? 0 : px / reach - 1;
    const int right = px / reach + 2 > cells ? cells : px / reach + 2;
    for (int row = py / reach - 1; row <= py / reach + 1; ++row) {
      if (row < 0 || row >= cells) continue;
      for (int j = starts[row * cells + left]; j != starts[row * cells + right]; ++j) {
        const int dx = px - dstl::get<x>(rows[j]);
        const int dy = py - dstl::get<y>(rows[j]);
        if (dx * dx + dy * dy >= reach * reach) continue;
        dstl::get<speed_x>(rows[i]) += dx / 16;
        dstl::get<speed_y>(rows[i]) += dy / 16;
      }
    }
  }

  /// Moves and ages a particle. One that leaves the square dies.
  template <class Row>
  DSTL_FN void move(Row&& row) const {
    const int px = dstl::get<x>(row) += dstl::get<speed_x>(row);
    const int py = dstl::get<y>(row) += dstl::get<speed_y>(row);
    const bool is_inside = px >= 0 && py >= 0 && px < cells * reach && py < cells * reach;
    dstl::get<life>(row) = is_inside ? dstl::get<life>(row) - 1 : 0;
    dstl::get<cell>(row) = cell_at(px, py);
  }
};

struct is_dead {
  DSTL_FN bool operator()(const particle& each) const { return dstl::get<life>(each) == 0; }
};

void step_with_dstl(particles& all, square world) {
  all.sort_by<cell>();
  dstl::vector<int> starts(world.cells * world.cells + 1, dstl::no_init);
  dstl::lower_bound_each(all.column<cell>(), dstl::views::iota(0, std::ssize(starts)), starts);

  const auto rows = all.view();
  const int* const first = starts.data();
  dstl::for_each_index(all.size(), [=] DSTL_FN(int i) { world.push(rows, first, i); });
  dstl::for_each_index(all.size(), [=] DSTL_FN(int i) { world.move(rows[i]); });
  dstl::erase_if(all, is_dead{});
}

void step_with_std(std::vector<particle>& all, square world) {
  const auto cell_of = [](const particle& each) { return dstl::get<cell>(each); };
  std::stable_sort(all.begin(), all.end(),
                   [&](const particle& a, const particle& b) { return cell_of(a) < cell_of(b); });
  std::vector<int> starts(world.cells * world.cells + 1);
  for (int c = 0; c < std::ssize(starts); ++c)
    starts[c] = static_cast<int>(std::ranges::lower_bound(all, c, {}, cell_of) - all.begin());

  for (int i = 0; i < std::ssize(all); ++i) world.push(all.data(), starts.data(), i);
  for (particle& each : all) world.move(each);
  std::erase_if(all, is_dead{});
}

int main(int argc, char** argv) try {
  const int count = argc > 1 ? std::stoi(argv[1]) : 10'000;
  const int steps = argc > 2 ? std::stoi(argv[2]) : 5;
  if (argc > 3 || count < 0 || steps < 0)
    throw std::invalid_argument("give up to two counts: particles [COUNT [STEPS]]");

  const square world{1 + static_cast<int>(std::sqrt(count / 4))};
  std::minstd_rand engine;
  const auto below = [&](int n) { return static_cast<int>(engine() % n); };
  std::vector<particle> expected;
  for (int i = 0; i < count; ++i) {
    const int px = below(world.cells * reach);
    const int py = below(world.cells * reach);
    expected.emplace_back(world.cell_at(px, py), px, py, 0, 0, 1 + below(20));
  }

  particles all = expected;
  for (int step = 1; step <= steps; ++step) {
    step_with_dstl(all, world);
    step_with_std(expected, world);
    if (dstl::to_host(all) != expected) throw std::logic_error("dstl and std:: disagree");
    std::cout << "step " << step << ": " << all.size() << " alive\n";
  }
  std::cout << "dstl and std:: agree\n";
} catch (const std::exception& error) {
  std::cerr << "particles: " << error.what() << '\n';
  return 1;
}
