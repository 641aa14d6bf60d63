// Iterator traits, adaptors and pipes.
#pragma once

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/iterator/distance.hpp>
#include <dstl/iterator/generated.hpp>
#include <dstl/iterator/pair.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/iterator/traits.hpp>
#include <dstl/iterator/tuple.hpp>
#include <dstl/iterator/views.hpp>
