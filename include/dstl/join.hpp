// Provides `join` and `unique_inverse`, which match keys and size their own outputs.
#pragma once

#include <dstl/container/join.hpp>
#include <dstl/container/unique_inverse.hpp>
