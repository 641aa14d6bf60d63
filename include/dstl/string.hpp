// Provides `dstl::string`, which owns text in device memory, and everything in string_view.hpp.
#pragma once

#include <dstl/container/string.hpp>
#include <dstl/string_view.hpp>
