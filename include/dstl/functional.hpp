// Function objects that kernels can call.
#pragma once

#include <dstl/execution/functional.hpp>
