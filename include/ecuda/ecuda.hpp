// Provides ecuda's interface on top of dstl, so that a program written for ecuda builds unchanged.
#pragma once

#include <ecuda/detail/algorithms.hpp>
#include <ecuda/detail/containers.hpp>
#include <ecuda/detail/runtime.hpp>
