// Provides the sorted set `dstl::flat_set` and its view.
#pragma once

#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/remove.hpp>
#include <dstl/container/flat_set.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
