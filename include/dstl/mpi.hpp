// A vector spread over MPI ranks, and algorithms on it. Link dstl::mpi.
#pragma once

#include <dstl/mpi/algorithm.hpp>
#include <dstl/mpi/sort.hpp>
#include <dstl/mpi/vector.hpp>
#include <dstl/vector.hpp>
