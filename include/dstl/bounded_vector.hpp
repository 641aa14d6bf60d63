// Provides `dstl::bounded_vector`, a vector whose size stays on the device.
#pragma once

#include <dstl/container/bounded_vector.hpp>
#include <dstl/vector.hpp>
