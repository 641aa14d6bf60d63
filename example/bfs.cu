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
#include <dstl/bounded_vector.hpp>
#include <dstl/graph.hpp>
#include <dstl/matrix_market.hpp>
#include <dstl/sparse.hpp>

constexpr int unreached = -1;

std::vector<int> with_dstl(const dstl::csr_matrix<double>& graph) {
  dstl::vector<int> distances(graph.number_rows(), unreached);
  distances[0] = 0;
  dstl::bounded_vector<int> frontier(graph.number_rows(), {0});
  dstl::bounded_vector<int> next(graph.number_rows());
  const dstl::csr_view<const double> edges = graph;
  const dstl::view<int> levels = distances;
  const dstl::bounded_view<int> out = next;
  // The device runs this for each level, and the host waits only once.
  dstl::repeat_while(frontier, [&](const dstl::stream& s) {
    next.clear(dstl::on(s));
    dstl::for_each(dstl::on(s), frontier, [=] DSTL_FN(int from) {
      // If several threads find a vertex, only one marks it and adds it to the next frontier.
      const int level = dstl::atomic_add(levels[from], 0) + 1;
      for (int edge = edges.row_offsets()[from]; edge != edges.row_offsets()[from + 1]; ++edge) {
        const int to = edges.column_indices()[edge];
        if (dstl::atomic_compare_exchange(levels[to], unreached, level) == unreached)
          out.push_back(to);
      }
    });
    dstl::copy(dstl::on(s), next, frontier);
  });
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
