// Provides the hash map `dstl::unordered_map`, its view `map_view`, and `dstl::hash`.
#pragma once

#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/container/hash/to_host.hpp>
#include <dstl/container/unordered_map.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
