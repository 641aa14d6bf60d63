// Provides `dstl::dynamic_bitset`, a resizable array of bits, and its views.
#pragma once

#include <dstl/container/dynamic_bitset.hpp>
#include <dstl/vector.hpp>
