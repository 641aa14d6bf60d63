// Searches a graph breadth first, and counts the vertices at each distance from the first.
//
//     example/run bfs GRAPH.mtx
//
// An entry at (r, c) of the Matrix Market file is an edge from r to c.
#include <iomanip>
#include <iostream>
#include <map>
#include <queue>
#include <vector>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/atomic.hpp>
#include <dstl/matrix_market.hpp>
#include <dstl/sparse.hpp>
#include <dstl/vector.hpp>

constexpr int unreached = -1;

/// If several threads find a vertex, only one marks it and adds it to the next frontier.
struct visit_neighbours {
  dstl::csr_view<const double> graph;
  dstl::view<int> distances;
  dstl::append_view<int> next;
  int distance;

  DSTL_FN void operator()(int from) const {
    for (int edge = graph.row_offsets()[from]; edge != graph.row_offsets()[from + 1]; ++edge) {
      const int to = graph.column_indices()[edge];
      if (dstl::atomic_compare_exchange(distances[to], unreached, distance) == unreached)
        next.push_back(to);
    }
  }
};

std::vector<int> with_dstl(const dstl::csr_matrix<double>& graph) {
  dstl::vector<int> distances(graph.number_rows(), unreached);
  distances[0] = 0;
  dstl::vector<int> frontier{0};
  dstl::vector<int> next;
  for (int distance = 1; !frontier.empty(); ++distance) {
    next.clear();
    dstl::append(next, graph.number_rows(), [&](dstl::append_view<int> out) {
      dstl::for_each(frontier, visit_neighbours{graph, distances, out, distance});
    });
    frontier.swap(next);
  }
  return dstl::to_host(distances);
}

std::vector<int> with_std(const dstl::host_csr_matrix<double>& graph) {
  std::vector<int> distances(graph.number_rows(), unreached);
  distances[0] = 0;
  for (std::queue<int> waiting({0}); !waiting.empty(); waiting.pop()) {
    const int from = waiting.front();
    for (int edge = graph.row_offsets()[from]; edge != graph.row_offsets()[from + 1]; ++edge) {
      const int to = graph.column_indices()[edge];
      if (distances[to] != unreached) continue;
      distances[to] = distances[from] + 1;
      waiting.push(to);
    }
  }
  return distances;
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("give one file: bfs GRAPH.mtx");
  const auto graph = dstl::read_matrix_market<dstl::host_csr_matrix<double>>(argv[1]);
  if (graph.number_rows() == 0 || graph.number_rows() != graph.number_columns())
    throw std::invalid_argument("a graph's matrix must be square, and not empty");

  const std::vector<int> distances = with_dstl(dstl::csr_matrix<double>(graph));
  if (distances != with_std(graph)) throw std::logic_error("dstl and std:: disagree");
  std::map<int, std::size_t> counts;
  for (const int distance : distances) ++counts[distance];
  const std::size_t reached = distances.size() - counts[unreached];
  counts.erase(unreached);
  std::cout << "distance  vertices\n";
  for (const auto& [distance, count] : counts)
    std::cout << std::setw(8) << distance << std::setw(10) << count << '\n';
  std::cout << "reached " << reached << " of " << distances.size() << '\n';
} catch (const std::exception& error) {
  std::cerr << "bfs: " << error.what() << '\n';
  return 1;
}
