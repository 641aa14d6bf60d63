// dstl::team, the collectives on one value from each thread.
#pragma once

#include <dstl/algorithm/team.hpp>
