// Provides `dstl::soa_vector`, a vector of tuples with one array for each member, and its view.
#pragma once

#include <dstl/container/soa_vector.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
