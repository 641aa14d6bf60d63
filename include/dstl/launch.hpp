// Provides `dstl::launch`, which runs your own kernels on CUDA or in the simulator.
#pragma once

#include <dstl/execution/launch.hpp>
