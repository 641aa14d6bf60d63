// Lets the host back end compile functions that are marked `__host__ __device__`, as the function
// objects of a Thrust program are. CUDA and the simulator define these words themselves.
#pragma once

#include <dstl/runtime/config.hpp>

#if defined(DSTL_BACKEND_HOST) && !defined(DSTL_CUDA_COMPILER)
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#endif
