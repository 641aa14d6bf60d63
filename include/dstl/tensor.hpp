// dstl::tensor, and its ranks 2 and 3: matrix and cube.
#pragma once

#include <dstl/container/host_access.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/tensor.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/io/print.hpp>
