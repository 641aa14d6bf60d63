// dstl::unordered_set, set_view and hash.
#pragma once

#include <dstl/container/unordered_set.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
