// Function objects that kernels can call.
#pragma once

#include <dstl/utility/functional.hpp>
