// Provides the allocators and `dstl::device_ptr`.
#pragma once

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/memory/allocator.hpp>
#include <dstl/memory/staging.hpp>
