// dstl::ragged_vector.
#pragma once

#include <dstl/container/ragged_vector.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
