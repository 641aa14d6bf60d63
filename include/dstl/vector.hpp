// Provides `dstl::vector`, a resizable container in device memory.
#pragma once

#include <dstl/container/append.hpp>
#include <dstl/container/host_access.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/container/vector.hpp>
#include <dstl/io/print.hpp>
