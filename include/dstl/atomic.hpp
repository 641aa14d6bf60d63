// dstl::atomic_add and its kin.
#pragma once

#include <dstl/algorithm/atomic.hpp>
