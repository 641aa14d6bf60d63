// Algorithms that write a range without reading it.
#pragma once

#include <numeric>

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/iterator/transform_iterator.hpp>

namespace dstl {
namespace detail {

DSTL_BODY void fill_elements(auto executor, index n, auto out, const auto& value) {
  slot<value_of<decltype(out)>> element{};
  assign(element.value, value);
  copy_apart(executor, n, constant_iterator(element.value), out);
}

struct fill_definition : signature<takes::in_place, takes::value> {
  DSTL_STANDARD(fill)
  DSTL_BODY static void run(auto executor, auto& range, const auto& value) {
    fill_elements(executor, range.size(), range.begin(), value);
  }
};

struct fill_n_definition : signature<takes::output, takes::count, takes::value> {
  DSTL_STANDARD(fill_n)
  DSTL_BODY static auto run(auto executor, auto& out, index n, const auto& value) {
    fill_elements(executor, n, out.open(n), value);
    return out.close(n);
  }
};

/// Only device code sees a `__device__` lambda's real type, so the choice is made here.
template <class Out, class Generator>
struct generate_at {
  Out out;
  index n;
  Generator generator;

  DSTL_FN void operator()(index i) {
    if constexpr (std::is_invocable_v<const Generator&>) {
      assign(out[i], generator());
    } else if (i == 0) {
      for (; i < n; ++i) assign(out[i], generator());
    }
  }
};

DSTL_BODY void generate_elements(auto executor, index n, auto out, auto generator) {
  for_each_index(executor, n, generate_at<decltype(out), decltype(generator)>{out, n, generator});
}

struct generate_definition : signature<takes::in_place, takes::function> {
  DSTL_STANDARD(generate)
  DSTL_BODY static void run(auto executor, auto& range, auto generator) {
    generate_elements(executor, range.size(), range.begin(), generator);
  }
};

struct generate_n_definition : signature<takes::output, takes::count, takes::function> {
  DSTL_STANDARD(generate_n)
  DSTL_BODY static auto run(auto executor, auto& out, index n, auto generator) {
    generate_elements(executor, n, out.open(n), generator);
    return out.close(n);
  }
};

template <class T>
struct offset_from {
  T start;

  DSTL_FN T operator()(index i) const {
    if constexpr (std::is_floating_point_v<T>) {
      return start + static_cast<T>(i);
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<std::size_t>(start) + static_cast<std::size_t>(i));
    } else {
      return start + i;
    }
  }
};

template <class T>
struct incrementing {
  T next;

  DSTL_FN T operator()() {
    const T current = next;
    ++next;
    return current;
  }
};

struct iota_definition : signature<takes::in_place, takes::value> {
  DSTL_STANDARD(iota)
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN static void run(auto executor, auto& range, const T& start) {
    if constexpr (std::is_arithmetic_v<T> || std::random_access_iterator<T>) {
      map(executor, range.size(), range.begin(), offset_from<T>{start}, positions());
    } else {
      generate_elements(executor, range.size(), range.begin(), incrementing<T>{start});
    }
  }
};

}  // namespace detail

/// `fill(range, value)`
DSTL_CONSTANT detail::algorithm<detail::fill_definition> fill{};
/// `fill_n(out, n, value)` gives the end of what it wrote.
DSTL_CONSTANT detail::algorithm<detail::fill_n_definition> fill_n{};
/// `generate(range, g)` stores `g()` in each element. A generator with state, such as a `mutable`
/// lambda, is called in order by one thread; any other is called in parallel.
DSTL_CONSTANT detail::algorithm<detail::generate_definition> generate{};
/// `generate_n(out, n, g)`
DSTL_CONSTANT detail::algorithm<detail::generate_n_definition> generate_n{};
/// `iota(range, start)` stores `start`, `start + 1`, and so on.
DSTL_CONSTANT detail::algorithm<detail::iota_definition> iota{};

}  // namespace dstl
