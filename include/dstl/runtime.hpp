// Provides streams, events, device management and error types.
#pragma once

#include <dstl/runtime/device.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/runtime/event.hpp>
#include <dstl/runtime/stream.hpp>
