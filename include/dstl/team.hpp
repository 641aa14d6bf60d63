// Provides `dstl::team`, whose collective operations take one value from each thread of a warp or
// block.
#pragma once

#include <dstl/algorithm/team.hpp>
