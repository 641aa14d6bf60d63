// Provides iterator traits, iterator adaptors, and views that compose with `|`.
#pragma once

#include <dstl/iterator/back_inserter.hpp>
#include <dstl/iterator/device_ptr.hpp>
#include <dstl/iterator/distance.hpp>
#include <dstl/iterator/generated.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/iterator/traits.hpp>
#include <dstl/iterator/transform_output_iterator.hpp>
#include <dstl/iterator/views.hpp>
#include <dstl/utility/pair.hpp>
#include <dstl/utility/tuple_functions.hpp>
