// Provides sparse matrices, sparse matrix-vector products, and element-wise arithmetic on both
// sparse and dense matrices.
#pragma once

#include <dstl/io/print_sparse.hpp>
#include <dstl/matrix.hpp>
#include <dstl/sparse/arithmetic.hpp>
#include <dstl/sparse/multiply.hpp>
#include <dstl/sparse/rearrange.hpp>
#include <dstl/vector.hpp>
