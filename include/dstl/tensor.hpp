// Provides the multidimensional container `dstl::tensor`, and `matrix` and `cube`, which are
// tensors of rank 2 and 3.
#pragma once

#include <dstl/container/host_access.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/tensor.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/io/print.hpp>
