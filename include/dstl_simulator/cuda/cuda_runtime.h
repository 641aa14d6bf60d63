// The simulator's version of CUDA's main header. As under nvcc, every `.cu` file includes it
// automatically.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): CUDA programs use these names without `std::`.
#include <cmath>
// Before version 14, libstdc++ would make `std::lerp` global here. Many CUDA programs define their
// own.
#define lerp abs
#include <math.h>
#undef lerp
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
// NOLINTEND(modernize-deprecated-headers)

#include <dstl_simulator/runtime/device.hpp>
#include <dstl_simulator/runtime/launch.hpp>
#include <dstl_simulator/runtime/math.hpp>
#include <dstl_simulator/runtime/memory.hpp>
#include <dstl_simulator/runtime/streams.hpp>

#define CUDART_VERSION 13000  // NOLINT(modernize-macro-to-enum)
#define CUDART_CB
// Programs test this to learn whether they may use CUDA's syntax. dstl's own headers have already
// chosen their back end.
#ifdef DSTL_REWRITTEN
#define __CUDACC__
#endif
// NVIDIA's samples test for the real headers' include guards.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
