// Copies between any two ranges, each of which may be in host or device memory.
#pragma once

#include <dstl/iterator/appending.hpp>
#include <dstl/iterator/range.hpp>
#include <dstl/memory/transfer.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// The most device memory that staging takes at a time.
inline constexpr index device_staging_bytes = index{16} << 20U;

/// Copies between the host and a device range that is not contiguous. The data goes through a
/// contiguous device buffer, which a kernel packs or unpacks.
template <allocating Executor, class From, class To>
To transfer_packed(Executor device, From from, index n, To to) {
  using element = value_of<std::conditional_t<in_host_memory<To>, From, To>>;
  const index length = multi_pass<From> ? divide_up(device_staging_bytes, size_of<element>) : n;
  const auto packed = scratch<element>(device, smaller(n, length));
  while (n > 0) {
    const index count = smaller(n, length);
    if constexpr (in_host_memory<To>) {
      copy_apart(device, count, detail::unwrap(from), packed.data());
      to = transfer(packed.begin(), count, to, {device.stream, device.may_wait});
    } else {
      transfer(from, count, packed.begin(), {device.stream, device.may_wait});
      copy_apart(device, count, packed.data(), detail::unwrap(to));
      to = to + count;
    }
    n -= count;
    if (n > 0) from = detail::advanced(from, count);
  }
  return to;
}

/// Copies `n` elements between any two of the user's iterators, and returns the end of the output.
/// It launches a kernel only where that is necessary or faster. The copy may still be running when
/// this function returns.
template <allocating Executor, class From, class To>
To copy_between(Executor device, From from, index n, To to) {
  constexpr bool on_device = !in_host_memory<From> && !in_host_memory<To>;
  // The runtime's own copies are slow on short rows, so a kernel packs ranges that are not
  // contiguous.
  constexpr bool is_dense = (in_host_memory<From> || is_contiguous_v<From>) &&
                            (in_host_memory<To> || is_contiguous_v<To>);
  if constexpr (on_device && can_run_on_device<From>) {
    copy_forward(device, n, detail::unwrap(from), detail::unwrap(to));
    return to + n;
  } else if constexpr (transferable<From, To> && (is_dense || !can_run_on_device<From>)) {
    return transfer(from, n, to, {device.stream, device.may_wait});
  } else if constexpr (can_run_on_device<From>) {
    return transfer_packed(device, from, n, to);
  } else {
    require_kernels<From>();
    return to;
  }
}

/// If only the device knows the length, both ranges are on the device, and the end is not returned.
template <allocating Executor, class From, class To>
To copy_between(Executor device, From from, device_size n, To to) {
  copy_forward(device, n, detail::unwrap(from), detail::unwrap(to));
  return to;
}

/// Appends `n` elements through an inserter of a device vector. The copy is complete when this
/// function returns.
template <allocating Executor, class From, class To>
  requires appends_to_device<To>
To copy_between(Executor device, From from, index n, To to) {
  using element = typename To::container_type::value_type;
  auto& container = detail::container_of(to);
  // Converting a class may need host code, so such elements are converted on the host.
  constexpr bool needs_no_host_code =
      std::is_same_v<value_of<From>, element> ||
      (can_run_on_device<From> && number<value_of<From>> && number<element>);
  if constexpr (random_access<From> && needs_no_host_code) {
    wait(device.stream);
    container.insert(container.end(), from, from + n);
  } else {
    std::vector<element> converted;
    copy_between(device, from, n, std::back_inserter(converted));
    container.append_range(converted);
  }
  return to;
}

}  // namespace dstl::detail
