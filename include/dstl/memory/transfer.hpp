// Copies elements within and between host and device memory. Nothing here launches a kernel, so an
// ordinary compiler such as g++ can build it.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/memory/buffer.hpp>
#include <dstl/memory/rectangles.hpp>
#include <dstl/memory/staging.hpp>

namespace dstl {
template <detail::random_access I>
class strided_iterator;
template <detail::random_access... Iterators>
class zip_iterator;
}  // namespace dstl

namespace dstl::detail {

template <class I, class T>
concept array_of = array_iterator<I> && std::is_same_v<value_of<I>, T>;

/// Throws `std::invalid_argument` if a raw pointer or a `std::span` iterator points to device
/// memory.
template <class I>
void expect_host_memory([[maybe_unused]] const I& it) {
  if constexpr (array_iterator<I> && !is_device_iterator_v<I>) {
    if (is_device_memory(const_cast<const value_of<I>*>(std::to_address(it)))) {
      throw std::invalid_argument(
          "dstl: a raw pointer means host memory, but this one is on the device; wrap it in "
          "dstl::device_ptr");
    }
  }
}

/// The stream on which a transfer is queued. If `may_wait` is false, a copy to or from pinned
/// memory may still be running when the transfer returns.
struct queue {
  stream_handle stream = default_stream();
  bool may_wait = true;
};

/// Passes a copy that needs no conversion straight to the runtime. Returns false, having copied
/// nothing, if going through the staging buffers would be faster.
template <class From, class To>
bool copy_directly(const From& from, index n, const To& to, const void* host_side, queue in) {
  if (in.may_wait || (recording::current != nullptr && is_pageable(host_side)))
    recording::require_none();
  // With less data or fewer threads than this, copying in parallel does not make up for the extra
  // pass through a staging buffer.
  const bool is_large =
      n * size_of<value_of<To>> >= 4 * staging_buffer_bytes && usable_transfer_threads() > 2;
  if (is_large && is_pageable(host_side)) return false;
  copy_rectangles(from, n, to, in.stream);
  if (in.may_wait || is_pageable(host_side)) wait(in.stream);
  return true;
}

template <class I>
concept deque_iterator = std::is_same_v<I, typename std::deque<value_of<I>>::iterator> ||
                         std::is_same_v<I, typename std::deque<value_of<I>>::const_iterator>;

/// Whether an iterator is known only to access distinct elements in memory. Any other iterator may
/// run a user's function, which must be called in order and on the caller's thread.
template <class I>
inline constexpr bool only_reaches_memory = false;
template <class I>
  requires array_iterator<I> || has_layout<I, pitched> || has_layout<I, strided> ||
               (random_access<I> && std::is_lvalue_reference_v<std::iter_reference_t<I>> &&
                deque_iterator<I>)
inline constexpr bool only_reaches_memory<I> = true;
template <class I>
inline constexpr bool only_reaches_memory<std::reverse_iterator<I>> = only_reaches_memory<I>;
template <class I>
inline constexpr bool only_reaches_memory<std::move_iterator<I>> = only_reaches_memory<I>;
template <class I>
inline constexpr bool only_reaches_memory<dstl::reverse_iterator<I>> = only_reaches_memory<I>;
template <class I>
inline constexpr bool only_reaches_memory<strided_iterator<I>> = only_reaches_memory<I>;
template <class... Iterators>
inline constexpr bool only_reaches_memory<zip_iterator<Iterators...>> =
    (only_reaches_memory<Iterators> && ...);

/// A host iterator whose part in a transfer of `Element`s can be split among threads. Only numbers
/// may be converted, because converting a class may also run a user's function.
template <class I, class Element>
concept shareable = only_reaches_memory<I> && (std::is_same_v<value_of<I>, Element> ||
                                               (number<value_of<I>> && number<Element>));

/// Works like `convert`, but allows host-only conversions. `convert` cannot use those, because
/// kernels call it.
template <class T, class From>
T convert_on_host(From&& value) {
  if constexpr (meet_in_float<T, std::remove_cvref_t<From>>) {
    return detail::convert<T>(value);
  } else {
    return static_cast<T>(std::forward<From>(value));
  }
}

/// Copies `n` host elements to the device, converting them and packing them into staging buffers as
/// needed.
template <class From, addressable To>
void upload(From from, index n, To to, queue in) {
  using element = value_of<To>;
  if (n == 0) return;
  if constexpr (array_of<From, element>) {
    if (copy_directly(std::to_address(from), n, to, std::to_address(from), in)) return;
  }
  const auto pack = [&](chunk part, element* room) {
    if constexpr (array_of<From, element>) {
      std::memcpy(static_cast<void*>(room),
                  static_cast<const void*>(std::to_address(from) + part.first),
                  part.count * sizeof(element));
    } else if constexpr (shareable<From, element>) {
      const From source = from + part.first;
      for (index i = 0; i < part.count; ++i)
        ::new (room + i) element(detail::convert_on_host<element>(source[i]));
    } else {
      for (index i = 0; i < part.count; ++i) {
        // Never advance past the last element, or an input stream would lose a value.
        if (part.first + i > 0) ++from;
        ::new (room + i) element(detail::convert_on_host<element>(*from));
      }
    }
  };
  recording::require_none();
  chunk_queue chunks(n, size_of<element>, shareable<From, element>);
  chunks.run(in.stream, [&](staging_lease& lease) {
    int sent = 0;
    for (chunk part = chunks.next(); part.count > 0; part = chunks.next(), ++sent) {
      auto* room = lease.room<element>(sent % 2, part.count);
      if (sent >= 2) wait(lease.stream(sent % 2));
      pack(part, room);
      copy_rectangles(room, part.count, to + part.first, lease.stream(sent % 2));
    }
    for (int side = 0; side < smaller(sent, 2); ++side) wait(lease.stream(side));
  });
}

/// Works like `std::copy_n` on the host, and also converts to and from 16-bit floats.
template <class From, class To>
To copy_converting(From from, index n, To to) {
  if constexpr (requires { requires meet_in_float<value_of<From>, value_of<To>>; }) {
    for (index i = 0; i < n; ++i, ++to) {
      if (i > 0) ++from;
      *to = detail::convert<value_of<To>>(static_cast<value_of<From>>(*from));
    }
    return to;
  } else {
    return std::copy_n(from, n, to);
  }
}

/// Copies `n` device elements to the host, converting them as needed, and returns the end of the
/// output.
template <addressable From, class To>
To download(From from, index n, To to, queue in) {
  using element = value_of<From>;
  if (n == 0) return to;
  if constexpr (array_of<To, element>) {
    if (copy_directly(from, n, std::to_address(to), std::to_address(to), in)) return to + n;
  }
  const auto unpack = [&](chunk part, const element* room) {
    if constexpr (array_of<To, element>) {
      std::memcpy(static_cast<void*>(std::to_address(to) + part.first),
                  static_cast<const void*>(room), part.count * sizeof(element));
    } else if constexpr (shareable<To, element>) {
      detail::copy_converting(room, part.count, to + part.first);
    } else {
      to = detail::copy_converting(room, part.count, to);
    }
  };
  recording::require_none();
  chunk_queue chunks(n, size_of<element>, shareable<To, element>);
  chunks.run(in.stream, [&](staging_lease& lease) {
    const auto request = [&](int side) {
      const chunk part = chunks.next();
      if (part.count > 0)
        copy_rectangles(from + part.first, part.count, lease.room<element>(side, part.count),
                        lease.stream(side));
      return part;
    };
    chunk arriving = request(0);
    for (int side = 0; arriving.count > 0; side = 1 - side) {
      const chunk following = request(1 - side);
      wait(lease.stream(side));
      unpack(arriving, lease.room<element>(side, arriving.count));
      arriving = following;
    }
  });
  if constexpr (shareable<To, element>) to += n;
  return to;
}

/// Iterators that `transfer` can copy between. Converting or computing elements on the device is
/// excluded, because that needs a kernel.
template <class From, class To>
concept transferable = (!is_device_iterator_v<From> || addressable<unwrapped_t<From>>) &&
                       (!is_device_iterator_v<To> || addressable<unwrapped_t<To>>) &&
                       (!is_device_iterator_v<From> || !is_device_iterator_v<To> ||
                        std::is_same_v<value_of<From>, value_of<To>>);

/// Copies `n` elements from any memory to any memory, and returns the end of the output. Device
/// ranges may overlap. A copy within the device may still be running when this function returns.
template <class From, class To>
  requires transferable<From, To>
To transfer(From from, index n, To to, queue in) {
  if constexpr (!is_device_iterator_v<From> && !is_device_iterator_v<To>) {
    return detail::copy_converting(from, n, to);
  } else if constexpr (!is_device_iterator_v<To>) {
    return download(detail::unwrap(from), n, to, in);
  } else if constexpr (!is_device_iterator_v<From>) {
    upload(from, n, detail::unwrap(to), in);
    return to + n;
  } else {
    if (may_overlap(detail::unwrap(from), detail::unwrap(to), n)) {
      const auto between = scratch_in<value_of<To>, space::device>(n, in.stream);
      copy_rectangles(detail::unwrap(from), n, between.data(), in.stream);
      copy_rectangles(between.data(), n, detail::unwrap(to), in.stream);
    } else {
      copy_rectangles(detail::unwrap(from), n, detail::unwrap(to), in.stream);
    }
    return to + n;
  }
}

/// Writes `n` copies of `value` to `to` without a kernel. Uses a memset if the value allows one.
/// Otherwise uploads a few copies from the host, and doubles them repeatedly by copying on the
/// device. `to` must be contiguous, or the start of a pitched range.
template <class To>
void replicate(To to, index n, const value_of<To>& value, stream_handle stream) {
  using element = value_of<To>;
  if constexpr (!is_device_iterator_v<To>) {
    for (index i = 0; i < n; ++i) assign(to[i], value);
  } else if (n > 0) {
    if constexpr (is_contiguous_v<To> && (std::is_scalar_v<element> ||
                                          std::has_unique_object_representations_v<element>)) {
      const auto* bytes = &reinterpret_cast<const unsigned char&>(value);
      if (std::equal(bytes + 1, bytes + sizeof value, bytes)) {
        return set_bytes(detail::unwrap(to), bytes[0], n * size_of<element>, stream);
      }
      if constexpr (sizeof value == alignof(element) && (sizeof value == 2 || sizeof value == 4)) {
        std::conditional_t<sizeof value == 2, std::uint16_t, std::uint32_t> word = 0;
        std::memcpy(&word, bytes, sizeof word);
        return set_words(detail::unwrap(to), word, n, stream);
      }
    }
    const index row = leading_rectangle(detail::unwrap(to), n).width;
    // Uploading this much costs little more than one element, and saves many doubling steps.
    constexpr index seed_bytes = 16384;
    const index seeded = smaller(row, divide_up(seed_bytes, size_of<element>));
    const host_scratch<element> seed(static_cast<std::size_t>(seeded));
    replicate(seed.data(), seeded, value, stream);
    upload(seed.data(), seeded, detail::unwrap(to), {stream});
    for (index done = seeded; done < n;) {
      // Once the first row is full, each step doubles the number of rows with one 2D copy.
      const index count = smaller(done, (done < row ? row : n) - done);
      copy_rectangles(detail::unwrap(to), count, detail::unwrap(to) + done, stream);
      done += count;
    }
  }
}

}  // namespace dstl::detail
