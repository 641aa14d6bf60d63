// Provides `dstl::array`, a container of fixed size in device memory.
#pragma once

#include <dstl/container/array.hpp>
#include <dstl/container/host_access.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/io/print.hpp>
