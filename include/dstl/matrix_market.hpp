// Provides functions that read and write Matrix Market files.
#pragma once

#include <dstl/io/read_matrix_market.hpp>
#include <dstl/io/write_matrix_market.hpp>
#include <dstl/sparse.hpp>
