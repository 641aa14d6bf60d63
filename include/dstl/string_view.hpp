// Provides `dstl::string_view`, `split`, `lines` and `strings`, for working with text.
#pragma once

#include <dstl/container/split.hpp>
#include <dstl/container/string_view.hpp>
#include <dstl/io/print_containers.hpp>
#include <dstl/vector.hpp>
