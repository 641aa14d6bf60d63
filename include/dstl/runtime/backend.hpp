// Raw allocation, byte copies and waiting. Both back ends supply the same functions.
#pragma once

#ifdef DSTL_BACKEND_HOST
#include <dstl/runtime/host_backend.hpp>
#else
#include <dstl/runtime/cuda_backend.hpp>
#endif
