// Provides function objects that kernels can call, such as `dstl::plus` and `dstl::less`.
#pragma once

#include <dstl/utility/functional.hpp>
#include <dstl/utility/memberwise.hpp>
