// The whole library, but for <dstl/mpi.hpp>.
#pragma once

#include <dstl/algorithm.hpp>
#include <dstl/array.hpp>
#include <dstl/complex.hpp>
#include <dstl/cube.hpp>
#include <dstl/functional.hpp>
#include <dstl/half.hpp>
#include <dstl/iterator.hpp>
#include <dstl/matrix.hpp>
#include <dstl/matrix_market.hpp>
#include <dstl/memory.hpp>
#include <dstl/numeric.hpp>
#include <dstl/runtime.hpp>
#include <dstl/segmented.hpp>
#include <dstl/select.hpp>
#include <dstl/sparse.hpp>
#include <dstl/vector.hpp>
#include <dstl/version.hpp>
#include <dstl/view.hpp>
