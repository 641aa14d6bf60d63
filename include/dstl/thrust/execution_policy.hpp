// Thrust's execution policies, and the function object that turns a policy into dstl's executor.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/thrust/iterator_facade.hpp>

namespace dstl::detail::ported {

/// The result of `on(stream)`.
struct stream_policy {
  stream_handle stream;
  bool waits;
};

/// The type of `device`, `cuda::par` and `cuda::par_nosync`.
template <bool Waits>
struct device_policy {
  [[nodiscard]] stream_policy on(stream_handle stream) const { return {stream, Waits}; }
};

struct host_policy {};
struct sequential_policy {};

template <class T>
concept iterator = shape_of<T>.iterator;

template <class T>
concept over_raw_pointers = iterator<T> && space_of<T> == space::raw;

/// A class that inherits from this and from a function object has an ambiguous call operator.
struct call_probe {
  void operator()();
};
template <class T>
struct probed : T, call_probe {};

template <class T>
concept has_call_operator =
    std::is_class_v<T> && !std::is_final_v<T> && !requires { &probed<T>::operator(); };

template <class T>
concept random_engine = requires(T& engine) { engine.discard(1); };

/// A program's function that may be device code alone, such as a lambda that a kernel defines.
template <class F>
concept may_be_kernel_code = !is_device_lambda<F> && !is_marked_lambda<F> && has_call_operator<F> &&
                             !from_library<twin_of<F>> && !has_parts<F> && !random_engine<F>;

/// What a policy says about the arguments of a call.
enum class policy_kind : unsigned char {
  other,
  device,     ///< A raw pointer means device memory.
  sequential  ///< The caller may be a kernel or host code.
};

/// Returns an argument as dstl is to get it.
DSTL_EITHER_SIDE
template <policy_kind Kind, class Arg>
DSTL_FN decltype(auto) passed(Arg&& argument) {
  using type = std::decay_t<Arg>;
  if constexpr (Kind == policy_kind::device && over_raw_pointers<type>) {
    return on_device<type>(argument);
  } else if constexpr (Kind == policy_kind::sequential && may_be_kernel_code<type>) {
    // The host's side of the call names a `std::` algorithm, which nvcc checks for device code.
    return unchecked<type>{argument};
  } else if constexpr (std::is_pointer_v<type>) {
    return static_cast<type>(argument);  // dstl would take an array as a range.
  } else if constexpr (element_proxy<type>) {
    return static_cast<Arg&&>(argument).get();
  } else {
    return static_cast<Arg&&>(argument);
  }
}

/// Undoes `passed`, for a result, or for a pointer that is a value and not an iterator.
DSTL_EITHER_SIDE
template <class T>
DSTL_FN auto plain(const T& value) {
  if constexpr (instance_of<T, on_device>) {
    return value.inner();
  } else {
    return value;
  }
}

/// Returns a pair of iterators from dstl, as the pair that Thrust returns.
DSTL_EITHER_SIDE
template <class Pair>
DSTL_FN auto plain_ends(const Pair& ends) {
  return dstl::make_pair(ported::plain(ends.first), ported::plain(ends.second));
}

template <class T>
concept pair_of_iterators = iterator<typename T::first_type> && iterator<typename T::second_type>;

/// Waits for a stream after a call, unless its policy was `par_nosync`.
inline void finish(const stream_policy& policy) {
  if (policy.waits) wait(policy.stream);
}

inline namespace DSTL_PER_COMPILER {

/// Every algorithm of `dstl::thrust` is an object of this type. `Call::run` has an overload for
/// each of Thrust's signatures, with dstl's executor in place of the policy.
template <class Call>
struct thrust_algorithm {
  DSTL_EITHER_SIDE
  template <class First, class... Args>
    requires iterator<std::decay_t<First>>
  DSTL_FN auto operator()(First&& first, Args&&... args) const {
    return run<policy_kind::other>(automatic_t{}, static_cast<First&&>(first),
                                   static_cast<Args&&>(args)...);
  }
  DSTL_EITHER_SIDE
  template <class... Args>
  DSTL_FN auto operator()(sequential_policy /*policy*/, Args&&... args) const {
    return run<policy_kind::sequential>(serial_t{}, static_cast<Args&&>(args)...);
  }
  DSTL_EITHER_SIDE
  template <class... Args>
  DSTL_FN auto operator()(host_policy /*policy*/, Args&&... args) const {
    return run<policy_kind::other>(host_t{}, static_cast<Args&&>(args)...);
  }
  DSTL_EITHER_SIDE
  template <class... Args>
  DSTL_FN auto operator()(device_policy<true> /*policy*/, Args&&... args) const {
    return run<policy_kind::device>(automatic_t{}, static_cast<Args&&>(args)...);
  }
  template <class... Args>
  auto operator()(device_policy<false> policy, Args&&... args) const {
    return (*this)(policy.on(default_stream()), static_cast<Args&&>(args)...);
  }
  template <class... Args>
  auto operator()(stream_policy policy, Args&&... args) const {
    const on_stream where = dstl::on(policy.stream);
    if constexpr (std::is_void_v<decltype(run<policy_kind::device>(
                      where, static_cast<Args&&>(args)...))>) {
      run<policy_kind::device>(where, static_cast<Args&&>(args)...);
      ported::finish(policy);
    } else {
      auto result = run<policy_kind::device>(where, static_cast<Args&&>(args)...);
      ported::finish(policy);
      return result;
    }
  }

 private:
  DSTL_EITHER_SIDE
  template <policy_kind Kind, class Where, class... Args>
  DSTL_FN static auto run(const Where& where, Args&&... args) {
#define DSTL_CALL Call::run(where, ported::passed<Kind>(static_cast<Args&&>(args))...)
    using result = decltype(DSTL_CALL);
    if constexpr (pair_of_iterators<result>) {
      return ported::plain_ends(DSTL_CALL);
    } else if constexpr (instance_of<result, on_device>) {
      return ported::plain(DSTL_CALL);
    } else {
      return DSTL_CALL;
    }
#undef DSTL_CALL
  }
};

/// The call of an algorithm whose parameters and result are the same in Thrust and dstl.
template <class Algorithm>
struct same_call {
  DSTL_BODY static auto run(auto where, iterator auto first, auto&&... others) {
    return Algorithm{}(where, first, others...);
  }
};

/// The same, for an algorithm whose third parameter is a value.
template <class Algorithm>
struct value_call {
  DSTL_BODY static auto run(auto where, iterator auto first, auto last, const auto& value) {
    return Algorithm{}(where, first, last, ported::plain(value));
  }
};

}  // namespace DSTL_PER_COMPILER

template <class Algorithm>
using as_dstl = thrust_algorithm<same_call<Algorithm>>;
template <class Algorithm>
using as_dstl_with_value = thrust_algorithm<value_call<Algorithm>>;

}  // namespace dstl::detail::ported

namespace dstl::thrust {

/// Runs a call on the GPU, or in the calling thread inside a kernel. Raw pointers are taken to
/// point to device memory.
DSTL_CONSTANT detail::ported::device_policy<true> device{};
/// Runs a call on the CPU.
inline constexpr detail::ported::host_policy host{};
/// Runs a call in the calling thread.
DSTL_CONSTANT detail::ported::sequential_policy seq{};

namespace cuda {
/// The same as `device`. `par.on(stream)` queues a call on the stream, and waits for it.
DSTL_CONSTANT detail::ported::device_policy<true> par{};
/// Like `par`, but a call waits only if it must return a value that depends on the data.
inline constexpr detail::ported::device_policy<false> par_nosync{};
}  // namespace cuda

namespace system {
namespace cuda = thrust::cuda;
}

}  // namespace dstl::thrust
