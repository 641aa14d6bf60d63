// Provides `dstl::inline_array`, a fixed-size array that stores its elements inside the object.
#pragma once

#include <dstl/container/inline_array.hpp>
#include <dstl/io/print_containers.hpp>
