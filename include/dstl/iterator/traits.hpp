// Iterator traits: which memory an iterator's elements are in, and whether they are contiguous.
#pragma once

#include <iterator>
#include <type_traits>

#include <dstl/utility/integer.hpp>

namespace dstl {
namespace detail {

/// Where an iterator's elements live, and how they are accessed.
enum class space : unsigned char {
  none,    ///< Computed rather than stored, so usable anywhere.
  raw,     ///< Behind a raw pointer: host memory in host code, and any memory in a kernel.
  host,    ///< Behind an iterator that dstl does not know, such as a std::list's.
  device,  ///< In device memory, accessed through a proxy.
  view     ///< In device memory, accessed through plain references in device code.
};

template <class I>
concept declares_space = requires { I::memory_space; };

/// An iterator whose `memory_space` is `space::device` or `space::view`.
template <class I>
concept declares_device_space =
    declares_space<I> && (I::memory_space == space::device || I::memory_space == space::view);

// The standard's iterator concepts take tens of milliseconds to compile for each type, so the
// concepts in this file try cheaper tests first.

template <class I>
concept object_pointer =
    std::is_same_v<I, std::remove_pointer_t<I>*> && std::is_object_v<std::remove_pointer_t<I>>;

/// An iterator that satisfies `std::contiguous_iterator`. None of dstl's own iterators does.
template <class I>
concept array_iterator = object_pointer<I> || (!declares_space<I> && std::contiguous_iterator<I>);

/// An iterator whose elements are adjacent and in order.
template <class I>
concept has_adjacent_elements = requires { requires I::contiguous; } || array_iterator<I>;

template <class I, class Tag>
concept has_category = std::derived_from<typename std::iterator_traits<I>::iterator_category, Tag>;

}  // namespace detail

/// Extends `std::iterator_traits` with `is_device_iterator` and `is_contiguous`. Specialise it to
/// make algorithms treat your own iterator as a device iterator. That iterator must be
/// random-access and usable in device code.
template <class I>
struct iterator_traits : std::iterator_traits<I> {
  using is_device_iterator = std::bool_constant<detail::declares_device_space<I>>;
  using is_contiguous = std::bool_constant<detail::has_adjacent_elements<I>>;
};

/// Whether an iterator's elements are in device memory.
template <class I>
inline constexpr bool is_device_iterator_v =
    iterator_traits<std::remove_cvref_t<I>>::is_device_iterator::value;

/// Whether an iterator's elements are adjacent and in order.
template <class I>
inline constexpr bool is_contiguous_v =
    iterator_traits<std::remove_cvref_t<I>>::is_contiguous::value;

template <class I>
struct iterator_traits<std::reverse_iterator<I>> : std::iterator_traits<std::reverse_iterator<I>> {
  using is_device_iterator = std::bool_constant<is_device_iterator_v<I>>;
  using is_contiguous = std::false_type;
};

template <class I>
struct iterator_traits<std::move_iterator<I>> : std::iterator_traits<std::move_iterator<I>> {
  using is_device_iterator = std::bool_constant<is_device_iterator_v<I>>;
  using is_contiguous = std::false_type;
};

namespace detail {

template <class I>
inline constexpr space space_of = is_device_iterator_v<I> ? space::device
                                  : std::is_pointer_v<I>  ? space::raw
                                                          : space::host;
template <declares_space I>
inline constexpr space space_of<I> = I::memory_space;

template <space Space, class... Iterators>
inline constexpr bool any_in = ((space_of<Iterators> == Space) || ...);

template <class I>
concept in_host_memory = any_in<space::raw, I> || any_in<space::host, I>;

/// The space of an adaptor that combines all of `Iterators`.
template <class... Iterators>
inline constexpr space common_space = any_in<space::view, Iterators...>     ? space::view
                                      : any_in<space::device, Iterators...> ? space::device
                                      : any_in<space::host, Iterators...>   ? space::host
                                      : any_in<space::raw, Iterators...>    ? space::raw
                                                                            : space::none;

/// Iterators that one adaptor can combine, because no kernel would then read host memory.
template <class... Iterators>
concept share_a_memory =
    common_space<Iterators...> != space::device || !(in_host_memory<Iterators> || ...);

/// A random-access iterator. The iterator category from before C++20 is accepted too, because many
/// proxy iterators have that category but do not satisfy the C++20 concept.
template <class I>
concept random_access =
    has_category<I, std::random_access_iterator_tag> || std::random_access_iterator<I>;

/// An iterator that is an instance of `Adaptor`, such as `std::reverse_iterator`.
template <class I, template <class> class Adaptor>
concept made_by = std::is_same_v<I, Adaptor<typename I::iterator_type>>;

/// An iterator whose range can be traversed more than once.
template <class I>
concept multi_pass = has_category<I, std::forward_iterator_tag> || std::forward_iterator<I>;

template <class I>
using value_of = std::iter_value_t<I>;

}  // namespace detail
}  // namespace dstl
