// Selections, assignment and transposition.
#pragma once

#include <dstl/container/assign.hpp>
#include <dstl/container/select.hpp>
#include <dstl/container/transpose.hpp>
