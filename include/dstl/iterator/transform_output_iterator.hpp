// `transform_output_iterator`: applies a function to each value as it is written.
#pragma once

#include <dstl/iterator/transform_iterator.hpp>

namespace dstl {
namespace detail {

/// The reference of a `transform_output_iterator`. Assigning `x` to it stores `function(x)`.
template <class I, class F>
struct transforming_reference {
  I place;
  mutable F function;

  transforming_reference& operator=(const transforming_reference&) = delete;
  template <class T>
  DSTL_FN const transforming_reference& operator=(const T& value) const {
    if constexpr (space_of<I> == space::host) {
      assign_unchecked(value);
    } else {
      assign(*place, function(value));
    }
    return *this;
  }

 private:
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN void assign_unchecked(const T& value) const {
    *place = function(value);
  }
};

template <class I, class F>
inline constexpr bool is_proxy<transforming_reference<I, F>> = true;

template <class Parameter>
std::remove_cvref_t<Parameter> only_one_of(type_list<Parameter>);

/// The type that a value may be converted to before it is passed to `F`. This is the type of the
/// function's only parameter if that can be deduced, and otherwise `any_value`.
template <class F>
struct parameter_of : std::type_identity<any_value> {};
template <class F>
  requires(!is_device_lambda<typename innermost<F>::type>) &&
          requires { detail::only_one_of(parameters_of<F>{}); }
struct parameter_of<F> : std::type_identity<decltype(detail::only_one_of(parameters_of<F>{}))> {};

}  // namespace detail

/// `transform_output_iterator(base, f)`
///
/// An output iterator that turns `*it = x` into `*base = f(x)`, so `f` runs inside the kernel that
/// writes the output. The iterator cannot be read. If `f` is generic, the output must be in the
/// same memory as the call's inputs.
///
/// @snippet doc/ranges.cu transform_output
template <detail::random_access I, std::copy_constructible F>
class transform_output_iterator
    : public detail::iterator_facade<transform_output_iterator<I, F>,
                                     typename detail::parameter_of<F>::type,
                                     detail::transforming_reference<I, F>, detail::space_of<I>> {
 public:
  transform_output_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN transform_output_iterator(I base, const F& f) : base_(base), function_(f) {}

  [[nodiscard]] DSTL_FN const I& base() const { return base_; }

  DSTL_EITHER_SIDE
  DSTL_FN detail::transforming_reference<I, F> operator*() const {
    return {base_, function_.get()};
  }
  DSTL_FN static auto& cursor(auto& it) { return it.base_; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    if constexpr (is_device_iterator_v<I> && !is_host_backend) {
      auto checked = detail::for_kernels(detail::device_twin<F>::of(function_.get()));
      return transform_output_iterator<detail::unwrapped_t<I>, decltype(checked)>(
          detail::unwrap(base_), checked);
    } else {
      return transform_output_iterator<detail::unwrapped_t<I>, F>(detail::unwrap(base_),
                                                                  function_.get());
    }
  }
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    detail::for_each_footprint(base_, n, visit);
  }

 private:
  I base_{};
  detail::function_box<F> function_;
};

namespace detail {

struct make_transform_output_function {
  DSTL_EITHER_SIDE
  template <random_access I, std::copy_constructible F>
  DSTL_FN transform_output_iterator<I, F> operator()(I base, F f) const {
    return {base, f};
  }
};

}  // namespace detail

/// `make_transform_output_iterator(base, f)`
///
/// Returns a `transform_output_iterator`. The name matches Thrust's.
DSTL_CONSTANT detail::make_transform_output_function make_transform_output_iterator{};

}  // namespace dstl
