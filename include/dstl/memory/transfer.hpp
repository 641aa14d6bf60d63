// Moves elements between and within memories without launching a kernel, so that g++ can build it.
#pragma once

#include <algorithm>
#include <dstl/memory/buffer.hpp>
#include <dstl/memory/rectangles.hpp>

namespace dstl::detail {

/// The most host memory that one transfer takes for converting and packing.
inline constexpr index staging_bytes = index{4} << 20U;

template <class I, class T>
concept array_of = std::contiguous_iterator<I> && std::is_same_v<value_of<I>, T>;

/// Under `DSTL_CHECKED`, refuses device memory that arrives as a plain pointer.
template <class I>
void expect_host_memory([[maybe_unused]] const I& it) {
#ifdef DSTL_CHECKED
  if constexpr (std::is_pointer_v<I>) {
    if (is_device_memory(it)) {
      throw std::invalid_argument(
          "dstl: a raw pointer means host memory, but this one is on the device; wrap it in "
          "dstl::device_ptr");
    }
  }
#endif
}

template <class T>
host_scratch<T> staging_chunk(index n) {
  return host_scratch<T>(static_cast<std::size_t>(smaller(n, divide_up(staging_bytes, size_of<T>))));
}

/// Copies `n` host elements to the device, converting them. Only pinned memory is still being read
/// when it returns.
template <class From, addressable To>
void upload(From from, index n, To to, stream_handle stream) {
  using element = value_of<To>;
  if (n == 0) return;
  if constexpr (array_of<From, element>) {
    copy_rectangles(std::to_address(from), n, to, stream);
    if (is_pageable(std::to_address(from))) wait(stream);
  } else {
    const auto chunk = staging_chunk<element>(n);
    for (index done = 0; done < n;) {
      const index count = smaller(n - done, static_cast<index>(chunk.size()));
      for (index i = 0; i < count; ++i, ++from) {
        ::new (static_cast<void*>(chunk.data() + i)) element(static_cast<element>(*from));
      }
      copy_rectangles(chunk.data(), count, to + done, stream);
      wait(stream);
      done += count;
    }
  }
}

/// Copies `n` device elements to the host, converting them, and returns the end of the output. Only
/// pinned memory is still being written when it returns.
template <addressable From, class To>
To download(From from, index n, To to, stream_handle stream) {
  using element = value_of<From>;
  if (n == 0) return to;
  if constexpr (array_of<To, element>) {
    copy_rectangles(from, n, std::to_address(to), stream);
    if (is_pageable(std::to_address(to))) wait(stream);
    return to + n;
  } else {
    const auto chunk = staging_chunk<element>(n);
    for (index done = 0; done < n;) {
      const index count = smaller(n - done, static_cast<index>(chunk.size()));
      copy_rectangles(from + done, count, chunk.data(), stream);
      wait(stream);
      to = std::copy_n(chunk.data(), count, to);
      done += count;
    }
    return to;
  }
}

/// Whether `transfer` can do this copy: converting on the device, or computing there, takes a kernel.
template <class From, class To>
concept transferable =
    (!is_device_iterator_v<From> || addressable<unwrapped_t<From>>) &&
    (!is_device_iterator_v<To> || addressable<unwrapped_t<To>>) &&
    (!is_device_iterator_v<From> || !is_device_iterator_v<To> ||
     std::is_same_v<value_of<From>, value_of<To>>);

/// Copies `n` elements from any memory to any memory, and returns the end of the output.
/// Device ranges may overlap. The copy may still be running on `stream`.
template <class From, class To>
  requires transferable<From, To>
To transfer(From from, index n, To to, stream_handle stream) {
  if constexpr (!is_device_iterator_v<From> && !is_device_iterator_v<To>) {
    return std::copy_n(from, n, to);
  } else if constexpr (!is_device_iterator_v<To>) {
    return download(unwrap(from), n, to, stream);
  } else if constexpr (!is_device_iterator_v<From>) {
    upload(from, n, unwrap(to), stream);
    return to + n;
  } else {
    if (may_overlap(unwrap(from), unwrap(to), n)) {
      const auto between = scratch_in<value_of<To>, space::device>(n, stream);
      copy_rectangles(unwrap(from), n, between.data(), stream);
      copy_rectangles(between.data(), n, unwrap(to), stream);
    } else {
      copy_rectangles(unwrap(from), n, unwrap(to), stream);
    }
    return to + n;
  }
}

/// Writes `n` copies of `value` to `to`: a seed from the host, then copies that double it. `to` is
/// contiguous, or the start of a pitched range.
template <class To>
void replicate(To to, index n, const value_of<To>& value, stream_handle stream) {
  using element = value_of<To>;
  if constexpr (!is_device_iterator_v<To>) {
    for (index i = 0; i < n; ++i) assign(to[i], value);
  } else if (n > 0) {
    if constexpr (is_contiguous_v<To> && std::is_scalar_v<element>) {
      const auto* bytes = reinterpret_cast<const unsigned char*>(&value);
      if (std::equal(bytes + 1, bytes + sizeof value, bytes)) {
        return set_bytes(unwrap(to), bytes[0], n * size_of<element>, stream);
      }
    }
    const index row = leading_rectangle(unwrap(to), n).width;
    const index seeded = smaller(row, divide_up(16384, size_of<element>));
    const host_scratch<element> seed(static_cast<std::size_t>(seeded));
    replicate(seed.data(), seeded, value, stream);
    upload(seed.data(), seeded, unwrap(to), stream);
    for (index done = seeded; done < n;) {
      // Once the first row is full, whole rows double, and each step is one rectangle.
      const index count = smaller(done, (done < row ? row : n) - done);
      copy_rectangles(unwrap(to), count, unwrap(to) + done, stream);
      done += count;
    }
  }
}

}  // namespace dstl::detail
