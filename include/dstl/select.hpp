// Provides functions that select, assign and transpose parts of containers.
#pragma once

#include <dstl/container/assign.hpp>
#include <dstl/container/select.hpp>
#include <dstl/container/transpose.hpp>
