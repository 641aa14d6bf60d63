// Provides `dstl::view` and `dstl::slice`, which refer to elements without owning them.
#pragma once

#include <dstl/container/relations.hpp>
#include <dstl/container/slice.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/io/print.hpp>
