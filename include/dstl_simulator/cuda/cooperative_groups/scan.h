// In the simulator, <cooperative_groups.h> has this header's functions.
#pragma once

#include <cooperative_groups.h>
