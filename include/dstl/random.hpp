// Provides random number generation that produces the same numbers on every back end.
#pragma once

#include <dstl/random/distributions.hpp>
#include <dstl/random/generate.hpp>
#include <dstl/utility/philox.hpp>
