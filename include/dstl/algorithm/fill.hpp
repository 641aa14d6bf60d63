// Algorithms that write a range without reading it.
#pragma once

#include <numeric>

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/primitive/in_turn.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl {
namespace detail {

/// Stores `value` in `n` elements. The value is converted to the element type once, beforehand, if
/// it can replace a whole element or cannot be passed to a kernel.
DSTL_BODY void fill_elements(auto executor, extent auto n, auto out, const auto& value) {
  using element = value_of<decltype(out)>;
  if constexpr (replaced_by<element, decltype(value)> || !storable<std::decay_t<decltype(value)>>) {
    slot<element> converted{};
    assign(converted.value, value);
    copy_apart(executor, n, constant_iterator(converted.value), out);
  } else {
    copy_apart(executor, n, constant_iterator<std::decay_t<decltype(value)>>(value), out);
  }
}

struct fill_definition : never_waits<signature<takes::in_place, takes::value>> {
  DSTL_STANDARD(fill)
  DSTL_BODY static void run(auto executor, sequence auto& range, const auto& value) {
    fill_elements(executor, range.size(), range.begin(), value);
  }
};

struct fill_n_definition : signature<takes::output, takes::count, takes::value> {
  DSTL_STANDARD(fill_n)
  DSTL_BODY static auto run(auto executor, sequence auto& out, index n, const auto& value) {
    fill_elements(executor, n, out.open(n), value);
    return out.close(n);
  }
};

/// Fills `out` from a generator: in parallel if the generator is callable when `const`, and
/// otherwise in order from the thread for position 0. The choice is made here because only device
/// code sees the real type of a `__device__` lambda.
template <class Executor, class Size, class Out, class Generator, class Watched>
struct generate_at {
  Out out;
  Size n;
  Generator generator;
  Watched watched;

  DSTL_FN void operator()(index i) {
    if constexpr (std::is_invocable_v<const Generator&>) {
      assign(out[i], watched());
    } else if (i == 0) {
      const auto make = [&]<class To>(To&& to) { assign(static_cast<To&&>(to), generator()); };
      detail::for_each_in_turn<Executor, false>(detail::settled(n), make, out);
    }
  }
};

DSTL_BODY void generate_elements(auto executor, extent auto n, auto out, auto generator) {
  auto own = detail::watched(executor, generator);
  detail::for_each_index(executor, n,
                         generate_at<decltype(executor), decltype(n), decltype(out),
                                     decltype(generator), decltype(own)>{out, n, generator, own});
}

struct generate_definition : never_waits<signature<takes::in_place, takes::function>> {
  DSTL_STANDARD(generate)
  DSTL_BODY static void run(auto executor, sequence auto& range, auto generator) {
    generate_elements(executor, range.size(), range.begin(), generator);
  }
};

struct generate_n_definition : signature<takes::output, takes::count, takes::function> {
  DSTL_STANDARD(generate_n)
  DSTL_BODY static auto run(auto executor, sequence auto& out, index n, auto generator) {
    generate_elements(executor, n, out.open(n), generator);
    return out.close(n);
  }
};

/// Computes `start + i`, so that `iota` can run in parallel. Integers wrap around on overflow.
template <class T>
struct offset_from {
  T start;

  DSTL_FN T operator()(index i) const {
    if constexpr (floating<T>) {
      return detail::convert<T>(detail::widened(start) + static_cast<widened_t<T>>(i));
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<std::size_t>(start) + static_cast<std::size_t>(i));
    } else {
      return start + i;
    }
  }
};

/// The generator that `iota` uses for types that can only be incremented.
template <class T>
struct incrementing {
  T next;

  DSTL_FN T operator()() {
    const T current = next;
    ++next;
    return current;
  }
};

struct iota_definition : never_waits<signature<takes::in_place, takes::value>> {
  DSTL_STANDARD(iota)
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN static void run(auto executor, auto& range, const T& start) {
    if constexpr (number<T> || std::random_access_iterator<T>) {
      detail::map(executor, range.size(), range.begin(), offset_from<T>{start}, positions());
    } else {
      generate_elements(executor, range.size(), range.begin(), incrementing<T>{start});
    }
  }
};

}  // namespace detail

/// `fill([executor,] range, value)`
///
/// Stores `value` in each element. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu fill
DSTL_CONSTANT detail::algorithm<detail::fill_definition> fill{};

/// `fill_n([executor,] out, n, value) -> output iterator`
///
/// Stores `value` in the first `n` elements. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu fill
DSTL_CONSTANT detail::algorithm<detail::fill_n_definition> fill_n{};

/// `generate([executor,] range, g)`
///
/// Stores the result of `g()` in each element. A generator with state, such as a `mutable` lambda,
/// is called in order by one thread. Any other generator is called in parallel. For random numbers,
/// use `generate_random`.
///
/// @snippet doc/algorithms.cu generate
DSTL_CONSTANT detail::algorithm<detail::generate_definition> generate{};

/// `generate_n([executor,] out, n, g) -> output iterator`
///
/// Like `generate`, but writes only the first `n` elements.
///
/// @snippet doc/algorithms.cu generate
DSTL_CONSTANT detail::algorithm<detail::generate_n_definition> generate_n{};

/// `iota([executor,] range, start)`
///
/// Stores `start`, `start + 1` and so on, in one pass. The pass is parallel if `start` is a number
/// or a random-access iterator, and runs on one thread otherwise.
///
/// @snippet doc/algorithms.cu fill
DSTL_CONSTANT detail::algorithm<detail::iota_definition> iota{};

}  // namespace dstl
