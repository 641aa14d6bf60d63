// Random numbers that are the same on every back end.
#pragma once

#include <dstl/random/distributions.hpp>
#include <dstl/random/generate.hpp>
#include <dstl/utility/philox.hpp>
