// Provides `dstl::ragged_vector`, a container of rows that may differ in length.
#pragma once

#include <dstl/container/ragged_vector.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
