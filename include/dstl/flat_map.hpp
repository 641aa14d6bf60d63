// Provides the sorted map `dstl::flat_map` and its view.
#pragma once

#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/container/flat_map.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
