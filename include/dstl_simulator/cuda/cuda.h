// In the simulator, <cuda_runtime.h> declares all that programs use from this header.
#pragma once

#include <cuda_runtime.h>
