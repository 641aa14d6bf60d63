// The whole library.
#pragma once

#include <dstl/algorithm.hpp>
#include <dstl/array.hpp>
#include <dstl/cube.hpp>
#include <dstl/functional.hpp>
#include <dstl/iterator.hpp>
#include <dstl/matrix.hpp>
#include <dstl/memory.hpp>
#include <dstl/numeric.hpp>
#include <dstl/runtime.hpp>
#include <dstl/vector.hpp>
#include <dstl/view.hpp>
