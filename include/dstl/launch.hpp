// dstl::launch, for kernels that run on CUDA and in the simulator.
#pragma once

#include <dstl/execution/launch.hpp>
