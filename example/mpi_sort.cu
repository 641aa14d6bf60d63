// Sorts a vector spread over MPI ranks. Start it with mpirun to use more than one rank.
#include <iostream>

#include <dstl/mpi.hpp>

bool sort_across_ranks() {
  //! [sort]
  dstl::mpi::select_device();
  dstl::mpi::vector<long> v(MPI_COMM_WORLD, 1'000'003);
  dstl::mpi::iota(v, 0L);
  dstl::mpi::transform(v, v, [] DSTL_FN(long i) { return i * 7919 % 1'000'003; });
  dstl::mpi::sort(v);
  const auto [greatest, position] = dstl::mpi::max_element(v);
  //! [sort]

  std::cout << "from " << v.offset() << ": " << v.local() << '\n';
  return greatest == 1'000'002 && position == v.size() - 1;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool is_sorted = false;
  try {
    is_sorted = sort_across_ranks();
  } catch (const std::exception& error) {
    std::cerr << "mpi_sort: " << error.what() << '\n';
  }
  MPI_Finalize();
  return is_sorted ? 0 : 1;
}
