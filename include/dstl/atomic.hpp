// Provides `dstl::atomic_add` and the other atomic operations.
#pragma once

#include <dstl/algorithm/atomic.hpp>
