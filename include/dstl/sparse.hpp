// Sparse matrices, their products with vectors, and element-wise arithmetic on matrices of any
// kind.
#pragma once

#include <dstl/io/print_sparse.hpp>
#include <dstl/matrix.hpp>
#include <dstl/sparse/arithmetic.hpp>
#include <dstl/sparse/multiply.hpp>
#include <dstl/sparse/rearrange.hpp>
#include <dstl/vector.hpp>
