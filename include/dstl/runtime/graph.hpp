// Includes the selected back end's graphs.
#pragma once

#include <dstl/runtime/config.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <dstl/runtime/cuda/graph.hpp>
#else
#include <dstl/runtime/replayed_graph.hpp>
#endif
