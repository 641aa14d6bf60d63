// Outputs that a call sizes itself, because their length is known only part of the way through.
#pragma once

#include <dstl/container/vector.hpp>
#include <dstl/dispatch/algorithm.hpp>

namespace dstl::detail {

template <class R>
concept growable = requires(R& range, std::size_t n) { range.reserve(n), range.resize(n); };

/// A `dstl::vector` or `std::vector`, which the call resizes, or a bounded vector.
template <class R>
concept resized_output =
    any_range<R&> && !std::is_const_v<R> && (growable<R> || resizable_range<R>);

/// An executor that host code can pass.
template <class E>
concept launching_executor = host_side_executor<E> || std::same_as<E, automatic_t>;

/// Returns `total`, after checking that a `T` holds every position below `limit`.
template <class T, extent N>
N if_holds_positions(allocating auto executor, N total, extent auto limit) {
  if constexpr (known_to_host<decltype(limit)>) {
    require_holds<T>(larger(limit - 1, 0));
    return total;
  } else {
    return detail::if_holds<T>(executor, total, limit, -1);
  }
}

/// Passes outputs through dispatch, and calls `write(n, iterators...)`. The unused pointer makes
/// the call run on the device even if all the outputs are on the host.
template <class... Outputs>
struct write_definition
    : extension<never_waits<
          overlap_safe<signature<takes::input_along, takes::value, takes::value, Outputs...>>>> {
  static void run(auto executor, auto& /*pointer*/, extent auto total, const auto& write,
                  sequence auto&... outputs) {
    const auto n = detail::within(executor, total, outputs.size()...);
    write(n, outputs.open(n)...);
    (outputs.close(n), ...);
  }
};

/// Gives each output the length `total`, and calls `write(n, iterators...)` with iterators that
/// `executor` can use. `where` is the executor that the user passed. The host waits for `total`
/// unless all the outputs are bounded vectors. If an output cannot grow, none is changed.
template <launching_executor Where, allocating Executor, class Write, resized_output... Outputs>
void write_resized([[maybe_unused]] const Where& where, Executor executor, extent auto total,
                   const Write& write, Outputs&... outputs) {
  const auto call = [&](auto n) {
    const algorithm<write_definition<std::conditional_t<true, takes::output, Outputs>...>> run{};
    if constexpr (runs_on_device<Executor>) {
      run(where, device_ptr<const char>(), n, write, outputs...);
    } else {
      run(host, static_cast<const char*>(nullptr), n, write, outputs...);
    }
  };
  if constexpr ((resizable_range<Outputs> && ...)) {
    call(total);
  } else {
    const auto n = static_cast<std::size_t>(known_size(executor, total));
    const auto reserve = [&]<class Output>(Output& output) {
      if constexpr (growable<Output>) output.reserve(n);
      require_length(static_cast<index>(output.capacity()), static_cast<index>(n));
    };
    const auto resize = [&]<class Output>([[maybe_unused]] Output& output) {
      if constexpr (requires { output.resize(n, no_init); }) {
        output.resize(n, no_init);
      } else if constexpr (growable<Output>) {
        output.resize(n);
      }
    };
    (reserve(outputs), ...);
    (resize(outputs), ...);
    call(static_cast<index>(n));
  }
}

}  // namespace dstl::detail
