// dstl::inline_array.
#pragma once

#include <dstl/container/inline_array.hpp>
#include <dstl/io/print_containers.hpp>
