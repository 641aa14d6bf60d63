// Provides `dstl::graph` and `dstl::repeat_while`, which run many calls with one launch.
#pragma once

#include <dstl/algorithm/repeat_while.hpp>
#include <dstl/execution/graph.hpp>
