// ecuda's containers, allocators and iterator utilities, as aliases of dstl's.
#pragma once

#include <dstl/array.hpp>
#include <dstl/iterator.hpp>
#include <dstl/memory.hpp>
#include <dstl/tensor.hpp>
#include <dstl/vector.hpp>

namespace ecuda {

// NOLINTBEGIN(misc-unused-using-decls)
using dstl::advance;
using dstl::array;
using dstl::device_allocator;
using dstl::distance;
using dstl::iterator_traits;
using dstl::pair;
using dstl::vector;
using std::false_type;
using std::true_type;
// NOLINTEND(misc-unused-using-decls)

template <class T>
using device_pitch_allocator = dstl::pitch_allocator<T>;
template <class T, unsigned Flags = 0>
using host_allocator = dstl::pinned_allocator<T, Flags>;
template <class T, class Allocator = device_pitch_allocator<T>>
using matrix = dstl::matrix<T, Allocator>;
template <class T, class Allocator = device_pitch_allocator<T>>
using cube = dstl::cube<T, Allocator>;

}  // namespace ecuda
