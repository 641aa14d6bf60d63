// Thrust's algorithms that copy, fill, transform or replace each element.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/algorithm/fill.hpp>
#include <dstl/algorithm/for_each.hpp>
#include <dstl/algorithm/replace.hpp>
#include <dstl/algorithm/rotate.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/thrust/stencil.hpp>
#include <dstl/utility/tuple_functions.hpp>

namespace dstl::detail::ported {

template <class I>
concept to_storable = iterator<I> && storable<value_of<I>>;

template <class T>
struct sequence_term {
  T start;
  T step;

  DSTL_FN T operator()(index i) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<T>(start + step * static_cast<T>(i));
    } else {
      return start + step * static_cast<std::size_t>(i);
    }
  }
};

template <class Result, class T>
struct replaced_if_chosen {
  T value;

  template <class Element>
  DSTL_FN Result operator()(const Element& element, bool is_chosen) const {
    return is_chosen ? detail::convert<Result>(value) : detail::convert<Result>(element);
  }
};

inline namespace DSTL_PER_COMPILER {

struct copy_call {
  DSTL_EITHER_SIDE
  template <iterator In, iterator Out>
  DSTL_FN static auto run(auto where, In first, In last, Out out) {
    // With no memory on either side, `dstl::copy` would launch a kernel whatever the executor.
    if constexpr (common_space<In, Out> == space::none) {
      return dstl::transform(where, first, last, out, identity{});
    } else {
      return dstl::copy(where, first, last, out);
    }
  }
};

struct copy_n_call {
  DSTL_EITHER_SIDE
  template <iterator In, iterator Out>
  DSTL_FN static auto run(auto where, In first, auto n, Out out) {
    if constexpr (common_space<In, Out> == space::none) {
      return copy_call::run(where, first, first + larger(any_index(n).value, 0), out);
    } else {
      return dstl::copy_n(where, first, n, out);
    }
  }
};

struct for_each_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto f) {
    dstl::for_each(where, first, last, f);
    return last;
  }
};

struct tabulate_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto f) {
    dstl::transform(where, positions(), positions() + detail::length(first, last), first, f);
  }
};

struct sequence_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last) {
    run(where, first, last, value_of<decltype(first)>(0));
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto start) {
    run(where, first, last, start, decltype(start)(1));
  }
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN static void run(auto where, iterator auto first, iterator auto last, T start, T step) {
    tabulate_call::run(where, first, last, sequence_term<T>{start, step});
  }
};

struct transform_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto f, auto predicate) {
    return dstl::transform_where(where, first, last, ported::mask_of(first, predicate), out, f);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, iterator auto out, auto f, auto predicate) {
    return dstl::transform_where(where, first, last, ported::mask_of(stencil, predicate), out, f);
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto second, iterator auto stencil, iterator auto out, auto f,
                            auto predicate) {
    const dstl::zip_iterator both(first, second);
    return run(where, both, both + (last - first), stencil, out, dstl::unzip(f), predicate);
  }
};

struct replace_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            const auto& old_value, const auto& new_value) {
    dstl::replace(where, first, last, ported::plain(old_value), ported::plain(new_value));
  }
};

struct replace_copy_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            const auto& old_value, const auto& new_value) {
    return dstl::replace_copy(where, first, last, out, ported::plain(old_value),
                              ported::plain(new_value));
  }
};

struct replace_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto predicate,
                            const auto& value) {
    dstl::replace_if(where, first, last, predicate, ported::plain(value));
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, auto predicate, const auto& value) {
    const dstl::constant_iterator values(ported::plain(value));
    transform_if_call::run(where, values, values + (last - first), stencil, first, identity{},
                           predicate);
  }
};

struct replace_copy_if_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, iterator auto out,
                            auto predicate, const auto& value) {
    return dstl::replace_copy_if(where, first, last, out, predicate, ported::plain(value));
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto stencil, iterator auto out, auto predicate,
                            const auto& value) {
    using element = value_of<decltype(first)>;
    using replacement = decltype(ported::plain(value));
    using written =
        std::conditional_t<number<value_of<decltype(out)>>, value_of<decltype(out)>, element>;
    return dstl::transform(where, first, last, ported::mask_of(stencil, predicate), out,
                           replaced_if_chosen<written, replacement>{ported::plain(value)});
  }
};

/// Assigning to raw memory constructs an element only if its type is `storable`.
struct uninitialized_copy_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            to_storable auto out) {
    return dstl::copy(where, first, last, out);
  }
};
struct uninitialized_copy_n_call {
  DSTL_BODY static auto run(auto where, iterator auto first, auto n, to_storable auto out) {
    return dstl::copy_n(where, first, n, out);
  }
};
struct uninitialized_fill_call {
  DSTL_BODY static auto run(auto where, to_storable auto first, iterator auto last,
                            const auto& value) {
    dstl::fill(where, first, last, ported::plain(value));
  }
};
struct uninitialized_fill_n_call {
  DSTL_BODY static auto run(auto where, to_storable auto first, auto n, const auto& value) {
    return dstl::fill_n(where, first, n, ported::plain(value));
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::copy_call> copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::copy_n_call> copy_n{};
DSTL_CONSTANT detail::ported::as_dstl_with_value<decltype(dstl::fill)> fill{};
DSTL_CONSTANT detail::ported::as_dstl_with_value<decltype(dstl::fill_n)> fill_n{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::generate)> generate{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::generate_n)> generate_n{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::for_each_call> for_each{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::for_each_n)> for_each_n{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::tabulate_call> tabulate{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::sequence_call> sequence{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::transform)> transform{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::transform_if_call> transform_if{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::replace_call> replace{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::replace_if_call> replace_if{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::replace_copy_call> replace_copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::replace_copy_if_call>
    replace_copy_if{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::reverse)> reverse{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::reverse_copy)> reverse_copy{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::swap_ranges)> swap_ranges{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::uninitialized_copy_call>
    uninitialized_copy{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::uninitialized_copy_n_call>
    uninitialized_copy_n{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::uninitialized_fill_call>
    uninitialized_fill{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::uninitialized_fill_n_call>
    uninitialized_fill_n{};

}  // namespace dstl::thrust
