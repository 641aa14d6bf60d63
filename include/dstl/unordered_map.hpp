// dstl::unordered_map, map_view and hash.
#pragma once

#include <dstl/container/unordered_map.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
