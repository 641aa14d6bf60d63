// Provides a vector that is distributed over MPI ranks, and algorithms for it. Link to the CMake
// target `dstl::mpi` to use this header.
#pragma once

#include <dstl/mpi/algorithm.hpp>
#include <dstl/mpi/sort.hpp>
#include <dstl/mpi/vector.hpp>
#include <dstl/vector.hpp>
