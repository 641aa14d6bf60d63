// Includes the selected back end. Every back end supplies the same functions for devices, streams,
// events, raw memory and byte copies.
#pragma once

#include <dstl/runtime/config.hpp>

#ifdef DSTL_BACKEND_HOST
#include <dstl/runtime/host/backend.hpp>
#elif defined(DSTL_BACKEND_SIMULATOR)
#include <dstl/runtime/simulator/backend.hpp>
#else
#include <dstl/runtime/cuda/backend.hpp>
#endif
